// Records as an edit store sees them: values under text keys. docs/world-format.md has the layout.
// World files read it too, from another library, so all of this is inline.
#ifndef TERRANE_WORLD_EDITS_RECORD_FORMAT_H
#define TERRANE_WORLD_EDITS_RECORD_FORMAT_H

#include "base/coordinates.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/records.h>

enum record_kind {
    RECORD_BLOCKS, // a bundle: the records of all the blocks of one chunk
    RECORD_FLOW,   // a chunk's pending liquid. It must hold no block ids, which an upgrade changes.
    RECORD_NAMED,
    RECORD_KIND_COUNT,
};

struct record_key {
    enum record_kind kind;
    trn_position chunk; // zero for a named record
    const char *name;   // NULL for the others
};

static inline const char *record_prefix(enum record_kind kind) {
    return kind == RECORD_BLOCKS ? "blocks/" : kind == RECORD_FLOW ? "flow/" : "world/";
}

struct record_key_text {
    char text[sizeof "world/" + TRN_RECORD_NAME_LIMIT];
};

static inline struct record_key_text record_key_format(struct record_key key) {
    struct record_key_text result;
    if (key.name) {
        snprintf(result.text, sizeof result.text, "%s%s", record_prefix(key.kind), key.name);
    } else {
        snprintf(result.text, sizeof result.text, "%s%" PRId64 ",%" PRId64 ",%" PRId64,
                 record_prefix(key.kind), key.chunk.x, key.chunk.y, key.chunk.z);
    }
    return result;
}

// False unless record_key_format could have given the text. A name points into it.
static inline bool record_key_parse(const char *text, struct record_key *key) {
    for (enum record_kind kind = 0; kind < RECORD_KIND_COUNT; kind++) {
        size_t length = strlen(record_prefix(kind));
        if (strncmp(text, record_prefix(kind), length) != 0) {
            continue;
        }
        *key = (struct record_key){.kind = kind};
        if (kind == RECORD_NAMED) {
            key->name = text + length;
        } else {
            char *end;
            key->chunk.x = strtoll(text + length, &end, 10);
            key->chunk.y = strtoll(end + (*end == ','), &end, 10);
            key->chunk.z = strtoll(end + (*end == ','), NULL, 10);
        }
        return text[length] && chunk_is_in_world(key->chunk) &&
               strcmp(record_key_format(*key).text, text) == 0;
    }
    return false;
}

// The block that has an index in a chunk.
static inline trn_position position_in_chunk(trn_position chunk, int index) {
    return (trn_position){chunk.x * CHUNK_SIZE + index % CHUNK_SIZE,
                          chunk.y * CHUNK_SIZE + index / CHUNK_AREA,
                          chunk.z * CHUNK_SIZE + index / CHUNK_SIZE % CHUNK_SIZE};
}

// In a bundle each record follows its block's index, in two bytes, and its size, in four.
enum { BUNDLE_HEAD_BYTES = 6 };

// Steps through a bundle. Set `rest` and `rest_bytes`.
struct bundle_reader {
    const uint8_t *rest;
    size_t rest_bytes;

    int index; // of the block in its chunk
    const uint8_t *bytes;
    size_t byte_count;
};

// False at the end, or at a record that is cut short.
static inline bool bundle_next(struct bundle_reader *reader) {
    const uint8_t *head = reader->rest;
    if (reader->rest_bytes < BUNDLE_HEAD_BYTES) {
        return false;
    }
    size_t count = head[2] | (size_t)head[3] << 8 | (size_t)head[4] << 16 | (size_t)head[5] << 24;
    if (count > reader->rest_bytes - BUNDLE_HEAD_BYTES) {
        return false;
    }
    reader->index = head[0] | head[1] << 8;
    reader->bytes = head + BUNDLE_HEAD_BYTES;
    reader->byte_count = count;
    reader->rest = reader->bytes + count;
    reader->rest_bytes -= BUNDLE_HEAD_BYTES + count;
    return true;
}

static inline size_t record_byte_limit(enum record_kind kind) {
    return kind == RECORD_NAMED ? TRN_RECORD_LIMIT : TRN_CHUNK_RECORDS_LIMIT;
}

// Whether bytes from a store or a peer can be a value of this kind.
static inline bool record_is_valid(enum record_kind kind, const void *bytes, size_t byte_count) {
    if (byte_count > record_byte_limit(kind)) {
        return false;
    }
    struct bundle_reader reader = {bytes, kind == RECORD_BLOCKS ? byte_count : 0};
    for (int previous = -1; bundle_next(&reader); previous = reader.index) {
        if (reader.index <= previous || reader.index >= CHUNK_VOLUME || reader.byte_count == 0 ||
            reader.byte_count > TRN_RECORD_LIMIT) {
            return false;
        }
    }
    return reader.rest_bytes == 0;
}

#endif
