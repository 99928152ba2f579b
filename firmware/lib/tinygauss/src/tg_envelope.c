// Von Neumann's rejection, with the caller's density and envelope.
#include "tg_acceptance.h"
#include "tg_order.h"

// Where the density touches the envelope, rounding may put it this many float steps above.
#define ENVELOPE_SLACK 64u

// The bits of the float 2^-141. Under a smaller envelope, the density could take fewer than 256
// different values.
#define LEAST_ENVELOPE_BITS 256u

// The test for a peak that is too narrow: 64 samples must spread over at least 8 float steps. A
// normal density whose sigma is 4 steps fails this once in 10^8 times.
#define SPREAD_SAMPLES 64u
#define LEAST_SPREAD 8u

static bool is_height(float value) {
    return tg_is_finite(value) && !tg_is_negative(value);
}

// Draws one sample. The callbacks may draw from `rng` too, so this works on the caller's state and
// not on a local copy.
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
        // An envelope of exactly 0 is allowed: a proposal may land on the end of its range.
        if (TG_RARELY(tg_magnitude_bits(envelope) - 1 < LEAST_ENVELOPE_BITS - 1)) {
            return TG_ERROR_HEIGHT;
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

// Whether the first samples fall on a few neighbouring floats. Samples that are all equal pass,
// since a discrete distribution can give those.
static bool is_too_narrow(const float *samples) {
    float low = samples[0], high = samples[0];
    for (size_t i = 1; i < SPREAD_SAMPLES && tg_floats_between(low, high) < LEAST_SPREAD; i++) {
        low = tg_min(low, samples[i]);
        high = tg_max(high, samples[i]);
    }
    return tg_less(low, high) && tg_floats_between(low, high) < LEAST_SPREAD;
}

tg_status tg_envelope_f32(tg_rng *rng, float *out, size_t n, const tg_envelope *shape) {
    if (!rng || !out || !shape || !shape->density || !shape->envelope || !shape->propose) {
        return TG_ERROR_NULL;
    }
    if (shape->max_tries == 0) {
        return TG_ERROR_TRIES;
    }
    tg_ensure_uniform_runs(rng);
    for (float *next = out; next != out + n; next++) {
        const tg_status status = draw_under(rng, shape, next);
        if (TG_RARELY(status != TG_OK)) {
            return status;
        }
    }
    return n >= SPREAD_SAMPLES && is_too_narrow(out) ? TG_ERROR_WIDTH : TG_OK;
}
