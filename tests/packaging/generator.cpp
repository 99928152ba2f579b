// Prints what tinygauss::generator gives, for the test to hold against the twin.
#include <cstdio>
#include <random>
#include <type_traits>

#define min(a, b) as in Arduino.h
#define max(a, b) as in Arduino.h
#include "tinygauss.hpp"
#undef min
#undef max

using tinygauss::generator;

static_assert(generator::min() == 0 && generator::max() == UINT32_MAX, "all 32 bits");
static_assert(std::is_trivially_copyable<generator>::value, "plain data");
static_assert(sizeof(generator) == sizeof(tg_rng), "nothing but the state");
#if __cplusplus >= 202002L
static_assert(std::uniform_random_bit_generator<generator>);
#endif

int main() {
    generator rng(UINT64_MAX, 7);
    generator copy = rng;
    std::printf("%lu\n", static_cast<unsigned long>(rng()));
    std::printf("%.9g\n", rng.normal());
    std::printf("%lu\n", static_cast<unsigned long>(tg_u32(copy.get())));
    rng.seed(3);
    std::printf("%lu\n", static_cast<unsigned long>(rng()));

    std::normal_distribution<double> normal(5, 2);
    for (int i = 0; i < 20000; i++) {
        std::printf("%.17g\n", normal(rng));
    }
}
