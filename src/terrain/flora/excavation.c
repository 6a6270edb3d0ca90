#include "terrain/flora/excavation.h"

#include "terrain/ground.h"
#include "terrain/underground/underground.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum cell_state {
    UNTOUCHED,
    BUILT,      // holds one of the model's blocks
    CARVED,     // the model puts air here
    ROOM,       // an empty cell that the model encloses
    REFILLED,   // carved or a room, but it holds a block all the same: water, or ground as a dam
    NEIGHBOURS, // inside another structure's box, so it may be dug too
};

enum {
    CEILING_REACH = 32, // how far above the highest ground a room's ceiling is looked for
    WORK_OF_CELL = 8,
    DOOR_REACH =
        2, // from the middle of the widest opening that counts as a door to the wall beside it
};

struct excavated_column {
    int32_t ground, water; // in the world: one above the highest block of each
    int floor;             // the model's lowest layer here
    // Going down the column: the layers since the last ceiling that had walls, less those without.
    bool has_ceiling;
    int walled_layers;
};

// The structure's box up to the highest ground or water, with one more block on every side.
struct excavation {
    struct stage_work work;
    const struct structure *structure;
    trn_box box;
    int width, area, volume;
    struct excavated_column *columns; // [z][x]
    bool is_wet;                      // some column has water
    uint8_t *states;                  // [y][z][x], and on up to CEILING_REACH
    trn_block *blocks;                // as they are without the structure; NULL if it cannot matter
    int dug_count;
    uint16_t *layer; // for building the shape
};

static const struct shape nothing = {0};

static int index_in(const struct excavation *dig, int64_t x, int64_t y, int64_t z) {
    return (int)((y - dig->box.y) * dig->area + (z - dig->box.z) * dig->width + x - dig->box.x);
}

static bool is_dug(uint8_t state) {
    return state == CARVED || state == ROOM;
}

// Fills in the columns, and finds the highest ground or water inside the structure's own box.
static bool measure_columns(struct excavation *dig, int *highest) {
    trn_box tiles = box_chunks(dig->box), own = dig->structure->box;
    for (int64_t i = 0; i < tiles.width * tiles.depth; i++) {
        trn_position at = {.x = tiles.x + i % tiles.width, .z = tiles.z + i / tiles.width};
        struct tile tile;
        if (!tile_get(dig->work.generator, at.x, at.z, &tile, dig->work.scratch)) {
            return false;
        }
        trn_box part = box_overlap(dig->box, chunk_box(at));
        for (int64_t z = part.z; z < part.z + part.depth; z++) {
            for (int64_t x = part.x; x < part.x + part.width; x++) {
                int column = tile_index(within_chunk(x), within_chunk(z));
                int32_t ground = tile.surface.top[column], water = tile.columns->water_top[column];
                dig->columns[index_in(dig, x, dig->box.y, z)] =
                    (struct excavated_column){ground, water, .floor = INT32_MAX};
                dig->is_wet |= water != NO_WATER;
                if (footprints_meet(own, (trn_box){x, 0, z, 1, 1, 1}, 0)) {
                    *highest = max_int(*highest, max_int(ground, water));
                }
            }
        }
        tile_release(&tile);
    }
    return true;
}

static void mark_strip(struct excavation *dig, struct strip strip, int layer) {
    const struct placement *placement = &dig->structure->placement;
    struct pose pose = placement->pose;
    bool is_air = (strip.block == placement->swap_from ? placement->swap_to : strip.block) == AIR;
    int64_t z = pose.anchor.z + (pose.turn & TURN_FLIP_Z ? -strip.across : strip.across);
    for (unsigned cells = strip.cells; cells; cells &= cells - 1) {
        int along = strip.along + __builtin_ctz(cells);
        int64_t x = pose.anchor.x + (pose.turn & TURN_FLIP_X ? -along : along);
        struct excavated_column *column = &dig->columns[index_in(dig, x, dig->box.y, z)];
        uint8_t *state = &dig->states[index_in(dig, x, pose.anchor.y + layer, z)];
        if (!is_air) {
            *state = BUILT;
            column->floor = min_int(column->floor, layer);
        } else if (pose.anchor.y + layer < max_int(column->ground, column->water)) {
            *state = CARVED;
            dig->dug_count++;
        }
    }
}

