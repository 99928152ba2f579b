// Von Neumann's method for an exponential sample. It needs no logarithm, and so no table.
//
// Draw a uniform u, and then more uniforms for as long as each is smaller than the one before. This
// run has an odd length with probability e^-u, and u is then the fraction of the sample. After a
// run of even length, the whole part of the sample grows by 1 and a new run starts.
#include "tg_ziggurat.h"

uint32_t tg_draw_exponential(tg_mwc *uniform) {
    tg_mwc mwc;
    tg_mwc_copy(&mwc, uniform);
    // The sample is in Q26. After an even run, it drops its fraction and grows by 1.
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
