// The requests that take a long time: reads, checksums and timings. They run in short steps, so
// that the firmware can still receive requests, and a new request can cancel them.
#ifndef WORK_H
#define WORK_H

#include "protocol.h"

#include <stdbool.h>

// Forgets the job and all work.
void work_init(uint32_t core_hz);

// Replaces the current job. After an error there is no current job.
tg_status work_start_job(const job_method *, const start_request *, const uint32_t *table);
void work_forget_job(void);
uint32_t work_job_key(void); // 0 when there is no job

// These only queue the work. work_step then does it, and sends the replies.
refusal work_read(uint16_t sequence, const read_request *);
refusal work_checksum(uint16_t sequence, const work_request *);
refusal work_time(uint16_t sequence, const work_request *);

void work_cancel(void);
void work_cancel_timing(void);

// Does one step of the work. Returns false if there is nothing to do.
bool work_step(void);

#endif
