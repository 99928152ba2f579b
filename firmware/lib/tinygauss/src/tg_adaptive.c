// Draws samples from a hull; tg_hull.h explains the terms. One uniform word picks a piece, and also
// decides whether the point lies under the squeeze. Most points do, and they are accepted with no
// call of the density.
#include "tg_acceptance.h"
#include "tg_hull.h"

// The limit for one sample. It is enough for a hull to find a peak anywhere in the range of floats.
#define MOST_REJECTIONS 1000u

// The guide gives the first piece that the word can pick, so the search is short.
TG_INLINE const tg_knot *choose_piece(const tg_hull *hull, uint32_t word) {
    const tg_knot *knot = &hull->knots[hull->guide[word >> TG_GUIDE_SHIFT]];
    while (TG_RARELY(word > knot->stage.drawing.end)) {
        knot++;
    }
    return knot;
}

TG_INLINE float position_in(const tg_knot *knot, uint32_t position_word) {
    const float left = knot[0].x, right = knot[1].x;
    const float fraction = tg_fraction(position_word);
    return tg_add(left, tg_mul(tg_sub(right, left), fraction));
}

// How far the chord at this position lies below its higher end, in Q26.
TG_INLINE uint32_t chord_deficit(int32_t rise, uint32_t position_word) {
    const uint32_t falls = (uint32_t)(rise >> 31);
    return tg_umul_high((uint32_t)rise ^ falls, ~position_word ^ falls);
}

// Draws x within a piece, with a density proportional to e^chord. A flat piece uses uniform
// proposals. A steep piece uses an exponential distance from its higher end.
static TG_NOINLINE float draw_in_piece(tg_mwc *mwc, const tg_knot *knot) {
    while (knot->rise != TG_STEEP) {
        const uint32_t position_word = tg_mwc_next(mwc);
        if (tg_draw_and_accept(mwc, chord_deficit(knot->rise, position_word))) {
            return position_in(knot, position_word);
        }
    }
    const bool rises = tg_less(knot[0].height, knot[1].height);
    const tg_knot *top = rises ? knot + 1 : knot, *foot = rises ? knot : knot + 1;
    const float fall = tg_sub(top->height, foot->height);
    for (;;) {
        const uint32_t exponential = tg_times_ln2(tg_draw_minus_log2(mwc));
        const float fraction = tg_div(TG_FROM_UNSIGNED(exponential, TG_LOG_BITS), fall);
        if (tg_float_bits(fraction) < TG_FLOAT_ONE) {
            return tg_add(top->x, tg_mul(tg_sub(foot->x, top->x), fraction));
        }
    }
}

// The acceptance test for a point at x that lies between the squeeze and the hull. It calls the
// density, and returns TG_ERROR_CONCAVITY if the value is not between those two.
static tg_status test_point(tg_mwc *mwc, const tg_hull *hull, size_t piece, float x,
                            bool *accepted) {
    const tg_knot *left = &hull->knots[piece], *right = left + 1;
    if (!tg_less(hull->low, x) || !tg_less(x, hull->high) || !tg_less(left->x, right->x)) {
        return TG_OK;
    }
    float height;
    const tg_status status = tg_hull_evaluate(hull, x, &height);
    if (status != TG_OK) {
        return status;
    }
    const bool is_outer = tg_hull_is_outer(hull, piece);
    // The chord is measured from its higher end. Heights there are nearer to the peak and usually
    // smaller in magnitude, so they lose less to rounding.
    const tg_knot *top = tg_less(left->height, right->height) ? right : left;
    const float along = tg_div(tg_sub(x, top->x), tg_sub(right->x, left->x));
    const float chord = tg_mul(along, tg_sub(right->height, left->height));
    const float over_chord = tg_sub(tg_sub(height, top->height), chord);
    const float gap = tg_hull_gap(hull, piece);
    const float tolerance = tg_hull_tolerance(tg_add(tg_abs(top->height), tg_abs(chord)));
    if (tg_less(tg_add(gap, tolerance), over_chord) ||
        (!is_outer && tg_less(over_chord, tg_negate(tolerance)))) {
        return TG_ERROR_CONCAVITY;
    }
    const float room = is_outer ? 1.0f : tg_sub(1.0f, tg_exp_minus(gap));
    const float level = tg_sub(1.0f, tg_mul(room, tg_fraction(tg_mwc_next(mwc))));
    *accepted = !tg_less(tg_exp_minus(tg_max(tg_sub(gap, over_chord), 0.0f)), level);
    return TG_OK;
}

// Completes a sample whose first word the fast path has already drawn. Each rejection refines the
// hull.
static TG_NOINLINE tg_status draw_on_slow_path(tg_mwc *mwc, tg_hull *hull, uint32_t word,
                                               float *out) {
    for (uint32_t tries = 0; tries < MOST_REJECTIONS; tries++, word = tg_mwc_next(mwc)) {
        const tg_knot *knot = choose_piece(hull, word);
        const size_t piece = (size_t)(knot - hull->knots);
        if (piece + 1 == hull->count) {
            // The word is one of the few that belong to no piece.
            continue;
        }
        const float x = draw_in_piece(mwc, knot);
        bool accepted = word < knot->stage.drawing.squeeze_end;
        tg_status status = accepted ? TG_OK : test_point(mwc, hull, piece, x, &accepted);
        if (accepted) {
            *out = x;
            return TG_OK;
        }
        if (status == TG_OK) {
            hull->rejections++;
            status = tg_hull_refine(hull);
        }
        if (status != TG_OK) {
            return status;
        }
    }
    return TG_ERROR_TRIES;
}

// The fast path. It fills `out` until a word falls outside the squeeze or picks a steep piece.
// Returns the address of the first sample that it has not written.
static TG_NOINLINE float *fill_under_squeeze(tg_mwc *uniform, const tg_hull *hull, float *out,
                                             const float *end) {
    tg_mwc mwc;
    tg_mwc_copy(&mwc, uniform);
    do {
        const uint32_t word = tg_mwc_next(&mwc);
        const tg_knot *knot = choose_piece(hull, word);
        const int32_t rise = knot->rise;
        if (TG_RARELY(word >= knot->stage.drawing.squeeze_end || rise == TG_STEEP)) {
            break;
        }
        uint32_t position_word = tg_mwc_next(&mwc);
        while (TG_RARELY(!tg_draw_and_accept(&mwc, chord_deficit(rise, position_word)))) {
            position_word = tg_mwc_next(&mwc);
        }
        *out++ = position_in(knot, position_word);
    } while (out != end);
    tg_mwc_copy(uniform, &mwc);
    return out;
}

tg_status tg_adaptive_f32(tg_rng *rng, float *out, size_t n, tg_hull *hull) {
    if (!rng || !out || !hull || !hull->log_density) {
        return TG_ERROR_NULL;
    }
    tg_status status = (tg_status)hull->status;
    if (status != TG_OK) {
        return status;
    }
    tg_ensure_uniform_runs(rng);
    tg_mwc *mwc = &rng->uniform;
    for (const float *end = out + n; out != end && status == TG_OK;) {
        out = fill_under_squeeze(mwc, hull, out, end);
        if (out != end) {
            status = draw_on_slow_path(mwc, hull, tg_mwc_output(mwc), out++);
        }
    }
    hull->status = (uint8_t)status;
    return status;
}
