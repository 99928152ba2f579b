// The Ziggurat, one sample a call.
#include "tg_float.h"
#include "tg_ziggurat.h"

// An unseeded state always lands here, since slot 0 is an edge.
static TG_NOINLINE float normal_from_edge(tg_rng *rng) {
    if (TG_RARELY(!rng->seeded)) {
        tg_seed(rng, 0, 0);
        return tg_normal(rng);
    }
    return TG_FROM_FIXED(tg_draw_edge(&rng->uniform), TG_EDGE_BITS);
}

// Steps the generator where it lies. Returns the layer's width and sets the position in it.
TG_INLINE int32_t step_in_place(tg_mwc *layers, int32_t *position) {
#ifdef TG_ARM_DSP
    // Four registers are enough, so nothing is saved on the stack. Compilers take six.
    register uint32_t slot __asm__("r1");
    register int32_t word __asm__("r2");
    // clang-format off
    TG_ASM("ldr r12, [%[mwc], #4]\n ldr r1, [%[mwc], #8]\n"
           "ldr r3, [%[mwc], #12]\n ldr r2, [%[mwc]]\n"
           "str r12, [%[mwc]]\n str r1, [%[mwc], #4]\n"
           "eors r1, r3\n ubfx r1, r1, #0, #9\n"
           "movw r12, %[low]\n movt r12, %[high]\n umaal r2, r3, r2, r12\n"
           "str r2, [%[mwc], #8]\n str r3, [%[mwc], #12]\n eors r2, r3"
           : "=&r"(slot), "=&r"(word)
           : [mwc] "r"(layers), [low] "n"(TG_UMAAL_FACTOR & 0xffff),
             [high] "n"(TG_UMAAL_FACTOR >> 16)
           : "r3", "r12", "cc", "memory");
    // clang-format on
    *position = word;
    return tg_layer_widths[slot];
#else
    const int32_t width = tg_next_width(layers);
    *position = (int32_t)tg_mwc_next(layers);
    return width;
#endif
}

float tg_normal(tg_rng *rng) {
    int32_t position;
    const int32_t width = step_in_place(&rng->layers, &position);
    if (TG_RARELY(width == 0)) {
        return normal_from_edge(rng);
    }
    return TG_FROM_FIXED(tg_mul_high(position, width), TG_LAYER_BITS);
}
