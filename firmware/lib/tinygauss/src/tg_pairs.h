// What the methods that make samples in pairs share.
#ifndef TG_PAIRS_H
#define TG_PAIRS_H

#include "tg_order.h"

// Fills from `out` to `end` with one or more whole pairs.
typedef void tg_pair_filler(tg_mwc *uniform, float *out, const float *end, float mean, float sigma);

tg_status tg_fill_in_pairs(tg_rng *rng, float *out, size_t n, float mean, float sigma,
                           tg_pair_filler *fill);

// A state of junk may claim a spare that is NaN, or so large that scaling it would overflow.
TG_INLINE bool tg_has_spare(const tg_rng *rng) {
    return rng->has_spare == 1 && tg_is_within(rng->spare, TG_MOST_SIGMAS);
}

// Stores the point (x, y) * radius, scaled, and returns the next place. The two alternate, so that
// neither waits for the FPU.
TG_INLINE float *tg_store_pair(float *out, float x, float y, float radius, float mean,
                               float sigma) {
    x = tg_mul(x, radius);
    y = tg_mul(y, radius);
    x = tg_mul(x, sigma);
    y = tg_mul(y, sigma);
#ifdef TG_ARM_FPU
    TG_ASM(
        "vadd.f32 s14, %1, %3\n vadd.f32 s15, %2, %3\n vstmia %0!, {s14, s15}" : "+r"(out) : "t"(x),
        "t"(y), "t"(mean) : "s14", "s15", "memory");
#else
    *out++ = tg_add(x, mean);
    *out++ = tg_add(y, mean);
#endif
    return out;
}

#endif
