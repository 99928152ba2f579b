#include "tg_float.h"
#include "tg_ziggurat_arm.h"

#define UNIT(z, fraction_bits, mean, sigma) TG_FROM_FIXED(z, fraction_bits)
#define SCALED(z, fraction_bits, mean, sigma) tg_scale(TG_FROM_FIXED(z, fraction_bits), mean, sigma)

#if defined(TG_ARM_DSP) && defined(TG_ARM_FPU)
// Each operation goes to three samples in turn, so that none waits for the FPU.
// clang-format off
#define PLUS_MEAN(s) "vadd.f32 " s ", " s ", %[mean]\n"
#define UNIT_THREE(a, b, c) TG_EACH(TG_TO_FLOAT, a, b, c)
#define SCALED_THREE(a, b, c)                                                                      \
    UNIT_THREE(a, b, c) TG_EACH(TG_TIMES_SIGMA, a, b, c) TG_EACH(PLUS_MEAN, a, b, c)
#define UNIT_INPUTS(size) TG_LOOP_INPUTS(size)
#define SCALED_INPUTS(size) TG_LOOP_INPUTS(size), [mean] "t"(mean), [sigma] "t"(sigma)

#define FIFTEEN(three)                                                                             \
    TG_FPU_THREE(0, 1, 2, three) TG_FPU_THREE(3, 4, 5, three) TG_FPU_THREE(6, 7, 8, three)         \
    TG_FPU_THREE(9, 10, 11, three) TG_FPU_THREE(12, 13, 14, three)
#define FILL_FLOAT_BLOCKS(kind)                                                                    \
    TG_FILL_BLOCKS(15, TG_FPU_LOOP(FIFTEEN(kind##_THREE), "s0-s14", kind##_INPUTS(15)),            \
                   TG_FPU_LOOP(TG_FPU_THREE(0, 1, 2, kind##_THREE), "s0-s2", kind##_INPUTS(3)),    \
                   kind)
// clang-format on
#define FILL_UNIT_BLOCKS FILL_FLOAT_BLOCKS(UNIT)
#define FILL_SCALED_BLOCKS FILL_FLOAT_BLOCKS(SCALED)

#elif defined(TG_ARM_DSP)
// Soft float: the FPU may be off, so build the float's bits. r3 holds sign and exponent, and SBCS
// carries when the dropped byte plus the last kept bit passes one half, which rounds ties to even.
// clang-format off
#define TO_FLOAT_BITS(r, spare)                                                                    \
    "ands r3, " r ", #1 << 31\n it ne\n negne " r ", " r "\n"                                      \
    "clz r12, " r "\n lsls.w " r ", " r ", r12\n"                                                  \
    "rsb r12, r12, #129\n it ne\n addne r3, r3, r12, lsl #23\n"                                    \
    "lsrs " spare ", " r ", #9\n lsl.w " spare ", " r ", #24\n"                                    \
    "sbcs " spare ", " spare ", #1 << 31\n"                                                        \
    "adc " r ", r3, " r ", lsr #8\n"
#define SOFT_LOOP(size, block)                                                                     \
    __asm__ volatile(TG_LOOP(block(TO_FLOAT_BITS, TG_STORE_WORD), "") : TG_LOOP_OUTPUTS            \
                     : TG_LOOP_INPUTS(size) : TG_LOOP_CLOBBERS, "r3", "r12")
// clang-format on

// One loop serves both cases, and scaling is a second pass.
#define FILL_SCALED_BLOCKS                                                                         \
    float *unscaled = out;                                                                         \
    TG_FILL_BLOCKS(12, SOFT_LOOP(12, TG_CORE_TWELVE), SOFT_LOOP(3, TG_CORE_SHORT), UNIT)           \
    for (; !is_unit(mean, sigma) && unscaled != out; unscaled++) {                                 \
        *unscaled = tg_scale(*unscaled, mean, sigma);                                              \
    }

#else
#define FILL_UNIT_BLOCKS
#define FILL_SCALED_BLOCKS
#endif

TG_INLINE bool is_unit(float mean, float sigma) {
    return (tg_float_bits(mean) | (tg_float_bits(sigma) ^ TG_FLOAT_ONE)) == 0;
}

static TG_NOINLINE tg_status fill_scaled(tg_rng *rng, float *out, const float *end, float mean,
                                         float sigma) {
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
    FILL_SCALED_BLOCKS
    TG_FILL_SINGLY(SCALED)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}

static TG_NOINLINE tg_status check_and_fill(tg_rng *rng, float *out, size_t n, float mean,
                                            float sigma) {
    const tg_status status = tg_check_f32(rng, out, mean, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_ensure_both_run(rng);
    return fill_scaled(rng, out, out + n, mean, sigma);
}

tg_status tg_ziggurat_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma) {
#ifdef FILL_UNIT_BLOCKS
    // N(0,1) needs no scaling. Any doubt goes the general way.
    if (!TG_RARELY(!rng || !out || !is_unit(mean, sigma) || tg_either_may_be_stuck(rng))) {
        const float *end = out + n;
        tg_mwc layers;
        tg_mwc_copy(&layers, &rng->layers);
        FILL_UNIT_BLOCKS
        TG_FILL_SINGLY(UNIT)
        tg_mwc_copy(&rng->layers, &layers);
        return TG_OK;
    }
#endif
    return check_and_fill(rng, out, n, mean, sigma);
}
