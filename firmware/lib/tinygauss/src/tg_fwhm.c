#include "tg_float.h"

// A normal density halves at sqrt(2 ln 2) sigma on either side.
float tg_sigma_from_fwhm(float fwhm) {
    return tg_mul(fwhm, 0x1.b2da4ep-2f);
}
