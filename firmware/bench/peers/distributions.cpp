// normal_distribution<float> of libstdc++ and of Boost.Random.
#include "bench_methods.h"
#include "tg_mwc.h"

#include <boost/random/normal_distribution.hpp>
#include <random>

namespace {

struct source {
    using result_type = uint32_t;
    static constexpr result_type min() {
        return 0;
    }
    static constexpr result_type max() {
        return UINT32_MAX;
    }
    result_type operator()() {
        return tg_mwc_next(&state);
    }
    tg_mwc state;
};

template <typename distribution> tg_status fill(job *self, void *samples, size_t count) {
    auto *out = static_cast<float *>(samples);
    source words{self->rng.uniform};
    distribution normal;
    for (size_t i = 0; i < count; i++) {
        out[i] = normal(words);
    }
    self->rng.uniform = words.state;
    return TG_OK;
}

} // namespace

__attribute__((flatten)) tg_status fill_libstdcxx(job *self, void *samples, size_t count) {
    return fill<std::normal_distribution<float>>(self, samples, count);
}

__attribute__((flatten)) tg_status fill_boost(job *self, void *samples, size_t count) {
    return fill<boost::random::normal_distribution<float>>(self, samples, count);
}
