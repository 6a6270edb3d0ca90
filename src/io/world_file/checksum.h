// The CRC-32 of a world's sources and of its chunks.
#ifndef TERRANE_IO_WORLD_FILE_CHECKSUM_H
#define TERRANE_IO_WORLD_FILE_CHECKSUM_H

#include <stdint.h>
#include <zlib.h>

static inline uint32_t checksum_bytes(uint32_t checksum, const void *bytes, size_t count) {
    return count ? (uint32_t)crc32_z(checksum, bytes, count) : checksum;
}

// As eight bytes, least significant first.
static inline uint32_t checksum_integer(uint32_t checksum, uint64_t value) {
    uint8_t bytes[8];
    for (int i = 0; i < 8; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
    return checksum_bytes(checksum, bytes, sizeof bytes);
}

#endif
