#include "crc32.h"

#include <string.h>

#define POLYNOMIAL 0xEDB88320u

// slices[k][b] is the CRC remainder of byte b followed by k zero bytes. So a 32-bit word takes four
// independent look-ups. The tables are in RAM, which has no wait states.
static uint32_t slices[4][256];

void crc32_init(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int slice = 0; slice < 4; slice++) {
            for (int bit = 0; bit < 8; bit++) {
                remainder = (remainder >> 1u) ^ ((remainder & 1u) ? POLYNOMIAL : 0u);
            }
            slices[slice][byte] = remainder;
        }
    }
}

uint32_t crc32_update(uint32_t crc, const void *data, size_t size) {
    const uint8_t *bytes = data;
    crc = ~crc;
    for (; size >= 4; size -= 4, bytes += 4) {
        uint32_t word;
        memcpy(&word, bytes, 4);
        crc ^= word;
        crc = slices[3][crc & 0xFFu] ^ slices[2][(crc >> 8u) & 0xFFu] ^
              slices[1][(crc >> 16u) & 0xFFu] ^ slices[0][crc >> 24u];
    }
    for (; size > 0; size--, bytes++) {
        crc = slices[0][(crc ^ *bytes) & 0xFFu] ^ (crc >> 8u);
    }
    return ~crc;
}
