// McFarland's Ziggurat: 509 rectangles of area 1/512 lie wholly under the density, so a draw from
// one needs no test. The other 3 slots stand for the edges: the overhangs and the tail.
//
// A sample takes its position from one word and its slot from the low 9 bits of the word before.
// Slot and position are therefore independent, and the position has all 32 bits. Edges draw from
// the other generator, so they can be filled in late and the sequence stays the same.
#ifndef TG_ZIGGURAT_H
#define TG_ZIGGURAT_H

#include "tg_data.h"
#include "tg_mwc.h"

// A layer's sample is below 4 and comes in Q28; an edge's is below 16 and comes in Q27.
#define TG_LAYER_BITS 28
#define TG_EDGE_BITS 27

int32_t tg_draw_edge(tg_mwc *uniform);

// An Exp(1) sample in Q26, for the tail.
uint32_t tg_draw_exponential(tg_mwc *mwc);

// With `|` there is one branch, not two, and GCC saves fewer registers around it.
TG_INLINE bool tg_either_may_be_stuck(const tg_rng *rng) {
    return (int)tg_mwc_may_be_stuck(&rng->layers) | (int)tg_mwc_may_be_stuck(&rng->uniform);
}

// Starts a fill, which draws from both generators.
TG_INLINE void tg_ensure_both_run(tg_rng *rng) {
    if (TG_RARELY(tg_either_may_be_stuck(rng))) {
        tg_seed_if_stuck(rng);
    }
}

// The width of the next sample's layer, or 0 for an edge.
TG_INLINE int32_t tg_next_width(const tg_mwc *layers) {
    return tg_layer_widths[tg_mwc_output(layers) % TG_SLOTS];
}

// Fills from `out` to `end`, one sample at a time, with convert(z, fraction bits, mean, sigma).
// Like the macros of tg_ziggurat_arm.h, it works on the caller's variables: those four, `rng`, and
// `layers`, a copy of rng->layers.
#define TG_FILL_SINGLY(convert)                                                                    \
    for (; out != end; out++) {                                                                    \
        const int32_t width = tg_next_width(&layers);                                              \
        const int32_t position = (int32_t)tg_mwc_next(&layers);                                    \
        if (TG_RARELY(width == 0)) {                                                               \
            *out = convert(tg_draw_edge(&rng->uniform), TG_EDGE_BITS, mean, sigma);                \
        } else {                                                                                   \
            *out = convert(tg_mul_high(position, width), TG_LAYER_BITS, mean, sigma);              \
        }                                                                                          \
    }

#endif
