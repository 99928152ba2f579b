// Box and Muller: sqrt(-2 ln u) times the cosine and the sine of a uniform angle. The radius
// reaches 9.4; cosine and sine are within 4e-9 before they round to float.
#include "tg_float.h"
#include "tg_log.h"
#include "tg_pairs.h"

#define TWO_PI_Q24 INT32_C(105414357)
#define MINUS_ONE_THIRD_Q32 INT32_C(-1431655765)

typedef struct {
    int32_t cosine, sine; // Q30
} direction;

// Turns the nearest table entry by the remaining angle d, with |d| <= pi / 256.
TG_INLINE direction direction_at(uint32_t turn) {
    const int32_t *nearest = tg_circle[turn >> 24];
    const int32_t cosine = nearest[0], sine = nearest[1];
    const int32_t d = tg_mul_high((int32_t)((turn << 8) ^ UINT32_C(0x80000000)), TWO_PI_Q24);
    const int32_t half_square = tg_mul_high(d, d) >> 1;
    const int32_t sin_d = tg_mul_high_add(tg_mul_high(d, half_square), MINUS_ONE_THIRD_Q32, d);
    direction result;
    result.cosine = tg_mul_high_add(sine, -sin_d, tg_mul_high_add(cosine, -half_square, cosine));
    result.sine = tg_mul_high_add(cosine, sin_d, tg_mul_high_add(sine, -half_square, sine));
    return result;
}

static void fill_box_muller(tg_mwc *uniform, float *out, const float *end, float mean,
                            float sigma) {
    tg_mwc mwc;
    tg_mwc_copy(&mwc, uniform);
    do {
        const float radius = tg_sqrt(tg_from_unsigned(tg_draw_exponential(&mwc), TG_LOG_BITS - 1));
        const direction angle = direction_at(tg_mwc_next(&mwc));
        tg_store_pair(out, tg_from_fixed(angle.cosine, 30), tg_from_fixed(angle.sine, 30), radius,
                      mean, sigma);
        out += 2;
    } while (out != end);
    tg_mwc_copy(uniform, &mwc);
}

tg_status tg_box_muller_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma) {
    return tg_fill_in_pairs(rng, out, n, mean, sigma, fill_box_muller);
}
