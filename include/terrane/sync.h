// Keeping copies of a world alike over a network. Each end generates the land for itself, so only
// the edits cross. The library makes and reads the bytes, and the host carries them, as
// docs/servers.md shows. Positions of chunks count chunks. Every call is safe on any thread.
#ifndef TERRANE_SYNC_H
#define TERRANE_SYNC_H

#include "world.h"

#define TRN_FINGERPRINT_BYTES 40
// No chunk's edits take more bytes than this. Without records, none takes more than 132,000.
#define TRN_EDITS_BYTE_LIMIT 4400000

// Writes TRN_FINGERPRINT_BYTES bytes that stand for all that decides a world's land: the library's
// version, the recipe, its files, its parameters and the seed. A recipe's name, comments and layout
// do not count. It catches mistakes, and proves nothing about a peer that lies.
TRN_API void trn_world_fingerprint(const trn_world *world, uint8_t *fingerprint);

// Whether a peer's fingerprint is this world's. Fails with TRN_MISMATCH, and says what differs.
TRN_API bool trn_world_check_fingerprint(const trn_world *world, const void *bytes,
                                         size_t byte_count, trn_error *error);

// Writes up to `capacity` chunks whose blocks or records have changed after the moment `*since`,
// each once and the oldest change first. Returns how many, and moves `*since` past them. Begin with
// 0, which gives the stored chunks too. The world keeps no queue, so any number of readers may
// poll, as seldom as they like, and none misses a chunk. Never waits, and cannot fail.
TRN_API size_t trn_world_poll_changes(trn_world *world, uint64_t *since, trn_position *chunks,
                                      size_t capacity);

// The edited chunks that a box of blocks touches, in no fixed order, for a player who comes there.
// Those whose edits have been undone since the world was created or opened are among them, as a
// peer may still have the edits. Writes up to `capacity` of them, and sets `count` to how many
// there are. `chunks` may be NULL if the capacity is 0. Never waits.
TRN_API bool trn_world_edited_chunks(trn_world *world, const trn_box *box, trn_position *chunks,
                                     size_t capacity, size_t *count, trn_error *error);

// Encodes all the ways in which a chunk differs from the generated one, with its blocks' records
// (see records.h) if `with_records`. Sets `byte_count` to the length, and fails with
// TRN_BEYOND_LIMIT if that is more than `capacity`. `bytes` may be NULL, to ask only for the
// length. Also fails as trn_world_get does.
TRN_API bool trn_world_encode_edits(trn_world *world, trn_position chunk, bool with_records,
                                    void *bytes, size_t capacity, size_t *byte_count,
                                    trn_error *error);

// Makes a chunk as it was where it was encoded, whatever edits it has here, as one edit. So
// applying twice changes nothing more, and only a chunk's latest bytes matter. Any bytes are safe
// to pass. Fails, and changes nothing, with TRN_DAMAGED if they are malformed, and with
// TRN_MISMATCH if they were made for another chunk or for other land. Bytes without records leave
// those here as any edit does.
TRN_API bool trn_world_apply_edits(trn_world *world, trn_position chunk, const void *bytes,
                                   size_t byte_count, trn_error *error);

#endif
