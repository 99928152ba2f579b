#include "job.h"

tg_status job_start(job *self, const job_method *method, const job_settings *settings,
                    const uint32_t *table, size_t table_words) {
    tg_seed(&self->rng, settings->seed, settings->stream);
    self->settings = *settings;
    self->table = table;
    self->table_words = table_words;
    self->prepared = self->odd = false;
    // An empty fill checks the settings, and prepares the method.
    uint32_t unused;
    return method->fill(self, &unused, 0);
}
