#include "world/sync/codec.h"

#include "base/hash.h"

#include <string.h>

// A run leaves `skip` blocks as they were generated and then paints `length` with `block`, and does
// so `times` over. That makes a wall or a floor a few bytes.
struct coded_run {
    uint32_t skip, length, block, times;
};

// A run begins with its skip, above three flags that say which numbers follow. A length and a count
// of times that are left out are 1, and a block is that of the run before, or air. So a first
// number of 0 could only be one block of air at the very start, which gives its block, and 0 ends
// the runs.
enum { HAS_LENGTH = 1, HAS_BLOCK = 2, HAS_TIMES = 4, FLAG_BITS = 3 };

void wire_write_bytes(struct wire_writer *writer, const void *bytes, size_t count) {
    if (count > 0 && writer->count + count <= writer->capacity) {
        memcpy(writer->bytes + writer->count, bytes, count);
    }
    writer->count += count;
}

void wire_write_number(struct wire_writer *writer, uint32_t number) {
    do {
        uint8_t byte = (uint8_t)((number & 0x7f) | (number > 0x7f ? 0x80 : 0));
        wire_write_bytes(writer, &byte, 1);
        number >>= 7;
    } while (number > 0);
}

bool wire_refuse(struct wire_reader *reader, const char *fault) {
    reader->fault = reader->fault ? reader->fault : fault;
    return false;
}

const uint8_t *wire_read_bytes(struct wire_reader *reader, size_t count) {
    if (reader->fault || count > reader->count - reader->offset) {
        wire_refuse(reader, "they end too soon");
        return NULL;
    }
    reader->offset += count;
    return reader->bytes + reader->offset - count;
}

uint32_t wire_read_number(struct wire_reader *reader) {
    uint64_t number = 0;
    const uint8_t *byte;
    for (int shift = 0; shift < 32 && (byte = wire_read_bytes(reader, 1)); shift += 7) {
        number |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80 && number <= UINT32_MAX) {
            return (uint32_t)number;
        }
    }
    wire_refuse(reader, "a number has more than 32 bits");
    return 0;
}

// Fletcher's checksum for each place along x, which the compiler does for a whole row at once.
uint32_t wire_land_check(trn_position chunk, const trn_block *generated) {
    uint32_t sums[CHUNK_SIZE] = {0}, weighted_sums[CHUNK_SIZE] = {0};
    for (const trn_block *row = generated; row < generated + CHUNK_VOLUME; row += CHUNK_SIZE) {
        for (int x = 0; x < CHUNK_SIZE; x++) {
            sums[x] += row[x];
            weighted_sums[x] += sums[x];
        }
    }
    uint64_t hash = hash_cell3(0, chunk.x, chunk.y, chunk.z);
    for (int x = 0; x < CHUNK_SIZE; x++) {
        hash = hash_combine(hash, (uint64_t)sums[x] << 32 | weighted_sums[x]);
    }
    return (uint32_t)hash;
}

// The first index from `from` on where the chunks differ, or CHUNK_VOLUME.
static int next_difference(const trn_block *a, const trn_block *b, int from) {
    while (from < CHUNK_VOLUME && a[from] == b[from]) {
        bool skips_row =
            from % CHUNK_SIZE == 0 && memcmp(a + from, b + from, CHUNK_SIZE * sizeof *a) == 0;
        from += skips_row ? CHUNK_SIZE : 1;
    }
    return from;
}

// The run that follows index `from`, which has no length if there is none. It passes through blocks
// that were generated as it paints them, and ends at one that was not.
static struct coded_run next_run(const trn_block *generated, const trn_block *edited, int from) {
    int first = next_difference(generated, edited, from), end = first;
    if (first == CHUNK_VOLUME) {
        return (struct coded_run){0};
    }
    for (int i = first; i < CHUNK_VOLUME && edited[i] == edited[first]; i++) {
        end = edited[i] != generated[i] ? i + 1 : end;
    }
    return (struct coded_run){(uint32_t)(first - from), (uint32_t)(end - first), edited[first], 1};
}

static void write_run(struct wire_writer *writer, struct coded_run run, uint32_t block_before) {
    uint32_t head =
        run.skip << FLAG_BITS | (run.length > 1 ? HAS_LENGTH : 0) | (run.times > 1 ? HAS_TIMES : 0);
    head |= run.block != block_before || head == 0 ? HAS_BLOCK : 0;
    wire_write_number(writer, head);
    if (head & HAS_LENGTH) {
        wire_write_number(writer, run.length);
    }
    if (head & HAS_BLOCK) {
        wire_write_number(writer, run.block);
    }
    if (head & HAS_TIMES) {
        wire_write_number(writer, run.times);
    }
}

void wire_write_runs(struct wire_writer *writer, const trn_block *generated,
                     const trn_block *edited) {
    uint32_t block_before = 0;
    struct coded_run run = next_run(generated, edited, 0);
    for (int end = (int)(run.skip + run.length); run.length > 0;) {
        struct coded_run next = next_run(generated, edited, end);
        end += (int)(next.skip + next.length);
        if (next.skip == run.skip && next.length == run.length && next.block == run.block) {
            run.times++;
        } else {
            write_run(writer, run, block_before);
            block_before = run.block;
            run = next;
        }
    }
    wire_write_number(writer, 0);
}

static bool check_run(struct wire_reader *reader, struct coded_run run, uint32_t room,
                      int block_count) {
    if (run.length == 0 || run.times == 0) {
        return wire_refuse(reader, "a run is empty");
    }
    if ((uint64_t)run.skip + run.length > room / run.times) {
        return wire_refuse(reader, "a run leaves the chunk");
    }
    return run.block < (uint32_t)block_count ||
           wire_refuse(reader, "they hold a block that the recipe does not have");
}

void wire_read_runs(struct wire_reader *reader, int block_count, trn_block *blocks) {
    struct coded_run run = {0};
    uint32_t index = 0;
    for (uint32_t head; (head = wire_read_number(reader)) != 0;) {
        run.skip = head >> FLAG_BITS;
        run.length = head & HAS_LENGTH ? wire_read_number(reader) : 1;
        run.block = head & HAS_BLOCK ? wire_read_number(reader) : run.block;
        run.times = head & HAS_TIMES ? wire_read_number(reader) : 1;
        if (!check_run(reader, run, CHUNK_VOLUME - index, block_count)) {
            return;
        }
        for (uint32_t time = 0; time < run.times; time++) {
            index += run.skip;
            for (uint32_t i = 0; i < run.length; i++) {
                blocks[index++] = (trn_block)run.block;
            }
        }
    }
}
