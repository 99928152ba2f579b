// Marsaglia's polar method: a point (x, y) uniform in the unit disc, with s = x^2 + y^2, gives the
// pair (x, y) * sqrt(-2 ln s / s). The radius reaches 10.8.
#include "tg_log.h"
#include "tg_pairs.h"

// Near the centre, 32-bit coordinates are too coarse for the far tail. A point with s < 2^-12 is
// uniform in that small disc, so it is drawn again there at full precision.
#define ZOOM_OCTAVES 12u
#define MOST_ZOOM 72u

typedef struct {
    int32_t x, y;  // Q31
    uint64_t s;    // Q62
    uint32_t zoom; // the true s is 2^-zoom of this one
} disc_point;

TG_INLINE disc_point draw_point(tg_mwc *mwc) {
    const uint32_t one = UINT32_C(1) << 30, centre = one >> ZOOM_OCTAVES;
    disc_point point;
    point.zoom = 0;
    for (;;) {
        point.x = (int32_t)tg_mwc_next(mwc);
        point.y = (int32_t)tg_mwc_next(mwc);
        point.s = (uint64_t)((int64_t)point.x * point.x) + (uint64_t)((int64_t)point.y * point.y);
        const uint32_t top = (uint32_t)(point.s >> 32);
        if (top - centre < one - centre) {
            return point;
        }
        if (TG_RARELY(top < centre) && point.zoom < MOST_ZOOM) {
            point.zoom += ZOOM_OCTAVES;
        }
    }
}

// -ln s in Q26.
TG_INLINE uint32_t minus_log_s(const disc_point *point) {
    const uint32_t top = (uint32_t)(point->s >> 32);
    const uint32_t shift = tg_leading_zeros(top) + 1;
    const uint32_t below_leading_one = (top << shift) | ((uint32_t)point->s >> (32 - shift));
    return tg_minus_log(point->zoom + shift - 3, ~below_leading_one);
}

// The division overlaps the logarithm, and the square root overlaps the next draw.
static void fill_polar(tg_mwc *uniform, float *out, const float *end, float mean, float sigma) {
    tg_mwc mwc;
    tg_mwc_copy(&mwc, uniform);
    disc_point point = draw_point(&mwc);
    for (;;) {
        const float x = tg_from_fixed(point.x, 31), y = tg_from_fixed(point.y, 31);
        const float inverse_s = tg_div(1.0f, tg_add(tg_mul(x, x), tg_mul(y, y)));
        const float radius_squared = tg_from_unsigned(minus_log_s(&point), TG_LOG_BITS - 1);
        const float factor = tg_sqrt(tg_mul(radius_squared, inverse_s));
        if (out + 2 == end) {
            tg_store_pair(out, x, y, factor, mean, sigma);
            break;
        }
        point = draw_point(&mwc);
        tg_store_pair(out, x, y, factor, mean, sigma);
        out += 2;
    }
    tg_mwc_copy(uniform, &mwc);
}

tg_status tg_polar_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma) {
    return tg_fill_in_pairs(rng, out, n, mean, sigma, fill_polar);
}
