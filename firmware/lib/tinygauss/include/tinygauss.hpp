// The C++ interface of tinygauss, for C++11 and later. It needs no standard library, no exceptions
// and no heap.
//
// SPDX-License-Identifier: MIT
#ifndef TINYGAUSS_HPP
#define TINYGAUSS_HPP

#include "tinygauss.h"

namespace tinygauss {

// Wraps a tg_rng as a UniformRandomBitGenerator, so that it works with std::shuffle and the
// distributions of <random>. A copy gives the same sequence as the original.
class generator {
  public:
    using result_type = uint32_t;

    explicit generator(uint64_t value, uint32_t stream = 0) noexcept {
        seed(value, stream);
    }

    void seed(uint64_t value, uint32_t stream = 0) noexcept {
        tg_seed(&rng_, value, stream);
    }

    // The parentheses stop the min and max macros of Arduino.h and windows.h from expanding here.
    static constexpr result_type(min)() noexcept {
        return 0;
    }

    static constexpr result_type(max)() noexcept {
        return 0xffffffff;
    }

    result_type operator()() noexcept {
        return tg_u32(&rng_);
    }

    // Returns one N(0,1) sample. Unlike std::normal_distribution, it gives the same sequence on
    // every platform.
    float normal() noexcept {
        return tg_normal(&rng_);
    }

    // Returns the state for the C calls, as in tg_ziggurat_f32(rng.get(), out, n, mean, sigma).
    tg_rng *get() noexcept {
        return &rng_;
    }

  private:
    tg_rng rng_;
};

} // namespace tinygauss

#endif
