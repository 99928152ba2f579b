// A cursor is a position in a job's sequence that can move back. The firmware stores no samples. If
// some are lost on the serial line, it makes them again from a checkpoint: a saved copy of the job.
#ifndef CURSOR_H
#define CURSOR_H

#include "job.h"

typedef struct {
    job state;
    uint64_t position; // the index of the next sample
} checkpoint;

typedef struct {
    const job_method *method;
    checkpoint now;
    checkpoint newer;
    checkpoint older;
    checkpoint origin;
} cursor;

tg_status cursor_start(cursor *, const job_method *, const job_settings *, const uint32_t *table,
                       size_t table_words);

// Moves as close to `position` as it can without making samples, and never past it. That is either
// a checkpoint or the current position.
void cursor_approach(cursor *, uint64_t position);

// Makes the next `count` samples. After an error the cursor is back at the start.
tg_status cursor_fill(cursor *, void *out, size_t count);

size_t cursor_sample_bytes(const cursor *);

#endif
