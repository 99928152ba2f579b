// The methods that give something other than a plain normal.
#ifndef SHAPE_METHODS_H
#define SHAPE_METHODS_H

#include "job.h"

tg_status fill_truncated(job *self, void *out, size_t count);

// Pairs with the settings' mean, sigma and correlation, one after another.
tg_status fill_correlated(job *self, void *out, size_t count);

// Noise added to a signal that alternates between mean + sigma and mean - sigma.
tg_status fill_add_noise(job *self, void *out, size_t count);

// The samplers that take callbacks, on examples: beta(4, 2) and gamma(3).
tg_status fill_envelope(job *self, void *out, size_t count);
tg_status fill_adaptive(job *self, void *out, size_t count);

#endif
