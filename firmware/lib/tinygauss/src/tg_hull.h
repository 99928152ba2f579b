// Adaptive rejection without derivatives (after Gilks, 1992).
//
// Piece i lies between knots i and i + 1. A concave log density h lies above the chord there, and
// below the neighbouring chords extended, so it rises over the chord by at most a known gap. The
// chord is the squeeze, and the chord plus that gap is the hull.
//
// The first and the last knot are not points of h: they end the outermost chords, extended to the
// bounds. The two outer pieces have no gap and no squeeze.
#ifndef TG_HULL_H
#define TG_HULL_H

#include "tg_order.h"

// Differences in h beyond this lose more than the 2^-32 to which pieces are drawn.
#define TG_HULL_DEPTH 24.0f

// The top bits of a word find its piece in the guide.
#define TG_GUIDE_SHIFT 26

// In place of the rise of a piece that a uniform proposal would fit badly.
#define TG_STEEP INT32_MIN

// e^-depth, for a depth that is not negative. Relative error below 2e-7; 0 past a depth of 80.
float tg_exp_minus(float depth);

// Calls the density. Minus infinity stands for every value too low to work with.
tg_status tg_hull_evaluate(const tg_hull *hull, float x, float *height);

// How far h may rise over the chord of a piece.
float tg_hull_gap(const tg_hull *hull, size_t piece);

// How far rounding in the caller's function may move a value of h before it counts as a fault.
float tg_hull_tolerance(float height);

// Checks that the knots are concave and that floats resolve their peak, and works out all that
// drawing needs.
tg_status tg_hull_build(tg_hull *hull);

// Splits the pieces in which the density has to be called most, if there is room.
tg_status tg_hull_refine(tg_hull *hull);

// Among the points of h.
TG_INLINE const tg_knot *tg_hull_highest_knot(const tg_hull *hull) {
    const tg_knot *top = &hull->knots[1];
    for (const tg_knot *knot = top + 1; knot < &hull->knots[hull->count - 1]; knot++) {
        top = tg_less(top->height, knot->height) ? knot : top;
    }
    return top;
}

TG_INLINE bool tg_hull_is_outer(const tg_hull *hull, size_t piece) {
    return piece == 0 || piece + 2 == hull->count;
}

#endif
