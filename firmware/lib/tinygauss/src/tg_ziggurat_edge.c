// The Ziggurat's slow path, for 3 samples in 512. Integers only, so that it gives the same bits
// everywhere and links no floating-point code.
#include "tg_log.h"
#include "tg_ziggurat.h"

#include <stdbool.h>

// e^d - 1 in Q31, for d < 0.8 in Q32, by Taylor's series.
static uint32_t exp_minus_one(uint32_t d) {
    uint32_t sum = 0;
    for (size_t term = 0; term < 10; term++) {
        sum = tg_inverse_factorials[term] + tg_umul_high(sum, d);
    }
    return (d >> 1) + (tg_umul_high(tg_umul_high(sum, d), d) >> 1);
}

// density(x) / density(right) - 1 in Q31, for x <= right in Q29.
static uint32_t rise_from(uint32_t right, uint32_t x) {
    return exp_minus_one((uint32_t)(((uint64_t)(right - x) * (right + x)) >> 27));
}

// Whether (x, height) lies under the density. The height is in Q31 of the overhang's.
static TG_NOINLINE bool is_under_curve(const int32_t *ends, uint32_t x, uint32_t height) {
    const uint32_t left = (uint32_t)ends[0], right = (uint32_t)ends[1];
    return x < right && (uint64_t)height * rise_from(right, left) < (uint64_t)rise_from(right, x)
                                                                        << 31;
}

// Marsaglia's tail: start + E1 / start, kept if 2 E2 exceeds the square of that step. Q27.
static TG_NOINLINE int32_t draw_tail(tg_mwc *mwc) {
    const uint32_t start = (uint32_t)tg_layer_widths[TG_SLOTS - 1];
    for (;;) {
        const uint32_t step = tg_umul_high(tg_draw_exponential(mwc), tg_tail_rate_inverse);
        if (((uint64_t)step * step) >> 29 < tg_draw_exponential(mwc)) {
            return (int32_t)((start >> 2) + step);
        }
    }
}

// One try at an overhang: its x in Q27, or -1. In the unit square the curve runs within `bulge` of
// the diagonal, so two words, sorted, give a point in a triangle of side 1 + bulge that covers it.
TG_INLINE int32_t try_overhang(uint32_t edge, uint32_t first, uint32_t second) {
    const uint32_t low = first < second ? first : second;
    const uint32_t high = first < second ? second : first;
    const uint32_t bulge = tg_edge_bulges[edge];
    const uint32_t side = (512 + bulge) << 22; // Q31
    const int32_t *ends = &tg_layer_widths[edge];
    const uint32_t across = tg_umul_high(low, side);
    const uint32_t x = (uint32_t)ends[0] + tg_umul_high(across, 2 * (uint32_t)(ends[1] - ends[0]));
    if (TG_RARELY((high - low) >> 24 < bulge) &&
        !is_under_curve(ends, x, tg_umul_high(~high, side))) {
        return -1;
    }
    return (int32_t)((x + 2) >> 2);
}

static TG_NOINLINE int32_t retry_overhang(tg_mwc *mwc, uint32_t edge) {
    for (;;) {
        const uint32_t first = tg_mwc_next(mwc);
        const int32_t x = try_overhang(edge, first, tg_mwc_next(mwc));
        if (x >= 0) {
            return x;
        }
    }
}

int32_t tg_draw_edge(tg_mwc *uniform) {
    const uint32_t choice = tg_mwc_next(uniform);
    const uint32_t first = tg_mwc_next(uniform);
    const uint32_t second = tg_mwc_next(uniform);

    const uint32_t column = choice % TG_SLOTS;
    const uint32_t alias = tg_edge_aliases[column];
    const uint32_t edge = choice < alias ? column : alias % TG_SLOTS;
    int32_t x;
    if (TG_RARELY(edge == TG_SLOTS - 1)) {
        x = draw_tail(uniform);
    } else {
        x = try_overhang(edge, first, second);
        if (TG_RARELY(x < 0)) {
            x = retry_overhang(uniform, edge);
        }
    }
    // Sorting discards the order of the two words, which is a fair coin.
    return first < second ? x : -x;
}