static void mark_model(struct excavation *dig, int layers) {
    const struct placement *placement = &dig->structure->placement;
    for (int layer = 0; layer < layers; layer++) {
        for (int part = 0; part < SHAPE_PART_COUNT; part++) {
            struct strip_list list =
                shape_layer(placement->shape, part, placement->pose.turn, layer);
            for (const struct strip *strip = list.first; strip < list.end; strip++) {
                mark_strip(dig, *strip, layer);
            }
        }
    }
}

// The first and the last of the model's blocks along a line of cells.
struct walls {
    int first, last;
};

static struct walls find_walls(const uint8_t *states, int count, int stride) {
    struct walls walls = {count, -1};
    for (int i = 0; i < count; i++) {
        if (states[i * stride] == BUILT) {
            walls = (struct walls){min_int(walls.first, i), i};
        }
    }
    return walls;
}

static bool lies_between(struct walls walls, int at) {
    return walls.first < at && at < walls.last;
}

// Whether the line through a cell has walls on both sides, or would have a step or two to the side
// of a door. `stride` leads to the cell's neighbour in the next line.
static bool is_walled_but_for_door(const uint8_t *cell, int stride, const struct walls *line,
                                   int at) {
    bool is_walled = false;
    for (int way = -1; way <= 1; way += 2) {
        for (int i = 0; abs(i) <= DOOR_REACH && cell[i * stride] != BUILT; i += way) {
            is_walled |= lies_between(line[i], at);
        }
    }
    return is_walled;
}

// A cell with a floor is in a room if it is enclosed by walls, or if it is covered: under a ceiling
// with walls most of the way up to it, which the roots and boughs of a tree do not have. A cell
// with no floor must be both, and not in a layer that `sink` buries. Layers must come from the top
// down.
static void mark_rooms(struct excavation *dig, int layer) {
    uint8_t *states = dig->states + (layer + 1) * dig->area;
    int width = dig->width, depth = (int)dig->box.depth;
    struct walls along_x[SHAPE_SIZE_LIMIT + 2], along_z[SHAPE_SIZE_LIMIT + 2];
    for (int x = 0; x < width; x++) {
        along_z[x] = find_walls(states + x, depth, width);
    }
    for (int z = 0; z < depth; z++) {
        along_x[z] = find_walls(states + z * width, width, 1);
    }
    for (int z = 0, i = 0; z < depth; z++) {
        for (int x = 0; x < width; x++, i++) {
            struct excavated_column *column = &dig->columns[i];
            bool on_x = lies_between(along_x[z], x),
                 is_between = on_x || lies_between(along_z[x], z);
            column->has_ceiling |= states[i] == BUILT;
            column->walled_layers =
                states[i] == BUILT ? 0 : column->walled_layers + (is_between ? 1 : -1);
            if (!is_between || states[i] != UNTOUCHED ||
                dig->structure->box.y + layer >= column->ground) {
                continue;
            }
            bool is_covered = column->has_ceiling && column->walled_layers > 0;
            bool is_enclosed = on_x ? is_walled_but_for_door(states + i, 1, along_z + x, z)
                                    : is_walled_but_for_door(states + i, width, along_x + z, x);
            bool is_room = column->floor < layer
                               ? is_enclosed || is_covered
                               : is_enclosed && is_covered && layer >= dig->structure->kind->sink;
            states[i] = is_room ? ROOM : UNTOUCHED;
            dig->dug_count += is_room;
        }
    }
}

// ---- Letting the water in.

