// The Ziggurat's slow path, for 3 samples in 512. Integers only, so that it gives the same bits
// everywhere and links no floating-point code.
#include "tg_ziggurat.h"

#include <stdbool.h>

// value * F(d), where F(d) = (e^d - 1) / d, for d < 0.8 in Q32. By Taylor's series.
TG_INLINE uint32_t times_growth(uint32_t value, uint32_t d) {
    uint32_t sum = 0;
    for (size_t term = 0; term < 10; term++) {
        sum = tg_umul_high(sum + tg_inverse_factorials[term], d);
    }
    return value + tg_umul_high(value, sum);
}

// (right^2 - x^2) / 2 in Q32, from Q29.
TG_INLINE uint32_t log_rise(uint32_t right, uint32_t x) {
    return (uint32_t)(((uint64_t)(right - x) * (right + x)) >> 27);
}

// Marsaglia's tail: start + E1 / start, kept if 2 E2 exceeds the square of that step.
static TG_NOINLINE int32_t draw_tail(tg_mwc *mwc, uint32_t sign) {
    const uint32_t start = (uint32_t)tg_layer_widths[TG_SLOTS - 1] >> 2;
    for (;;) {
        const uint32_t step = tg_umul_high(tg_draw_exponential(mwc), tg_tail_rate_inverse);
        if (tg_draw_exponential(mwc) > (uint32_t)(((uint64_t)step * step) >> 29)) {
            return tg_with_sign((int32_t)(start + step), sign);
        }
    }
}

// Over left <= x <= right, an overhang's height is proportional to e^d - 1 = d F(d), where
// d = (right - x)(right + x) / 2. With D for d at the left end, the triangle (right - x) right F(D)
// covers it. Two uniform words, sorted, are a point in that triangle: the lesser gives x and their
// gap the height. Their order is a fair coin, which gives the sign.
typedef struct {
    uint32_t x;      // Q29
    uint32_t height; // the point's, over F(D)
    uint32_t curve;  // the overhang's at x, over F(d)
} overhang_point;

TG_INLINE overhang_point place_point(const int32_t *ends, uint32_t first, uint32_t second) {
    const uint32_t left = (uint32_t)ends[0], right = (uint32_t)ends[1];
    const uint32_t lesser = first < second ? first : second;
    overhang_point point;
    point.x = left + tg_umul_high(lesser, right - left);
    point.height = tg_umul_high(first + second - 2 * lesser, right);
    point.curve = tg_umul_high(~lesser, (right + point.x) >> 1);
    return point;
}

// F(D) / F(d) <= 1 + (right - left) right, so most points need no series.
TG_INLINE bool is_surely_under(const int32_t *ends, overhang_point point) {
    const uint32_t excess = tg_umul_high((uint32_t)(ends[1] - ends[0]), (uint32_t)ends[1]) << 6;
    return point.height + tg_umul_high(point.height, excess) < point.curve;
}

TG_INLINE int32_t signed_sample(overhang_point point, uint32_t first, uint32_t second) {
    const int32_t magnitude = (int32_t)((point.x + 2) >> 2);
    return first < second ? magnitude : -magnitude;
}

TG_INLINE bool is_under(const int32_t *ends, uint32_t x, uint32_t height, uint32_t curve) {
    const uint32_t left = (uint32_t)ends[0], right = (uint32_t)ends[1];
    return times_growth(height, log_rise(right, left)) < times_growth(curve, log_rise(right, x));
}

// Decides the point that the words give exactly, and draws more until one is under the curve.
static TG_NOINLINE int32_t draw_overhang(tg_mwc *mwc, const int32_t *ends, uint32_t first,
                                         uint32_t second) {
    for (;;) {
        const overhang_point point = place_point(ends, first, second);
        if (point.height < point.curve &&
            (is_surely_under(ends, point) || is_under(ends, point.x, point.height, point.curve))) {
            return signed_sample(point, first, second);
        }
        first = tg_mwc_next(mwc);
        second = tg_mwc_next(mwc);
    }
}

int32_t tg_draw_edge(tg_mwc *uniform) {
    const uint32_t choice = tg_mwc_next(uniform);
    const uint32_t first = tg_mwc_next(uniform);
    const uint32_t second = tg_mwc_next(uniform);

    const uint32_t column = choice % TG_SLOTS;
    const uint32_t alias = tg_edge_aliases[column];
    const uint32_t edge = choice / TG_SLOTS < alias / TG_SLOTS ? column : alias % TG_SLOTS;
    if (TG_RARELY(edge == TG_SLOTS - 1)) {
        return draw_tail(uniform, first);
    }
    const int32_t *ends = &tg_layer_widths[edge];
    const overhang_point point = place_point(ends, first, second);
    if (TG_RARELY(!is_surely_under(ends, point))) {
        return draw_overhang(uniform, ends, first, second);
    }
    return signed_sample(point, first, second);
}
