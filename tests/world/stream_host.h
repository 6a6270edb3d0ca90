// For the stream's tests: a small world, and a host that keeps what the events tell it and checks
// their promises.
#ifndef TERRANE_TESTS_WORLD_STREAM_HOST_H
#define TERRANE_TESTS_WORLD_STREAM_HOST_H

#include "support/worlds.h"

#include "base/hash.h"
#include "base/memory.h"
#include "mesh/storage.h"

enum { HELD_LIMIT = 4096 };

static const char rolling_land[] =
    "terrane: 1\n"
    "fields:\n"
    "  height: 12 + 30 * perlin(wavelength=150) + 4 * perlin(wavelength=20)\n"
    "sea: {level: 4, block: water}\n"
    "blocks:\n"
    "  stone: {color: 808080}\n"
    "  grass: {color: e0e0e0, tint: foliage}\n"
    "  water: {class: liquid, color: 3060c0}\n"
    "biomes:\n"
    "  land: {foliage: 60a040, ground: [grass, stone]}\n";

struct held {
    uint64_t key;
    trn_mesh *mesh;
};

struct host {
    trn_world *world;
    trn_stream *stream;
    struct held held[HELD_LIMIT];
    int count;
    int event_count;
    void (*after_group)(struct host *host); // may be NULL
    void *context;
};

static inline struct host *host_create(trn_world *world, trn_stream_options options) {
    struct host *host = calloc(1, sizeof *host);
    expect(host, "out of memory");
    options.size = sizeof options;
    trn_error error;
    host->world = world;
    host->stream = trn_stream_create(world, &options, &error);
    expect(host->stream, "%s", error.message);
    return host;
}

// Drops its meshes, as it must when their stream goes.
static inline void host_forget(struct host *host) {
    while (host->count > 0) {
        trn_mesh_destroy(host->held[--host->count].mesh);
    }
}

static inline void host_destroy(struct host *host) {
    host_forget(host);
    trn_stream_destroy(host->stream);
    trn_world_destroy(host->world);
    free(host);
}

static inline void host_apply(struct host *host, const trn_event *event) {
    int i = 0;
    while (i < host->count && host->held[i].key != event->key) {
        i++;
    }
    expect(event->key && (event->mesh || i < host->count), "told to discard what it lacks");
    if (i < host->count) {
        trn_mesh_destroy(host->held[i].mesh);
        host->held[i] = host->held[--host->count];
    }
    if (event->mesh) {
        expect(event->mesh->byte_count > 0 && host->count < HELD_LIMIT, "empty, or too many");
        host->held[host->count++] =
            (struct held){event->key, mesh_store(&memory_default, event->mesh)};
    }
    host->event_count++;
}

static inline void host_poll(struct host *host) {
    trn_event event = {.size = sizeof event};
    while (trn_stream_poll(host->stream, &event)) {
        host_apply(host, &event);
        if (!event.has_more && host->after_group) {
            host->after_group(host);
        }
    }
    expect(!event.has_more, "a group was left open");
}

static inline trn_stream_statistics host_measure(const struct host *host) {
    trn_stream_statistics statistics = {.size = sizeof statistics};
    trn_stream_measure(host->stream, &statistics);
    return statistics;
}

static inline void host_load(struct host *host) {
    while (trn_stream_wait(host->stream)) {
        host_poll(host);
    }
}

static inline void host_go(struct host *host, trn_vector position) {
    trn_stream_move(host->stream, position, (trn_vector){1, 0, 0});
    host_load(host);
    trn_error error;
    expect(trn_stream_check(host->stream, &error), "%s", error.message);
    assert_true(host_measure(host).is_loaded);
}

// NULL if it holds none.
static inline const trn_mesh *host_chunk_at(const struct host *host, trn_position block) {
    for (int i = 0; i < host->count; i++) {
        const trn_mesh *mesh = host->held[i].mesh;
        if (mesh->level == 0 && mesh->origin.x >> 5 == block.x >> 5 &&
            mesh->origin.y >> 5 == block.y >> 5 && mesh->origin.z >> 5 == block.z >> 5) {
            return mesh;
        }
    }
    return NULL;
}

// The chunk is held if it has anything to draw, just as it would be meshed alone.
static inline void host_expect_current(const struct host *host, trn_position block) {
    trn_mesh *fresh = trn_mesh_create(
        host->world, &(trn_mesh_options){sizeof(trn_mesh_options), .at = block}, NULL);
    const trn_mesh *held = host_chunk_at(host, block);
    assert_int_equal(held ? held->quad_count : 0, fresh->quad_count);
    for (uint32_t i = 0; held && i < fresh->quad_count; i++) {
        assert_int_equal(held->quads[i].low, fresh->quads[i].low);
        assert_int_equal(held->quads[i].high, fresh->quads[i].high);
    }
    for (int i = 0; held && i < 34 * 34 * 34 && (held->block_light || fresh->block_light); i++) {
        int x = i % 34 - 1, y = i / 34 / 34 - 1, z = i / 34 % 34 - 1;
        assert_true(trn_mesh_light(held, x, y, z).color == trn_mesh_light(fresh, x, y, z).color);
    }
    trn_mesh_destroy(fresh);
}

// Bit `level` is set if a mesh of that level stands over the column.
static inline unsigned host_levels_over(const struct host *host, int64_t x, int64_t z) {
    unsigned levels = 0;
    for (int i = 0; i < host->count; i++) {
        const trn_mesh *mesh = host->held[i].mesh;
        int shift = 5 + mesh->level;
        if (mesh->origin.x >> shift == x >> shift && mesh->origin.z >> shift == z >> shift) {
            levels |= 1u << mesh->level;
        }
    }
    return levels;
}

#endif
