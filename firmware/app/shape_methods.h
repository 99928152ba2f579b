// The methods whose samples are not simply independent and normal.
#ifndef SHAPE_METHODS_H
#define SHAPE_METHODS_H

#include "job.h"

tg_status fill_truncated(job *self, void *out, size_t count);

// Writes correlated pairs, one after another, with the mean, sigma and correlation of the settings.
tg_status fill_correlated(job *self, void *out, size_t count);

// Noise added to a signal that alternates between mean + sigma and mean - sigma.
tg_status fill_add_noise(job *self, void *out, size_t count);

// The samplers that take callbacks run fixed examples: Beta(4, 2) under an envelope, and Gamma(3)
// by adaptive rejection.
tg_status fill_envelope(job *self, void *out, size_t count);
tg_status fill_adaptive(job *self, void *out, size_t count);

#endif
