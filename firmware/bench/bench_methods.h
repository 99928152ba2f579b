// Samplers that the firmware runs for comparison. They are no part of the library or the twin.
#ifndef BENCH_METHODS_H
#define BENCH_METHODS_H

#include "job.h"

// Ends with a null name.
extern const job_method bench_methods[];

#endif
