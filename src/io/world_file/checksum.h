// The CRC-32 of a world's sources, chunks and records.
#ifndef TERRANE_IO_WORLD_FILE_CHECKSUM_H
#define TERRANE_IO_WORLD_FILE_CHECKSUM_H

#include <string.h>
#include <terrane/base.h>
#include <zlib.h>

static inline uint32_t checksum_bytes(uint32_t checksum, const void *bytes, size_t count) {
    return count ? (uint32_t)crc32_z(checksum, bytes, count) : checksum;
}

// With the zero that ends it.
static inline uint32_t checksum_name(uint32_t checksum, const char *name) {
    return checksum_bytes(checksum, name, strlen(name) + 1);
}

// As eight bytes, least significant first.
static inline uint32_t checksum_integer(uint32_t checksum, uint64_t value) {
    uint8_t bytes[8];
    for (int i = 0; i < 8; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
    return checksum_bytes(checksum, bytes, sizeof bytes);
}

// The position counts, so that a chunk that has strayed to another place is noticed.
static inline uint32_t checksum_chunk(trn_position position, const void *data, size_t byte_count) {
    uint32_t checksum = checksum_integer(0, (uint64_t)position.x);
    checksum = checksum_integer(checksum, (uint64_t)position.y);
    checksum = checksum_integer(checksum, (uint64_t)position.z);
    return checksum_bytes(checksum, data, byte_count);
}

#endif
