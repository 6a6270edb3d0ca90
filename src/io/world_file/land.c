#include "io/world_file/land.h"

#include "base/error.h"
#include "world/edits/record_format.h"

#include <stdio.h>

// A site is a square of stacks, and reaches this many blocks below and above its ground.
enum { SITE_TILES = 2, SITE_DEPTH = 160, SITE_HEIGHT = 64 };
// Each far site is twice as far from the spawn as the one before.
enum { FAR_SITE_COUNT = 10, NEAREST_SITE = 64 };
// A map of columns around the spawn finds the biomes and waters that no site lies in.
enum { MAP_SIDE = 64, MAP_STEP = 128 };

static const char *name_of(const trn_world *world, trn_block block) {
    return trn_world_block_info(world, block)->name;
}

static void note_block(struct land_comparison *land, trn_position place, trn_block old,
                       trn_block now) {
    land->has_changed = true;
    land->place = place;
    snprintf(land->change, sizeof land->change, "%s would become %s", name_of(land->old, old),
             name_of(land->new_world, now));
}

bool land_compare_chunk(struct land_comparison *land, trn_position chunk, trn_error *error) {
    trn_box box = chunk_box(chunk);
    if (!trn_world_read(land->old, &box, land->old_blocks, error) ||
        !trn_world_read(land->new_world, &box, land->new_blocks, error)) {
        return false;
    }
    const trn_block *old = land->old_blocks, *now = land->new_blocks;
    int i = land->has_changed ? CHUNK_VOLUME : 0;
    while (i < CHUNK_VOLUME && is_same_land(land->counterparts, old[i], now[i])) {
        i++;
    }
    if (i < CHUNK_VOLUME) {
        note_block(land, position_in_chunk(chunk, i), old[i], now[i]);
    }
    return true;
}

static void compare_columns(struct land_comparison *land, int64_t x, int64_t z,
                            const trn_column *old, const trn_column *now) {
    int32_t old_water = old->has_water ? old->water_level : old->y;
    int32_t new_water = now->has_water ? now->water_level : now->y;
    if (old->y != now->y || old_water != new_water) {
        bool is_ground = old->y != now->y;
        land->has_changed = true;
        land->place = (trn_position){x, is_ground ? old->y : old_water, z};
        snprintf(land->change, sizeof land->change, "the %s would move to y = %d",
                 is_ground ? "ground" : "water", is_ground ? now->y : new_water);
    } else if (!is_same_land(land->counterparts, old->ground, now->ground)) {
        note_block(land, (trn_position){x, old->y - 1, z}, old->ground, now->ground);
    }
}

bool land_compare_site(struct land_comparison *land, trn_position site, trn_error *error) {
    if (land->has_changed || !position_is_in_world(site)) {
        return true;
    }
    trn_column old = {.size = sizeof old}, now = old;
    if (!trn_world_column(land->old, site.x, site.z, &old, error) ||
        !trn_world_column(land->new_world, site.x, site.z, &now, error)) {
        return false;
    }
    compare_columns(land, site.x, site.z, &old, &now);
    int top = old.has_water ? old.water_level : old.y;
    for (int stack = 0; stack < SITE_TILES * SITE_TILES; stack++) {
        trn_position chunk = {chunk_of(site.x) + stack % SITE_TILES, chunk_of(top + SITE_HEIGHT),
                              chunk_of(site.z) + stack / SITE_TILES};
        for (; chunk.y >= chunk_of(old.y - SITE_DEPTH) && !land->has_changed; chunk.y--) {
            if (chunk_is_in_world(chunk) && !land_compare_chunk(land, chunk, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool compare_maps(struct land_comparison *land, trn_position middle, struct arena *arena,
                         trn_error *error) {
    enum { COUNT = MAP_SIDE * MAP_SIDE, REACH = MAP_SIDE / 2 * MAP_STEP };
    trn_column *old = ARENA_NEW(arena, trn_column, 2 * COUNT);
    if (!old) {
        return error_out_of_memory(error);
    }
    trn_column *now = old + COUNT;
    old->size = now->size = sizeof *old;
    trn_grid grid = {middle.x - REACH, 0, middle.z - REACH, MAP_SIDE, 1, MAP_SIDE, MAP_STEP};
    if (!trn_world_columns(land->old, &grid, old, error) ||
        !trn_world_columns(land->new_world, &grid, now, error)) {
        return false;
    }
    for (int i = 0; i < COUNT && !land->has_changed; i++) {
        compare_columns(land, grid.x + i % MAP_SIDE * MAP_STEP, grid.z + i / MAP_SIDE * MAP_STEP,
                        &old[i], &now[i]);
    }
    return true;
}

bool land_compare_abroad(struct land_comparison *land, struct arena *arena, trn_error *error) {
    if (land->has_changed) {
        return true;
    }
    trn_position spawn;
    if (!trn_world_spawn(land->old, &spawn, error) || !land_compare_site(land, spawn, error)) {
        return false;
    }
    for (int i = 0; i < FAR_SITE_COUNT; i++) {
        int64_t away = (int64_t)NEAREST_SITE << i;
        trn_position site = {spawn.x + (i & 1 ? away : -away), 0, spawn.z + (i & 2 ? away : -away)};
        if (!land_compare_site(land, site, error)) {
            return false;
        }
    }
    return land->has_changed || compare_maps(land, spawn, arena, error);
}
