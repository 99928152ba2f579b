// The CRC-32 of zlib and Ethernet. The STM32F4's CRC unit is not used: QEMU has none.
#ifndef CRC32_H
#define CRC32_H

#include <stddef.h>
#include <stdint.h>

// Builds the tables; call it first.
void crc32_init(void);

// Extends `crc`, which is 0 for no bytes.
uint32_t crc32_update(uint32_t crc, const void *data, size_t size);

#endif
