// Counts the cycles of library calls. Interrupts are masked during each call. Only the cost of
// reading the counter is subtracted, so the count includes the call and the return.
#ifndef TIMING_H
#define TIMING_H

#include "protocol.h"

#include <stdbool.h>

typedef struct {
    const job_method *method;
    job state;
    uint32_t overhead;
    uint32_t last_call;
    time_reply cycles;
} timing;

bool timing_counter_runs(void);

// Starts a new job with the same settings as `original`, and times its seeding.
tg_status timing_start(timing *, const job_method *, const job *original);

// Times one more call.
tg_status timing_call(timing *, void *out, size_t count);

#endif
