// Loads the chunks that anchors hold, on the world's workers, and keeps their light up to date.
//
// The blocks and the light themselves lie in the world's table of chunks, pinned there, so that
// every read finds them. The loader knows only who holds each chunk and what it still lacks.
#ifndef TERRANE_WORLD_ANCHORS_LOADER_H
#define TERRANE_WORLD_ANCHORS_LOADER_H

#include "world/world.h"

struct loader;

// Every call is safe on any thread, and every box counts chunks.

// NULL when out of memory.
struct loader *loader_create(trn_world *world, size_t chunk_limit, bool keeps_light);
// Waits for the chunks that are being loaded, and lets go of all. Accepts NULL.
void loader_destroy(struct loader *loader);

// Holds the chunks of `to` in place of those of `from`. Either may be empty, and with an empty `to`
// it cannot fail. On failure nothing changes.
bool loader_move(struct loader *loader, trn_box from, trn_box to, trn_error *error);

// Sets the workers going. In a world with none, works for about that long itself.
void loader_update(struct loader *loader, double work_seconds);
// Tries again what has failed, and returns once nothing is left to try.
void loader_finish(struct loader *loader);
// False, with the cause, if a chunk has failed since the last check.
bool loader_check(struct loader *loader, trn_error *error);

enum blocks_state { BLOCKS_ARE_LOADED, BLOCKS_HAVE_FAILED, BLOCKS_ARE_COMING };

// The last of these states that any of the box's chunks is in. Only those that are held count.
enum blocks_state loader_blocks_in(struct loader *loader, trn_box box);

struct loader_counts {
    size_t held, unfinished;
};

struct loader_counts loader_count(struct loader *loader);

#endif
