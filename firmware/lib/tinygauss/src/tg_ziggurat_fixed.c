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

// clang-format off
#define EMIT_Q15(r)                                                                                \
    "smmlar %[" #r "], %[" #r "], %[scale], %[mean]\n"                                             \
    "ssat %[" #r "], #16, %[" #r "]\n"                                                             \
    "strh %[" #r "], [%[cursor]], #2\n"

// The product is 2z * 8 sigma / 2^32. From sigma = 2^28, 8 sigma reads as 2^32 less than it is,
// and the multiplication adds 2z back. Past 2^29 the product could overflow before it saturates.
#define EMIT_Q31(r, multiply)                                                                      \
    "lsl.w %[" #r "], %[" #r "], #1\n" multiply                                                    \
    "qadd %[" #r "], %[" #r "], %[mean]\n"                                                         \
    "str %[" #r "], [%[cursor]], #4\n"
#define EMIT_NARROW_Q31(r) EMIT_Q31(r, "smmulr %[" #r "], %[" #r "], %[scale]\n")
#define EMIT_WIDE_Q31(r)   EMIT_Q31(r, "smmlar %[" #r "], %[" #r "], %[scale], %[" #r "]\n")

#define FIXED_LOOP(emit, shift)                                                                    \
    __asm__ volatile(TG_INTEGER_LOOP(emit) : TG_LOOP_OUTPUTS(layers, out)                          \
                     : TG_LOOP_INPUTS, [mean] "r"((int32_t)mean),                                  \
                       [scale] "r"((uint32_t)sigma << (shift))                                     \
                     : "cc", "memory")
// clang-format on

TG_INLINE tg_status check_fixed(const tg_rng *rng, const void *out, int32_t sigma) {
    if (TG_RARELY(!rng || !out)) {
        return TG_ERROR_NULL;
    }
    return sigma < 0 ? TG_ERROR_SIGMA : TG_OK;
}

tg_status tg_ziggurat_q15(tg_rng *rng, int16_t *out, size_t n, int16_t mean, int16_t sigma) {
    const tg_status status = check_fixed(rng, out, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_ensure_seeded(rng);
    const int16_t *end = out + n;
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
    TG_FILL_BLOCKS(rng, out, end, FIXED_LOOP(EMIT_Q15, 4), to_q15, mean, sigma)
    TG_FILL_SINGLY(rng, layers, out, end, to_q15, mean, sigma)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}

tg_status tg_ziggurat_q31(tg_rng *rng, int32_t *out, size_t n, int32_t mean, int32_t sigma) {
    const tg_status status = check_fixed(rng, out, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_ensure_seeded(rng);
    const int32_t *end = out + n;
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
    if (sigma < INT32_C(1) << 28) {
        TG_FILL_BLOCKS(rng, out, end, FIXED_LOOP(EMIT_NARROW_Q31, 3), to_q31, mean, sigma)
    } else if (sigma <= INT32_C(1) << 29) {
        TG_FILL_BLOCKS(rng, out, end, FIXED_LOOP(EMIT_WIDE_Q31, 3), to_q31, mean, sigma)
    }
    TG_FILL_SINGLY(rng, layers, out, end, to_q31, mean, sigma)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}
