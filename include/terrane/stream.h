// Keeping the terrain around a viewer loaded: chunks out to a range, distant tiles to a horizon.
//
// Each frame, call trn_stream_move and then trn_stream_poll until it returns false. Neither waits
// for the workers. The meshes that the host holds never overlap, and ground that has been covered
// stays covered while one level of detail takes the place of another.
//
// Use a stream from one thread at a time. A world may have several, and be edited meanwhile.
#ifndef TERRANE_STREAM_H
#define TERRANE_STREAM_H

#include "mesh.h"

typedef struct trn_stream trn_stream;

// The greatest `range` and `horizon`.
#define TRN_RANGE_LIMIT 2048
#define TRN_HORIZON_LIMIT 262144

// For `horizon`: no distant terrain.
#define TRN_NO_HORIZON (-1)

typedef struct trn_stream_options {
    size_t size;
    int32_t range; // chunks reach this many blocks along the ground, up to 2,048; 0 for 256
    // Distant tiles reach this far, up to 262,144; 0 for 16,384. Within the range, there are none.
    int32_t horizon;
    float detail; // of distant tiles, from 0.25 to 4; twice is four times the triangles; 0 for 1
    // For the stream's own memory and the meshes that the host holds: at least 16 MiB, or 0 for
    // 512 MiB. As it nears this, the stream draws in its range and its detail.
    size_t memory_bytes;
    // In a world with TRN_NO_THREADS: how long a round of polls may work; 0 for 0.004.
    double work_seconds;
    bool no_occlusion; // as in trn_mesh_options
} trn_stream_options;

// Loads nothing until the first move. NULL options give the defaults. Fails if an option is out of
// its range. Free the stream with trn_stream_destroy, before the world.
TRN_API trn_stream *trn_stream_create(trn_world *world, const trn_stream_options *options,
                                      trn_error *error);

// Waits for the work that is under way, and drops the rest. Accepts NULL.
TRN_API void trn_stream_destroy(trn_stream *stream);

// Changes the options of a running stream, which keeps what it can. On failure nothing changes.
TRN_API bool trn_stream_configure(trn_stream *stream, const trn_stream_options *options,
                                  trn_error *error);

// Says where the viewer is and which way it looks. The direction may have any length, or be zero.
TRN_API void trn_stream_move(trn_stream *stream, trn_vector position, trn_vector direction);

typedef struct trn_event {
    size_t size;
    uint64_t key; // never 0; names one chunk or tile for as long as the host holds its mesh
    // Add this mesh, in place of any that has the same key. NULL: discard the key's mesh. It is
    // never empty, and is valid until the next poll.
    const trn_mesh *mesh;
    // The next event is ready, and belongs in the same frame as this one. A host that limits its
    // uploads should stop polling only after an event where this is false.
    bool has_more;
} trn_event;

// Takes the next event, if there is one. Set `event->size` first: without it events are lost, and
// trn_stream_check says so.
TRN_API bool trn_stream_poll(trn_stream *stream, trn_event *event);

// For tools and loading screens: waits until there is an event, and returns true. Returns false
// once everything is loaded and polled, or has failed.
TRN_API bool trn_stream_wait(trn_stream *stream);

// Whether the host has polled the chunks at and around a place, so that a player may stand there.
// Where the viewer is, the blocks within 16 of it are then in memory too, so that reads, physics
// and edits there do not wait. For other places, use anchors.h.
TRN_API bool trn_stream_has_ground(trn_stream *stream, trn_vector position);

typedef struct trn_stream_statistics {
    size_t size;
    bool is_loaded;                 // nothing is left to do or to poll
    int32_t range;                  // in force: less than was asked for if memory is short
    size_t queued_chunks;           // stacks of chunks that still need meshing
    size_t queued_tiles;            // distant tiles still to build
    size_t queued_events;           // still to poll
    size_t chunk_count, tile_count; // meshes that the host holds, or is about to
    size_t mesh_bytes;              // of those
    size_t working_bytes;           // the stream's own memory
    uint64_t meshes_built;          // since the stream was created, empty ones included
} trn_stream_statistics;

// Says how far the loading has come. Set `statistics->size` first.
TRN_API void trn_stream_measure(trn_stream *stream, trn_stream_statistics *statistics);

// Returns false, with the cause, if work has failed since the last check: memory ran out, the
// budget stopped, or an edited chunk is damaged. The stream leaves that part out and carries on. It
// tries again once the viewer has moved on by a chunk, or the stream is configured.
TRN_API bool trn_stream_check(trn_stream *stream, trn_error *error);

#endif
