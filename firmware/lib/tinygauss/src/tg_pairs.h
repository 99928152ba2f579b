// Code shared by Box-Muller and polar, which make samples in pairs. The spare is the second sample
// of a pair, kept in the state when a call has room only for the first.
#ifndef TG_PAIRS_H
#define TG_PAIRS_H

#include "tg_order.h"

// Fills from `out` to `end` with one or more whole pairs.
typedef void tg_pair_filler(tg_mwc *uniform, float *out, const float *end, float mean, float sigma);

// Checks the arguments and writes n samples: the spare if there is one, and then pairs from `fill`.
tg_status tg_fill_in_pairs(tg_rng *rng, float *out, size_t n, float mean, float sigma,
                           tg_pair_filler *fill);

// Whether the state holds a usable spare. In a damaged state the spare may be NaN, or so large that
// scaling it would overflow.
TG_INLINE bool tg_has_spare(const tg_rng *rng) {
    return rng->has_spare == 1 && tg_is_within(rng->spare, TG_MOST_SIGMAS);
}

// Stores x * radius and y * radius, each scaled by sigma and mean, and returns out + 2. The
// operations on x and y alternate, so that neither has to wait for the FPU's previous result.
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
