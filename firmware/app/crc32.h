// The CRC-32 of zlib and Ethernet. It does not use the STM32F4's CRC unit, because QEMU has none.
#ifndef CRC32_H
#define CRC32_H

#include <stddef.h>
#include <stdint.h>

// Builds the tables; call it first.
void crc32_init(void);

// Returns `crc` updated with more data. Pass 0 as `crc` for the first bytes.
uint32_t crc32_update(uint32_t crc, const void *data, size_t size);

#endif
