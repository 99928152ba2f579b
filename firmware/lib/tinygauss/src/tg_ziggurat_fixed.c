// The Ziggurat in fixed point: mean + sigma * z, rounded to nearest, then saturated.
#include "tg_ziggurat_arm.h"

TG_INLINE int16_t to_q15(int32_t z, uint32_t fraction_bits, int32_t mean, int32_t sigma) {
    const int32_t sum = tg_mul_high_add(z, sigma << (32 - fraction_bits), mean);
    return (int16_t)(sum < INT16_MIN ? INT16_MIN : sum > INT16_MAX ? INT16_MAX : sum);
}

TG_INLINE int32_t to_q31(int32_t z, uint32_t fraction_bits, int32_t mean, int32_t sigma) {
    const int64_t half = (int64_t)1 << (fraction_bits - 1);
    const int64_t sum = mean + (((int64_t)z * sigma + half) >> fraction_bits);
    if (TG_RARELY(sum != (int32_t)sum)) {
        return sum < 0 ? INT32_MIN : INT32_MAX;
    }
    return (int32_t)sum;
}

#ifdef TG_ARM_DSP
// clang-format off
#define STORE_Q15(r) "strh " r ", [%[out]], #2\n"
#define SCALE_Q15(r, spare) "smmlar " r ", " r ", %[scale], %[mean]\n ssat " r ", #16, " r "\n"
#define SCALE_Q31(r, spare)                                                                        \
    "lsl.w " spare ", " r ", #1\n smmlar " r ", " spare ", %[scale], " r "\n"                      \
    "qadd " r ", " r ", %[mean]\n"

#define FIXED_LOOP(size, block)                                                                    \
    register int32_t pinned_mean __asm__("r3") = mean;                                             \
    register int32_t pinned_scale __asm__("r12") = scale;                                          \
    __asm__ volatile(TG_LOOP(block, "") : TG_LOOP_OUTPUTS                                          \
                     : TG_LOOP_INPUTS(size), [mean] "r"(pinned_mean), [scale] "r"(pinned_scale)    \
                     : TG_LOOP_CLOBBERS)
#define FILL_FIXED_BLOCKS(scaling, store, convert)                                                 \
    TG_FILL_BLOCKS(12, FIXED_LOOP(12, TG_CORE_TWELVE(scaling, store)),                             \
                   FIXED_LOOP(3, TG_CORE_SHORT(scaling, store)), convert)
// clang-format on
#endif

static TG_NOINLINE tg_status fill_q15(tg_rng *rng, int16_t *out, const int16_t *end, int32_t mean,
                                      int32_t sigma) {
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
#ifdef TG_ARM_DSP
    const int32_t scale = sigma << 4;
    FILL_FIXED_BLOCKS(SCALE_Q15, STORE_Q15, to_q15)
#endif
    TG_FILL_SINGLY(to_q15)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}

static TG_NOINLINE tg_status fill_q31(tg_rng *rng, int32_t *out, const int32_t *end, int32_t mean,
                                      int32_t sigma) {
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
#ifdef TG_ARM_DSP
    // z sigma / 2^28 = z + 2z (8 sigma - 2^31) / 2^32. At sigma = 2^29 the factor is one too large
    // for a word, but that changes no rounding. Past it, the sum could overflow before it
    // saturates.
    const int32_t widest = INT32_C(1) << 29;
    if (sigma <= widest) {
        const int32_t scale = sigma == widest ? INT32_MAX : 8 * (sigma - widest / 2);
        FILL_FIXED_BLOCKS(SCALE_Q31, TG_STORE_WORD, to_q31)
    }
#endif
    TG_FILL_SINGLY(to_q31)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}

TG_INLINE tg_status prepare_fixed(tg_rng *rng, const void *out, int32_t sigma) {
    if (TG_RARELY(!rng || !out)) {
        return TG_ERROR_NULL;
    }
    if (TG_RARELY(sigma < 0)) {
        return TG_ERROR_SIGMA;
    }
    tg_ensure_both_run(rng);
    return TG_OK;
}

tg_status tg_ziggurat_q15(tg_rng *rng, int16_t *out, size_t n, int16_t mean, int16_t sigma) {
    const tg_status status = prepare_fixed(rng, out, sigma);
    return status == TG_OK ? fill_q15(rng, out, out + n, mean, sigma) : status;
}

tg_status tg_ziggurat_q31(tg_rng *rng, int32_t *out, size_t n, int32_t mean, int32_t sigma) {
    const tg_status status = prepare_fixed(rng, out, sigma);
    return status == TG_OK ? fill_q31(rng, out, out + n, mean, sigma) : status;
}
