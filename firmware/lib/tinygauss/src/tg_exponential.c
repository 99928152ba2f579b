// Von Neumann's exponential, which needs no logarithm and so no table. A falling run of uniforms
// that starts at u has odd length with probability e^-u. Each even run adds 1 to the result.
#include "tg_ziggurat.h"

uint32_t tg_draw_exponential(tg_mwc *uniform) {
    tg_mwc mwc;
    tg_mwc_copy(&mwc, uniform);
    for (uint32_t whole = 0;; whole += UINT32_C(1) << 26) {
        const uint32_t first = tg_mwc_next(&mwc);
        uint32_t length = 1;
        for (uint32_t last = first, next; (next = tg_mwc_next(&mwc)) < last; last = next) {
            length++;
        }
        if (length % 2 != 0) {
            tg_mwc_copy(uniform, &mwc);
            return whole + (first >> 6);
        }
    }
}
