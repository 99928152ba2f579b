// Rejection under the Laplace envelope sqrt(2e/pi) * exp(-|x|) / 2, which touches the normal
// density at |x| = 1. An exponential x is kept with probability exp(-(x - 1)^2 / 2): 76.0% in all.
#include "tg_float.h"
#include "tg_log.h"

#include <stdbool.h>

#define ONE_Q26 (INT32_C(1) << TG_LOG_BITS)

// Whether -ln u > deficit, for the uniform u = 1 - word / 2^32. Deficit is in Q26.
TG_INLINE bool is_accepted(tg_mwc *mwc, uint32_t word, uint32_t deficit) {
    if (word >> 6 > deficit) {
        return true; // -ln u >= 1 - u
    }
    const uint32_t u = ~word;
    if (TG_RARELY(u >> 16 == 0)) {
        // Too few bits are left in u, but an exponential has no memory.
        return 16 * TG_LN2_Q26 + tg_draw_exponential(mwc) > deficit;
    }
    const uint32_t octave = tg_leading_zeros(u);
    return tg_minus_log(octave, ~((u << octave) << 1)) > deficit;
}

tg_status tg_rejection_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma) {
    const tg_status status = tg_check_f32(rng, out, mean, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_mwc mwc;
    tg_borrow_uniform(&mwc, rng);
    for (const float *end = out + n; out != end;) {
        const uint32_t x = tg_draw_exponential(&mwc);
        const uint32_t word = tg_mwc_next(&mwc);
        // Past 12, the chance of acceptance is below the smallest u, and the square overflows.
        if (TG_RARELY(x >= 12 * ONE_Q26)) {
            continue;
        }
        const int32_t from_one = (int32_t)x - ONE_Q26;
        const uint32_t deficit = (uint32_t)(((int64_t)from_one * from_one) >> (TG_LOG_BITS + 1));
        if (is_accepted(&mwc, word, deficit)) {
            const int32_t z = tg_with_sign((int32_t)x, word << 31);
            *out++ = tg_scale(tg_from_fixed(z, TG_LOG_BITS), mean, sigma);
        }
    }
    tg_mwc_copy(&rng->uniform, &mwc);
    return TG_OK;
}
