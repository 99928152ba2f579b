// Adds the Ziggurat's samples to a buffer as they are drawn, with no second pass over the buffer.
#include "tg_float.h"
#include "tg_ziggurat_arm.h"

TG_INLINE float with_noise(float value, float z, float sigma) {
    return tg_add(value, tg_scale(z, tg_rounded(0.0f), sigma));
}

#define NOISY_NEXT(z, bits, mean, sigma) with_noise(*out, TG_FROM_FIXED(z, bits), sigma)

#if defined(TG_ARM_DSP) && defined(TG_ARM_FPU)
// A sample that needs the Ziggurat's slow path (an edge) gets z = 0 in this loop. So the value in
// the buffer stays unchanged until the edge is drawn and added.
// clang-format off
#define NOISE_ADD(s, value) "vadd.f32 " s ", " value ", " s "\n"
#define NOISE_SUM(a, b, c)                                                                         \
    TG_EACH(TG_TO_FLOAT, a, b, c) TG_EACH(TG_TIMES_SIGMA, a, b, c)                                 \
    NOISE_ADD(a, "s12") NOISE_ADD(b, "s13") NOISE_ADD(c, "s14")
#define NOISE_LOAD(s, i) "vldr " s ", [%[out], #4 * " #i "]\n"
#define NOISE_THREE(i, j, k)                                                                       \
    NOISE_LOAD("s12", i) NOISE_LOAD("s13", j) NOISE_LOAD("s14", k) TG_FPU_THREE(i, j, k, NOISE_SUM)
#define NOISE_LOOP(size, block, registers)                                                         \
    TG_FPU_LOOP(block, registers, TG_LOOP_INPUTS(size), [sigma] "t"(sigma))
#define NOISY_EDGE(z, bits, mean, sigma) with_noise(out[-back], TG_FROM_FIXED(z, bits), sigma)
#define ADD_NOISE_BLOCKS                                                                           \
    TG_FILL_BLOCKS(12, NOISE_LOOP(12, NOISE_THREE(0, 1, 2) NOISE_THREE(3, 4, 5)                    \
                                      NOISE_THREE(6, 7, 8) NOISE_THREE(9, 10, 11), "s0-s11"),      \
                   NOISE_LOOP(3, NOISE_THREE(0, 1, 2), "s0-s2"), NOISY_EDGE)
// clang-format on
#endif

tg_status tg_add_noise_f32(tg_rng *rng, float *out, size_t n, float sigma) {
    const tg_status status = tg_check_f32(rng, out, 0.0f, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_ensure_both_run(rng);
    const float *end = out + n;
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
#ifdef ADD_NOISE_BLOCKS
    // The assembly loop does not add the mean of 0 to z * sigma. That changes a result only if the
    // product underflows to -0, so a tiny sigma uses the C loop below.
    const int32_t two_to_the_minus_95 = INT32_C(0x10000000);
    if (!TG_RARELY((int32_t)tg_float_bits(sigma) < two_to_the_minus_95)) {
        ADD_NOISE_BLOCKS
    }
#endif
    TG_FILL_SINGLY(NOISY_NEXT)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}
