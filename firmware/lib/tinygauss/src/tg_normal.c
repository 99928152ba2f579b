// The Ziggurat, one sample a call.
#include "tg_float.h"
#include "tg_ziggurat.h"

static TG_NOINLINE float normal_from_edge(tg_rng *rng) {
    tg_ensure_uniform_runs(rng);
    return TG_FROM_FIXED(tg_draw_edge(&rng->uniform), TG_EDGE_BITS);
}

TG_INLINE float normal_at(tg_rng *rng, int32_t width, int32_t position) {
    if (TG_RARELY(width == 0)) {
        return normal_from_edge(rng);
    }
    return TG_FROM_FIXED(tg_mul_high(position, width), TG_LAYER_BITS);
}

TG_INLINE float next_normal(tg_rng *rng) {
    const int32_t width = tg_next_width(&rng->layers);
    return normal_at(rng, width, (int32_t)tg_mwc_next(&rng->layers));
}

static TG_NOINLINE float normal_after_check(tg_rng *rng) {
    tg_seed_if_stuck(rng);
    return next_normal(rng);
}

#ifdef TG_ARM_DSP
// next_normal in four registers, so that nothing is saved on the stack. Compilers take six. Three
// of the four stores come right after a load, where they are free. `layers` starts the state.
float tg_normal(tg_rng *rng) {
    register tg_rng *state __asm__("r0") = rng;
    register uint32_t x __asm__("r2"), y __asm__("r12"), z __asm__("r1"), carry __asm__("r3");
    // clang-format off
    TG_ASM("ldr %[x], [%[mwc]]\n ldr %[z], [%[mwc], #8]\n"
           "ldr %[carry], [%[mwc], #12]\n ldr %[y], [%[mwc], #4]\n str %[y], [%[mwc]]"
           : [x] "=&r"(x), [y] "=&r"(y), [z] "=&r"(z), [carry] "=&r"(carry)
           : [mwc] "r"(state) : "memory");
    // This is tg_mwc_may_be_stuck. When it is true, storing y over x has changed nothing.
    if (TG_RARELY(x == y)) {
        return normal_after_check(state);
    }
    // From here on, z holds the slot and then its width, and x the new digit and then the position.
    TG_ASM("str %[z], [%[mwc], #4]\n eor.w %[z], %[z], %[carry]\n ubfx %[z], %[z], #0, #9\n"
           "movw r12, %[low]\n movt r12, %[high]\n umaal %[x], %[carry], %[x], r12"
           : [x] "+r"(x), [z] "+r"(z), [carry] "+r"(carry)
           : [mwc] "r"(state), [low] "n"(TG_UMAAL_FACTOR & 0xffff),
             [high] "n"(TG_UMAAL_FACTOR >> 16)
           : "r12", "cc", "memory");
    register const int32_t *widths __asm__("r12") = tg_layer_widths;
    TG_ASM("str %[x], [%[mwc], #8]\n ldr %[z], [%[widths], %[z], lsl #2]\n"
           "str %[carry], [%[mwc], #12]\n eors %[x], %[carry]"
           : [x] "+&r"(x), [z] "+&r"(z)
           : [mwc] "r"(state), [carry] "r"(carry), [widths] "r"(widths)
           : "cc", "memory");
    // clang-format on
    return normal_at(state, (int32_t)z, (int32_t)x);
}
#else
float tg_normal(tg_rng *rng) {
    return TG_RARELY(tg_mwc_may_be_stuck(&rng->layers)) ? normal_after_check(rng)
                                                        : next_normal(rng);
}
#endif
