// What the methods that make samples in pairs share.
#ifndef TG_PAIRS_H
#define TG_PAIRS_H

#include "tg_float.h"

// Fills from `out` to `end` with one or more whole pairs.
typedef void tg_pair_filler(tg_mwc *uniform, float *out, const float *end, float mean, float sigma);

tg_status tg_fill_in_pairs(tg_rng *rng, float *out, size_t n, float mean, float sigma,
                           tg_pair_filler *fill);

// Stores the point (x, y) * radius, scaled. The two alternate, so that neither waits for the FPU.
TG_INLINE void tg_store_pair(float *out, float x, float y, float radius, float mean, float sigma) {
    x = tg_mul(x, radius);
    y = tg_mul(y, radius);
    x = tg_mul(x, sigma);
    y = tg_mul(y, sigma);
    x = tg_add(x, mean);
    y = tg_add(y, mean);
    out[0] = x;
    out[1] = y;
}

#endif
