// Rejection under the Laplace envelope sqrt(2e/pi) * exp(-|x|) / 2, which touches the normal
// density at |x| = 1. An exponential x is accepted with probability exp(-(x - 1)^2 / 2), and gets a
// random sign. That probability is computed to within 2.4e-7. 76.0% of all tries are accepted.
#include "tg_acceptance.h"

// Returns |z| in Q26. *word is the word that the acceptance test used. Its lowest bit has almost no
// effect on that test, so the caller uses it as the sign.
TG_INLINE int32_t draw_magnitude(tg_mwc *mwc, uint32_t *word) {
    for (;;) {
        const uint32_t x = tg_times_ln2(tg_draw_minus_log2(mwc));
        *word = tg_mwc_next(mwc);
        // For x > 33 this wraps to a value below -20. Such an x is still rejected, as it should be.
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
