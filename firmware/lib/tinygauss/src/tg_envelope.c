// Von Neumann's rejection, with the caller's density and envelope.
#include "tg_chance.h"
#include "tg_order.h"

// Where the two touch, rounding may lift the density this many floats above the envelope.
#define ENVELOPE_SLACK 64u

static bool is_height(float value) {
    return tg_is_finite(value) && !tg_is_negative(value);
}

// The callbacks may draw from `rng` too, so it is used where it lies.
static tg_status draw_under(tg_rng *rng, const tg_envelope *shape, float *out) {
    for (uint32_t tries = shape->max_tries; tries > 0; tries--) {
        const float x = shape->propose(rng, shape->context);
        if (TG_RARELY(!tg_is_finite(x))) {
            return TG_ERROR_DENSITY;
        }
        const float density = shape->density(x, shape->context);
        const float envelope = shape->envelope(x, shape->context);
        if (TG_RARELY(!is_height(density) || !is_height(envelope))) {
            return TG_ERROR_DENSITY;
        }
        if (TG_RARELY(tg_magnitude_bits(density) > tg_magnitude_bits(envelope) + ENVELOPE_SLACK)) {
            return TG_ERROR_ENVELOPE;
        }
        const float height = tg_mul(tg_fraction(tg_mwc_next(&rng->uniform)), envelope);
        if (tg_magnitude_bits(height) < tg_magnitude_bits(density)) {
            *out = x;
            return TG_OK;
        }
    }
    return TG_ERROR_TRIES;
}

tg_status tg_envelope_f32(tg_rng *rng, float *out, size_t n, const tg_envelope *shape) {
    if (!rng || !out || !shape || !shape->density || !shape->envelope || !shape->propose) {
        return TG_ERROR_NULL;
    }
    if (shape->max_tries == 0) {
        return TG_ERROR_TRIES;
    }
    tg_ensure_uniform_runs(rng);
    for (const float *end = out + n; out != end; out++) {
        const tg_status status = draw_under(rng, shape, out);
        if (TG_RARELY(status != TG_OK)) {
            return status;
        }
    }
    return TG_OK;
}
