// Places the first knots of a hull, and adds more after rejections. tg_hull.h explains the terms.
#include "tg_hull.h"

// Within these limits, no difference of two positions or of two heights overflows.
#define FURTHEST_POSITION 0x1p120f
#define FURTHEST_HEIGHT 0x1p80f

#define FEWEST_KNOTS 5u // three points of h, and the two ends

tg_status tg_hull_evaluate(const tg_hull *hull, float x, float *height) {
    *height = hull->log_density(x, hull->context);
    if (tg_is_within(*height, FURTHEST_HEIGHT)) {
        return TG_OK;
    }
    if (tg_is_nan(*height) || !tg_is_negative(*height)) {
        return TG_ERROR_DENSITY;
    }
    *height = tg_bits_float(TG_FLOAT_SIGN | TG_FLOAT_INFINITY);
    return TG_OK;
}

static bool lies_between(float a, float x, float b) {
    return tg_less(tg_min(a, b), x) && tg_less(x, tg_max(a, b));
}

// Finds the first knot on one side of the start. It moves outwards, doubling the step, until h has
// fallen by more than 1 or the step passes the bound. In that case the knot goes half-way to the
// bound. Wherever the density is zero, the bound moves in to that point. Each round doubles the
// step or halves the distance to the bound, so the loop ends.
static tg_status find_flank(const tg_hull *hull, tg_knot *knot, float *bound, float direction) {
    const tg_knot *start = &hull->knots[2];
    float step = tg_mul(tg_max(tg_mul(tg_abs(start->x), 0x1p-10f), 1.0f), direction);
    for (;; step = tg_min(tg_max(tg_add(step, step), -0x1p122f), 0x1p122f)) {
        knot->x = tg_add(start->x, step);
        const bool is_last = !lies_between(start->x, knot->x, *bound);
        if (is_last) {
            if (!tg_less(tg_abs(*bound), FURTHEST_POSITION)) {
                return TG_ERROR_DENSITY; // the density never falls, so its area is infinite
            }
            knot->x = tg_mul(tg_add(start->x, *bound), 0.5f);
            if (!lies_between(start->x, knot->x, *bound)) {
                return TG_ERROR_START;
            }
        }
        const tg_status status = tg_hull_evaluate(hull, knot->x, &knot->height);
        if (status != TG_OK) {
            return status;
        }
        if (!tg_is_finite(knot->height)) {
            *bound = knot->x;
        } else if (is_last || tg_less(tg_add(knot->height, 1.0f), start->height)) {
            return TG_OK;
        }
    }
}

static tg_status find_first_knots(tg_hull *hull, float start) {
    tg_knot *middle = &hull->knots[2];
    middle->x = start;
    tg_status status = tg_hull_evaluate(hull, start, &middle->height);
    if (status == TG_OK && !tg_is_finite(middle->height)) {
        status = TG_ERROR_START;
    }
    if (status == TG_OK) {
        status = find_flank(hull, middle - 1, &hull->low, -1.0f);
    }
    if (status == TG_OK) {
        status = find_flank(hull, middle + 1, &hull->high, 1.0f);
    }
    return status == TG_OK ? tg_hull_build(hull) : status;
}

tg_status tg_hull_init(tg_hull *hull, tg_function log_density, void *context, float low, float high,
                       float start) {
    if (!hull || !log_density) {
        return TG_ERROR_NULL;
    }
    if (!tg_is_interval(low, high)) {
        return TG_ERROR_BOUNDS;
    }
    low = tg_max(low, -FURTHEST_POSITION);
    high = tg_min(high, FURTHEST_POSITION);
    if (!tg_less(low, start) || !tg_less(start, high)) {
        return TG_ERROR_START;
    }
    hull->log_density = log_density;
    hull->context = context;
    hull->low = low;
    hull->high = high;
    hull->rejections = 0;
    hull->count = FEWEST_KNOTS;
    const tg_status status = find_first_knots(hull, start);
    hull->status = (uint8_t)status;
    return status;
}

