// Adaptive rejection without derivatives (after Gilks, 1992).
//
// h is the log density, which is concave. A knot is a point (x, h(x)), and h(x) is its height.
// Piece i lies between knots i and i + 1, and its chord is the straight line between them.
//
// Within a piece, h lies above the chord, and below the extensions of the two neighbouring chords.
// That limits how far h can rise above the chord; this limit is the gap of the piece. So the chord
// is a lower bound on h, the squeeze. The chord plus the gap is an upper bound, the hull.
//
// The first and the last knot are not points of h. They are the ends of the outermost chords,
// extended towards the bounds. The two outer pieces have no gap and no squeeze.
#ifndef TG_HULL_H
#define TG_HULL_H

#include "tg_order.h"

// The hull ends where h has fallen by this much. Pieces are picked with a resolution of 2^-32, and
// e^-24 is below that.
#define TG_HULL_DEPTH 24.0f

// The top 6 bits of a word index `guide`, which holds the piece where the search for it starts.
#define TG_GUIDE_SHIFT 26

// Stored as the `rise` of a piece that is too steep for uniform proposals.
#define TG_STEEP INT32_MIN

// Returns e^-depth, for depth >= 0. The relative error is below 2e-7. For depth > 80 it returns 0.
float tg_exp_minus(float depth);

// Calls the log density. A value too low to compute with becomes minus infinity. NaN, or a value
// too high, gives TG_ERROR_DENSITY.
tg_status tg_hull_evaluate(const tg_hull *hull, float x, float *height);

// Returns the gap of a piece: the most that h can rise above its chord.
float tg_hull_gap(const tg_hull *hull, size_t piece);

// Returns the error in a value of h that is accepted as rounding in the caller's function.
float tg_hull_tolerance(float height);

// Checks that the knots are concave and that floats can resolve their peak. Then computes
// everything that drawing needs.
tg_status tg_hull_build(tg_hull *hull);

// Splits the pieces that need the most calls of the density, if there is room for more knots.
tg_status tg_hull_refine(tg_hull *hull);

// The first and the last knot are left out, because they are not points of h.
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
