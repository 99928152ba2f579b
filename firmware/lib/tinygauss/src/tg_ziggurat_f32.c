#include "tg_float.h"
#include "tg_ziggurat_arm.h"

#define UNIT(z, fraction_bits, mean, sigma) tg_from_fixed(z, fraction_bits)
#define SCALED(z, fraction_bits, mean, sigma) tg_scale(tg_from_fixed(z, fraction_bits), mean, sigma)

// clang-format off
#define TO_FLOAT(s)    "vcvt.f32.s32 " s ", " s ", #28\n"
#define TIMES_SIGMA(s) "vmul.f32 " s ", " s ", %[sigma]\n"
#define PLUS_MEAN(s)   "vadd.f32 " s ", " s ", %[mean]\n"
#define UNIT_THREE(i, j, k) TG_EACH(TO_FLOAT, i, j, k)
#define SCALED_THREE(i, j, k)                                                                      \
    UNIT_THREE(i, j, k) TG_EACH(TIMES_SIGMA, i, j, k) TG_EACH(PLUS_MEAN, i, j, k)
#define FLOAT_LOOP(convert, ...)                                                                   \
    uint32_t c, w;                                                                                 \
    __asm__ volatile(TG_FLOAT_LOOP(convert)                                                        \
                     : TG_LOOP_OUTPUTS(layers, out), [c] "=&r"(c), [w] "=&r"(w)                    \
                     : __VA_ARGS__ : TG_FLOAT_CLOBBERS, "cc", "memory")
// clang-format on

static TG_NOINLINE tg_status fill_unit(tg_rng *rng, float *out, const float *end) {
    tg_ensure_seeded(rng);
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
#ifdef TG_ARM_FPU
    TG_FILL_BLOCKS(rng, out, end, FLOAT_LOOP(UNIT_THREE, TG_LOOP_INPUTS), UNIT, 0, 1)
#endif
    TG_FILL_SINGLY(rng, layers, out, end, UNIT, 0, 1)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}

static TG_NOINLINE tg_status fill_scaled(tg_rng *rng, float *out, const float *end, float mean,
                                         float sigma) {
    const tg_status status = tg_check_f32(rng, out, mean, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_ensure_seeded(rng);
    tg_mwc layers;
    tg_mwc_copy(&layers, &rng->layers);
#ifdef TG_ARM_FPU
    TG_FILL_BLOCKS(rng, out, end,
                   FLOAT_LOOP(SCALED_THREE, TG_LOOP_INPUTS, [mean] "t"(mean), [sigma] "t"(sigma)),
                   SCALED, mean, sigma)
#endif
    TG_FILL_SINGLY(rng, layers, out, end, SCALED, mean, sigma)
    tg_mwc_copy(&rng->layers, &layers);
    return TG_OK;
}

tg_status tg_ziggurat_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma) {
    if (TG_RARELY(!rng || !out)) {
        return TG_ERROR_NULL;
    }
    if (tg_float_bits(mean) == 0 && tg_float_bits(sigma) == TG_FLOAT_ONE) {
        return fill_unit(rng, out, out + n);
    }
    return fill_scaled(rng, out, out + n, mean, sigma);
}

// An unseeded state always lands here, since slot 0 is an edge.
static TG_NOINLINE float normal_from_edge(tg_rng *rng) {
    if (TG_RARELY(!rng->seeded)) {
        float sample;
        (void)fill_unit(rng, &sample, &sample + 1);
        return sample;
    }
    return tg_from_fixed(tg_draw_edge(&rng->uniform), TG_EDGE_BITS);
}

float tg_normal(tg_rng *rng) {
    const int32_t width = tg_next_width(&rng->layers);
    const int32_t position = (int32_t)tg_mwc_next(&rng->layers);
    if (TG_RARELY(width == 0)) {
        return normal_from_edge(rng);
    }
    return tg_from_fixed(tg_mul_high(position, width), TG_LAYER_BITS);
}