static bool copy_chunk(struct excavation *dig, struct chunk *chunk) {
    const struct generator *generator = dig->work.generator;
    struct tile tile;
    if (!tile_get(generator, chunk->position.x, chunk->position.z, &tile, dig->work.scratch)) {
        return false;
    }
    ground_fill(generator, tile.columns, chunk);
    bool generated = underground_apply(generator, &tile, chunk, dig->work.scratch);
    tile_release(&tile);
    if (!generated) {
        return false;
    }
    const trn_block *blocks = chunk_blocks(chunk);
    trn_box part = box_overlap(dig->box, chunk_box(chunk->position));
    for (int64_t y = part.y; y < part.y + part.height; y++) {
        for (int64_t z = part.z; z < part.z + part.depth; z++) {
            memcpy(dig->blocks + index_in(dig, part.x, y, z),
                   blocks + chunk_index(within_chunk(part.x), within_chunk(y), within_chunk(z)),
                   (size_t)part.width * sizeof *blocks);
        }
    }
    return true;
}

static bool read_blocks(struct excavation *dig) {
    trn_block *room = ARENA_TAKE(dig->work.scratch, trn_block, CHUNK_VOLUME);
    dig->blocks = ARENA_TAKE(dig->work.scratch, trn_block, dig->volume);
    trn_box chunks = box_chunks(dig->box);
    bool read = room && dig->blocks;
    for (int64_t i = 0; read && i < chunks.width * chunks.height * chunks.depth; i++) {
        int64_t tile = i / chunks.height;
        struct chunk chunk = {.position = {chunks.x + tile % chunks.width,
                                           chunks.y + i % chunks.height,
                                           chunks.z + tile / chunks.width},
                              .blocks = room};
        read = copy_chunk(dig, &chunk);
    }
    return read;
}

static bool mark_neighbours(struct excavation *dig) {
    struct structure_list list;
    if (!structures_meeting(dig->work, dig->box, false, &list)) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        trn_box part = box_overlap(dig->box, list.items[i].box);
        if (box_is_empty(part) || footprints_meet(part, dig->structure->box, 0)) {
            continue; // too high or too low, or the structure itself
        }
        for (int64_t j = 0; j < part.width * part.height * part.depth; j++) {
            int64_t row = j / part.width;
            dig->states[index_in(dig, part.x + j % part.width, part.y + row / part.depth,
                                 part.z + row % part.depth)] = NEIGHBOURS;
        }
    }
    return true;
}

static const trn_block_info *info_at(const struct excavation *dig, int index) {
    return &dig->work.generator->recipe->blocks[dig->blocks[index]].info;
}

static bool is_open(const trn_block_info *info) {
    return !info->liquid &&
           (info->block_class == TRN_CLASS_AIR || info->block_class == TRN_CLASS_PLANT);
}

// Only what was there is dug: a room keeps its water, and a cave is air already.
static void spare_what_is_not_ground(struct excavation *dig) {
    for (int i = 0; i < dig->volume; i++) {
        if (is_dug(dig->states[i]) &&
            (is_open(info_at(dig, i)) || (dig->states[i] == ROOM && info_at(dig, i)->liquid))) {
            dig->states[i] = UNTOUCHED;
        }
    }
}

// Whether water in a cell would have air beside or under it that the structure has not dug.
static bool would_spill(const struct excavation *dig, int index) {
    const int steps[] = {-dig->area, -1, 1, -dig->width, dig->width};
    bool spills = false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert(index + steps[i] >= 0 && index + steps[i] < dig->volume);
        const trn_block_info *info = info_at(dig, index + steps[i]);
        uint8_t state = dig->states[index + steps[i]];
        spills |= state == NEIGHBOURS ? !info->liquid : state == UNTOUCHED && is_open(info);
    }
    return spills;
}

// Spreads a cell's liquid downward and, unless it is falling, sideways. Ground is left as a dam
// where the liquid would spill. Returns the new length of the queue of flooded cells.
static int flood_from(struct excavation *dig, int index, int32_t *queue, int count) {
    const trn_block_info *info = info_at(dig, index);
    const int steps[] = {-dig->area, -1, 1, -dig->width, dig->width};
    for (size_t i = 0; i < (info->is_falling ? 1 : COUNT_OF(steps)); i++) {
        // A step that wraps around ends in the margin, where nothing is dug.
        int next = index + steps[i];
        if (next < 0 || next >= dig->volume || !is_dug(dig->states[next])) {
            continue;
        }
        dig->states[next] = REFILLED;
        if (info_at(dig, next)->liquid) {
            queue[count++] = next;
        } else if (info->is_falling || !would_spill(dig, next)) {
            dig->blocks[next] = info->is_falling ? dig->blocks[index] : info->liquid;
            queue[count++] = next;
        }
    }
    return count;
}

