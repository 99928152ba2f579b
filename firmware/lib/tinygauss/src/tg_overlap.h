// Whether two of a caller's arrays share memory.
#ifndef TG_OVERLAP_H
#define TG_OVERLAP_H

#include "tg_platform.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The lengths are in 32-bit words. An empty array overlaps nothing. The addresses are compared as
// integers, because C does not define the order of pointers into different arrays.
TG_INLINE bool tg_overlap(const void *a, size_t a_words, const void *b, size_t b_words) {
    const uintptr_t a_start = (uintptr_t)a, b_start = (uintptr_t)b;
    return TG_RARELY(a_start < b_start + b_words * sizeof(uint32_t) &&
                     b_start < a_start + a_words * sizeof(uint32_t)) &&
           a_words != 0 && b_words != 0;
}

#endif
