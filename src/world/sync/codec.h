// The bytes that carry one chunk's edits, as docs/servers.md describes them. This knows nothing of
// worlds, and its reader trusts nothing.
#ifndef TERRANE_WORLD_SYNC_CODEC_H
#define TERRANE_WORLD_SYNC_CODEC_H

#include "base/coordinates.h"

// Counts what does not fit, so that one pass gives the length.
struct wire_writer {
    uint8_t *bytes;
    size_t capacity, count;
};

// After a fault it reads only zeros, so that a caller need check only before it acts.
struct wire_reader {
    const uint8_t *bytes;
    size_t count, offset;
    const char *fault; // the first one, or NULL
};

// Seven bits to a byte, lowest first, with the top bit set in all but the last.
void wire_write_number(struct wire_writer *writer, uint32_t number);
uint32_t wire_read_number(struct wire_reader *reader);

void wire_write_bytes(struct wire_writer *writer, const void *bytes, size_t count);
// Points into the reader's bytes. NULL after a fault.
const uint8_t *wire_read_bytes(struct wire_reader *reader, size_t count);

// Notes a fault, unless there has been one. Returns false.
bool wire_refuse(struct wire_reader *reader, const char *fault);

// A check of a chunk's place and its generated blocks, which both ends must share.
uint32_t wire_land_check(trn_position chunk, const trn_block *generated);

// Writes the runs of blocks that turn the first chunk into the second.
void wire_write_runs(struct wire_writer *writer, const trn_block *generated,
                     const trn_block *edited);
// Paints them into a chunk. Its work is bounded by the chunk's size, whatever the bytes are.
void wire_read_runs(struct wire_reader *reader, int block_count, trn_block *blocks);

#endif