static bool flood(struct excavation *dig) {
    int32_t *queue = ARENA_TAKE(dig->work.scratch, int32_t, dig->dug_count);
    if (!queue || !read_blocks(dig) || !mark_neighbours(dig)) {
        return false;
    }
    spare_what_is_not_ground(dig);
    int count = 0;
    for (int i = 0; i < dig->volume; i++) {
        if ((dig->states[i] == UNTOUCHED || dig->states[i] == NEIGHBOURS) &&
            info_at(dig, i)->liquid) {
            count = flood_from(dig, i, queue, count);
        }
    }
    for (int next = 0; next < count; next++) {
        count = flood_from(dig, queue[next], queue, count);
    }
    assert(count <= dig->dug_count);
    return true;
}

// ---- The whole.

static const uint16_t *cells_of_layer(void *context, int layer) {
    const struct excavation *dig = context;
    uint16_t *cell = dig->layer;
    for (int z = 1; z < dig->box.depth - 1; z++) {
        for (int x = 1; x < dig->width - 1; x++) {
            int i = (layer + 1) * dig->area + z * dig->width + x;
            *cell++ = dig->states[i] == REFILLED ? dig->blocks[i] | CELL_FILLED
                      : dig->states[i] == ROOM   ? AIR | CELL_FILLED
                                                 : 0;
        }
    }
    return dig->layer;
}

static bool carves(const struct structure *structure) {
    bool has_air = structure->placement.swap_from && !structure->placement.swap_to;
    for (int i = 0; i < structure->model->block_count; i++) {
        has_air |= structure->model->blocks[i] == AIR;
    }
    return has_air;
}

const struct shape *excavation_build(struct stage_work work, const struct structure *structure,
                                     struct arena *storage) {
    trn_box own = structure->box;
    struct excavation dig = {.work = work, .structure = structure};
    dig.box = footprint_widened(own, 1);
    dig.width = (int)dig.box.width;
    dig.area = dig.width * (int)dig.box.depth;
    dig.columns = ARENA_TAKE(work.scratch, struct excavated_column, dig.area);
    int highest = INT32_MIN;
    if (!dig.columns || !measure_columns(&dig, &highest)) {
        return NULL;
    }
    // A sunk lowest layer has no floor under it, so it holds no room.
    int layers = (int)min_int64(highest - own.y, own.height);
    if (layers <= (structure->kind->sink && !carves(structure))) {
        return &nothing;
    }
    dig.box.y = own.y - 1;
    dig.box.height = layers + 2;
    dig.volume = dig.area * (layers + 2);
    int model_layers = min_int(layers + CEILING_REACH, (int)own.height);
    if (!structure_spend(work, structure->kind, (int64_t)WORK_OF_CELL * dig.area * model_layers)) {
        return NULL;
    }
    dig.states = ARENA_NEW(work.scratch, uint8_t, dig.area * (model_layers + 2));
    dig.layer = ARENA_TAKE(work.scratch, uint16_t, dig.area);
    if (!dig.states || !dig.layer) {
        return NULL;
    }
    mark_model(&dig, model_layers);
    for (int layer = model_layers - 1; layer >= 0; layer--) {
        mark_rooms(&dig, layer);
    }
    if (!dig.dug_count) {
        return &nothing;
    }
    // Caves may hold lakes and pools.
    if ((dig.is_wet || work.generator->recipe->underground) && !flood(&dig)) {
        return NULL;
    }
    struct shape_source source = {(int)own.width, layers, (int)own.depth, 0, 0,
                                  cells_of_layer, &dig};
    return shape_build(source, storage);
}
