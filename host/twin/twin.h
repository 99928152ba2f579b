// What Python needs beyond the library: loops over its one-value calls, and a check.
#ifndef TWIN_H
#define TWIN_H

#include "tinygauss.h"

#include <stdbool.h>

void twin_fill_u32(tg_rng *rng, uint32_t *out, size_t n);
void twin_quantiles(const uint32_t *words, float *out, size_t n);
void twin_table_samples(const uint32_t *table, const uint32_t *words, float *out, size_t n);

// Whether tg_seed and the samplers could have left this state.
bool twin_is_state(const tg_rng *rng);

#endif
