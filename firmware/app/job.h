// A job is one method's sequence for one seed. The firmware and the twin both run jobs through
// this interface, so the list in methods.c is the only list of methods.
#ifndef JOB_H
#define JOB_H

#include "tinygauss.h"

#include <stdbool.h>

typedef enum { JOB_F32, JOB_Q15, JOB_Q31 } job_format;

typedef union {
    float f32;
    int32_t i32; // for JOB_Q15 and JOB_Q31
} job_number;

// 32 bytes with no padding, little-endian on the wire.
typedef struct {
    uint64_t seed;
    uint32_t stream;
    job_number mean;
    job_number sigma;
    float parameters[3]; // a method's own; its record in sampling/methods.py says which is which
} job_settings;

// Plain data: a copy resumes where the original stood.
typedef struct {
    tg_rng rng;
    job_settings settings;
    const uint32_t *table;
    size_t table_words;
    bool prepared; // whether the method has set up its part of `method_data`
    bool odd;      // whether an odd number of samples has gone out, for the methods that ask
    union {
        tg_hull hull;
        struct {
            float factor[4], latest[2];
        } pairs;
    } method_data;
} job;

typedef struct {
    const char *name; // at most 23 characters
    job_format format;
    tg_status (*fill)(job *, void *out, size_t count);
} job_method;

// The library's methods. The list ends with a null name.
extern const job_method job_methods[];

// Seeds the job. The table, which only the profile method reads, must outlive it.
tg_status job_start(job *, const job_method *, const job_settings *, const uint32_t *table,
                    size_t table_words);

#endif