// Copies the fields that refinement needs, one by one, so that compilers do not call memmove.
static void move_knot(tg_knot *to, const tg_knot *from) {
    to->x = from->x;
    to->height = from->height;
    to->stage.refining.tested_words = from->stage.refining.tested_words;
}

// Adds a knot inside a piece. Both halves get no tested words, so that this refinement does not
// split them again. If the density is zero at the new point of an outer piece, the bound moves
// there instead.
static tg_status split_piece(tg_hull *hull, size_t piece) {
    tg_knot *left = &hull->knots[piece], *right = left + 1;
    const bool is_outer = tg_hull_is_outer(hull, piece);
    left->stage.refining.tested_words = 0;
    float x = tg_mul(tg_add(left->x, right->x), 0.5f), height;
    if (is_outer) {
        // A long tail is split where it has fallen by 2, which is well before its middle.
        const tg_knot *inner = piece == 0 ? right : left, *end = piece == 0 ? left : right;
        const float fall = tg_sub(inner->height, end->height);
        if (tg_less(4.0f, fall)) {
            x = tg_add(inner->x, tg_mul(tg_sub(end->x, inner->x), tg_div(2.0f, fall)));
        }
    }
    if (!lies_between(left->x, x, right->x)) {
        return TG_OK;
    }
    const tg_status status = tg_hull_evaluate(hull, x, &height);
    if (status != TG_OK) {
        return status;
    }
    if (!tg_is_finite(height)) {
        *(piece == 0 ? &hull->low : &hull->high) = x;
        return is_outer ? TG_OK : TG_ERROR_CONCAVITY;
    }
    for (tg_knot *knot = &hull->knots[hull->count++]; knot != right; knot--) {
        move_knot(knot, knot - 1);
    }
    right->x = x;
    right->height = height;
    right->stage.refining.tested_words = 0;
    return TG_OK;
}

// A search for a distant peak leaves knots so far below the peak that no sample will fall there.
// This removes them, to make room for new knots.
static void drop_remote_knots(tg_hull *hull) {
    tg_knot *knots = hull->knots;
    const float cutoff = tg_sub(tg_hull_highest_knot(hull)->height, TG_HULL_DEPTH);
    while (hull->count > FEWEST_KNOTS && tg_less(knots[2].height, cutoff) &&
           tg_less(knots[1].height, knots[2].height)) {
        hull->low = knots[1].x;
        hull->count--;
        for (size_t i = 1; i < hull->count; i++) {
            move_knot(&knots[i], &knots[i + 1]);
        }
    }
    for (const tg_knot *last = &knots[hull->count - 2];
         hull->count > FEWEST_KNOTS && tg_less(last[-1].height, cutoff) &&
         tg_less(last->height, last[-1].height);
         last--) {
        hull->high = last->x;
        hull->count--;
    }
}

static size_t most_tested_piece(const tg_hull *hull) {
    size_t worst = 0;
    for (size_t i = 1; i + 1 < hull->count; i++) {
        const uint32_t words = hull->knots[i].stage.refining.tested_words;
        worst = words > hull->knots[worst].stage.refining.tested_words ? i : worst;
    }
    return worst;
}

// When a piece is halved, each half has about an eighth of its tested words. So every piece with
// over a quarter of the largest count would be split next anyway. They are all split now, and the
// hull is rebuilt only once.
tg_status tg_hull_refine(tg_hull *hull) {
    if (hull->count < FEWEST_KNOTS || hull->count >= TG_HULL_KNOTS) {
        return TG_OK;
    }
    for (size_t i = 0; i + 1 < hull->count; i++) {
        tg_knot *knot = &hull->knots[i];
        knot->stage.refining.tested_words =
            knot->stage.drawing.end - knot->stage.drawing.squeeze_end;
    }
    size_t piece = most_tested_piece(hull);
    const uint32_t enough = hull->knots[piece].stage.refining.tested_words / 4;
    while (hull->count < TG_HULL_KNOTS && hull->knots[piece].stage.refining.tested_words > enough) {
        const tg_status status = split_piece(hull, piece);
        if (status != TG_OK) {
            return status;
        }
        piece = most_tested_piece(hull);
    }
    drop_remote_knots(hull);
    return tg_hull_build(hull);
}
