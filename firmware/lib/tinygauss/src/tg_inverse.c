// Inversion: the normal quantile as a cubic on 8 segments of each octave of the tail probability.
// Absolute error below 1e-6, monotone, and free of branches.
#include "tg_data.h"
#include "tg_float.h"
#include "tg_mwc.h"

#define QUANTILE_BITS 28u

TG_INLINE int32_t quantile_q28(uint32_t u) {
    // The probability of the nearer tail, in units of 2^-33. It is odd.
    const uint32_t tail = ((u ^ (uint32_t)((int32_t)u >> 31)) << 1) | 1;
    const uint32_t octave = tg_leading_zeros(tail);
    const uint32_t mantissa = tail << octave;
    const uint32_t segment = octave * 8 + (mantissa >> 28) - 8;
    const int32_t offset = (int32_t)(mantissa & UINT32_C(0x0fffffff));
    return tg_with_sign(tg_cubic_at(&tg_quantile_segments[segment], offset), u);
}

float tg_quantile(uint32_t u) {
    return tg_from_fixed(quantile_q28(u), QUANTILE_BITS);
}

tg_status tg_inverse_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma) {
    const tg_status status = tg_check_f32(rng, out, mean, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_mwc mwc;
    tg_borrow_uniform(&mwc, rng);
    for (; n >= 3; n -= 3, out += 3) {
        const float first = tg_from_fixed(quantile_q28(tg_mwc_next(&mwc)), QUANTILE_BITS);
        const float second = tg_from_fixed(quantile_q28(tg_mwc_next(&mwc)), QUANTILE_BITS);
        const float third = tg_from_fixed(quantile_q28(tg_mwc_next(&mwc)), QUANTILE_BITS);
        tg_store_three(out, first, second, third, mean, sigma);
    }
    for (; n > 0; n--) {
        *out++ = tg_scale(tg_quantile(tg_mwc_next(&mwc)), mean, sigma);
    }
    tg_mwc_copy(&rng->uniform, &mwc);
    return TG_OK;
}
