// The requests that take time: reads, checksums and timings. They advance in short steps, so that
// the firmware keeps listening and any of them can be cut short.
#ifndef WORK_H
#define WORK_H

#include "protocol.h"

#include <stdbool.h>

// Forgets the job and all work.
void work_init(uint32_t core_hz);

// Takes a new job; after an error there is none.
tg_status work_start_job(const job_method *, const start_request *, const uint32_t *table);
void work_forget_job(void);
uint32_t work_job_key(void); // 0 when there is no job

// These queue the work, which sends its own replies.
refusal work_read(uint16_t sequence, const read_request *);
refusal work_checksum(uint16_t sequence, const work_request *);
refusal work_time(uint16_t sequence, const work_request *);

void work_cancel(void);
void work_cancel_timing(void);

// Does one step. False when there is nothing to do.
bool work_step(void);

#endif
