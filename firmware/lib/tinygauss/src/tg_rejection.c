// Rejection under the Laplace envelope sqrt(2e/pi) * exp(-|x|) / 2, which touches the normal
// density at |x| = 1. An exponential x is kept with probability exp(-(x - 1)^2 / 2): 76.0% in all.
#include "tg_acceptance.h"

// |z| in Q26. The low bit of *word, which the test hardly sees, is left over for the sign.
TG_INLINE int32_t draw_magnitude(tg_mwc *mwc, uint32_t *word) {
    for (;;) {
        const uint32_t x = tg_times_ln2(tg_draw_minus_log2(mwc));
        *word = tg_mwc_next(mwc);
        // Past 33 this wraps to below -20, which is refused just as surely.
        const int32_t from_one = (int32_t)(x - (UINT32_C(1) << TG_LOG_BITS));
        if (tg_accepts(mwc, *word, (uint32_t)tg_mul_high(from_one, from_one), 21)) {
            return (int32_t)x;
        }
    }
}

tg_status tg_rejection_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma) {
    const tg_status status = tg_check_f32(rng, out, mean, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_mwc mwc;
    tg_borrow_uniform(&mwc, rng);
    for (const float *end = out + n; out != end; out++) {
        uint32_t word;
        const int32_t x = draw_magnitude(&mwc, &word);
        *out = tg_scale(TG_FROM_FIXED(tg_with_sign(x, word << 31), TG_LOG_BITS), mean, sigma);
    }
    tg_mwc_copy(&rng->uniform, &mwc);
    return TG_OK;
}
