#include "tg_float.h"

// A normal density falls to half its maximum at sqrt(2 ln 2) sigma on either side of the mean. So
// sigma = FWHM / (2 sqrt(2 ln 2)).
float tg_sigma_from_fwhm(float fwhm) {
    return tg_mul(fwhm, 0x1.b2da4ep-2f);
}
