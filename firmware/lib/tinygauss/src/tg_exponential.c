// Von Neumann's exponential, which needs no logarithm and so no table. A falling run of uniforms
// that starts at u has odd length with probability e^-u. Each even run adds 1 to the result.
#include "tg_ziggurat.h"

uint32_t tg_draw_exponential(tg_mwc *uniform) {
    tg_mwc mwc;
    tg_mwc_copy(&mwc, uniform);
    // The next whole number replaces the fraction.
    for (uint32_t sample = 0;; sample = (sample | UINT32_C(0x3ffffff)) + 1) {
        uint32_t last = tg_mwc_next(&mwc);
        uint32_t length = 1;
        sample += last >> 6;
        for (uint32_t next; (next = tg_mwc_next(&mwc)) < last; last = next) {
            length++;
        }
        if (length % 2 != 0) {
            tg_mwc_copy(uniform, &mwc);
            return sample;
        }
    }
}
