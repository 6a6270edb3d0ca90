// Luanti's map.sqlite, with map blocks of version 29.
//
// Luanti generates the world in cubes of 80 nodes, and relights the whole of any cube that lacks a
// block, caves and all. So every cube that the box touches is written whole, with air around it.
#include "io/export/bytes.h"
#include "io/export/luanti.h"

#include <assert.h>
#include <sqlite3.h>
#include <terrane/light.h>
#include <zstd.h>

enum {
    MAP_BLOCK_VERSION = 29,
    MAP_BLOCK_SIZE = 16,
    MAP_BLOCK_VOLUME = MAP_BLOCK_SIZE * MAP_BLOCK_SIZE * MAP_BLOCK_SIZE,
    CUBE_SIZE = 80,
    CUBE_OFFSET = -32,
    BRICK_SIZE = 2 * CUBE_SIZE, // a brick is what is read and lit at once: whole cubes and chunks
    BRICK_AREA = BRICK_SIZE * BRICK_SIZE,
    BRICK_VOLUME = BRICK_AREA * BRICK_SIZE,
    IS_UNDERGROUND = 1,
    DAY_DIFFERS_FROM_NIGHT = 2,
    LIGHTING_COMPLETE = 0xffff, // across every face, by night and by day
    COMPRESSION_LEVEL = 2,
    NEVER_DECAYS = 1,     // the param2 of leaves that a player has placed, in Minetest Game
    LEVELS_PER_NODE = 16, // a rooted node's param2 is its plant's height in these
};

// What turning a block into a node needs to know of it.
struct block_role {
    trn_block node;
    trn_block liquid_around; // for a water plant; otherwise air
    uint8_t param2;
    bool is_solid;
};

// The water plant that a column holds just above the layer in hand.
struct stem {
    trn_block plant;
    int height; // 0 if there is none
};

struct luanti_map {
    struct export *export;
    struct luanti_world *world;
    sqlite3 *database;
    sqlite3_stmt *insert;
    ZSTD_CCtx *compressor;

    struct block_role *roles; // by block

    trn_box nodes;   // the brick in hand, in Luanti's coordinates
    trn_block *read; // its blocks within the box, as the world gave them
    trn_light *read_light;
    trn_block *blocks; // its node ids, in Luanti's direction of z
    uint8_t *param2;
    struct stem *stems; // [z][x]
    uint8_t *light;     // the day's in the low four bits, and the night's in the high
    uint16_t *id_of;    // by node id: its id in the map block in hand, plus one
    uint8_t *plain, *packed;
    size_t buffer_bytes;
};

static bool succeeded(const struct luanti_map *map, int status) {
    return status == SQLITE_OK || status == SQLITE_DONE ||
           error_set(map->export->error,
                     status == SQLITE_NOMEM ? TRN_OUT_OF_MEMORY : TRN_FILE_ERROR,
                     "%s: cannot write: %s", map->export->options.path, sqlite3_errstr(status));
}

// Turns a box of blocks into nodes. With the opposite shift in x and y it turns them back.
static trn_box flipped(trn_box box, int64_t shift_x, int64_t shift_y, int64_t shift_z) {
    box.x += shift_x;
    box.y += shift_y;
    box.z = -(box.z + box.depth + shift_z);
    return box;
}

// Turns `ground` into the node that also draws the plant.
static bool root_plant(struct luanti_map *map, trn_block *ground, trn_block plant) {
    struct luanti_world *world = map->world;
    int i = 0;
    while (i < world->rooted_count &&
           (world->rooted[i].ground != *ground || world->rooted[i].plant != plant)) {
        i++;
    }
    if (i == ROOTED_LIMIT) {
        return error_set(map->export->error, TRN_BEYOND_LIMIT,
                         "the limit for a Luanti world is %d pairs of a water plant and its ground",
                         ROOTED_LIMIT);
    }
    world->rooted[i] = (struct rooted_node){*ground, plant};
    world->rooted_count += i == world->rooted_count;
    *ground = (trn_block)(world->block_count + i);
    return true;
}

// Gives each node its param2, and moves water plants into the ground under them. It works from the
// top down, so that a plant's height is known when its ground is reached.
static bool blocks_to_nodes(struct luanti_map *map) {
    int64_t area = map->nodes.width * map->nodes.depth;
    const struct block_role *roles = map->roles;
    struct stem *stems = map->stems;
    for (int64_t y = map->nodes.height - 1; y >= 0; y--) {
        trn_block *blocks = map->blocks + y * area;
        uint8_t *param2 = map->param2 + y * area;
        for (int64_t i = 0; i < area; i++) {
            struct block_role role = roles[blocks[i]];
            param2[i] = role.param2;
            blocks[i] = role.node;
            if (role.liquid_around) {
                stems[i] = (struct stem){blocks[i], stems[i].height + 1};
                blocks[i] = role.liquid_around;
            } else if (stems[i].height > 0) {
                if (role.is_solid) {
                    param2[i] = (uint8_t)min_int(stems[i].height * LEVELS_PER_NODE, UINT8_MAX);
                    if (!root_plant(map, &blocks[i], stems[i].plant)) {
                        return false;
                    }
                }
                stems[i].height = 0;
            }
        }
    }
    return true;
}

// Luanti keeps 15 for the sun, so its lamps are a level dimmer than ours.
static uint8_t node_light(trn_light light) {
    int lamps = max_int(light.block - 1, 0);
    return (uint8_t)(max_int(light.sky, lamps) | lamps << 4);
}

// There is only air beyond the box, and the light is worked out accordingly.
static bool read_light(struct luanti_map *map, trn_box whole) {
    trn_light_options options = {sizeof options, .clip = &map->export->options.box};
    trn_box part = box_overlap(whole, (trn_box){-TRN_HORIZONTAL_LIMIT, -TRN_VERTICAL_LIMIT,
                                                -TRN_HORIZONTAL_LIMIT, 2 * TRN_HORIZONTAL_LIMIT,
                                                2 * TRN_VERTICAL_LIMIT, 2 * TRN_HORIZONTAL_LIMIT});
    if (!trn_world_read_light(map->export->world, &part, map->read_light, &options,
                              map->export->error)) {
        return false;
    }
    memset(map->light, TRN_FULL_LIGHT, (size_t)box_volume(whole));
    const trn_light *light = map->read_light;
    for (int64_t y = part.y - whole.y; y < part.y - whole.y + part.height; y++) {
        for (int64_t z = part.z - whole.z; z < part.z - whole.z + part.depth; z++) {
            uint8_t *row =
                map->light + ((y + 1) * whole.depth - 1 - z) * whole.width + part.x - whole.x;
            for (int64_t x = 0; x < part.width; x++) {
                row[x] = node_light(*light++);
            }
        }
    }
    return true;
}

static bool read_brick(struct luanti_map *map) {
    trn_box nodes = map->nodes;
    assert(box_volume(nodes) <= BRICK_VOLUME);
    trn_position shift = map->world->shift;
    trn_box whole = flipped(nodes, -shift.x, -shift.y, shift.z);
    trn_box part = box_overlap(whole, map->export->options.box);
    if (!trn_world_read(map->export->world, &part, map->read, map->export->error)) {
        return false;
    }
    memset(map->blocks, 0, (size_t)box_volume(nodes) * sizeof *map->blocks);
    for (int64_t y = 0; y < part.height; y++) {
        for (int64_t z = 0; z < part.depth; z++) {
            int64_t row =
                (part.y - whole.y + y) * nodes.depth + nodes.depth - 1 - (part.z - whole.z + z);
            memcpy(map->blocks + row * nodes.width + part.x - whole.x,
                   map->read + (y * part.depth + z) * part.width, part.width * sizeof *map->read);
        }
    }
    return blocks_to_nodes(map) && read_light(map, whole);
}

// One map block's nodes, in its own order.
struct map_block {
    uint8_t ids[2 * MAP_BLOCK_VOLUME], light[MAP_BLOCK_VOLUME], param2[MAP_BLOCK_VOLUME];
    trn_block palette[MAP_BLOCK_VOLUME];
    int palette_count;
    unsigned flags;
};

static unsigned id_within(struct luanti_map *map, trn_block node, struct map_block *result) {
    if (!map->id_of[node]) {
        result->palette[result->palette_count++] = node;
        map->id_of[node] = (uint16_t)result->palette_count;
    }
    return map->id_of[node] - 1U;
}

static void gather(struct luanti_map *map, trn_position corner, struct map_block *result) {
    result->palette_count = 0;
    unsigned id = 0, last = UINT_MAX;
    for (int row = 0; row < MAP_BLOCK_SIZE * MAP_BLOCK_SIZE; row++) {
        int64_t y = corner.y + row % MAP_BLOCK_SIZE, z = corner.z + row / MAP_BLOCK_SIZE;
        int64_t place = (y * map->nodes.depth + z) * map->nodes.width + corner.x;
        const trn_block *blocks = map->blocks + place;
        for (int x = 0; x < MAP_BLOCK_SIZE; x++) {
            id = blocks[x] == last ? id : id_within(map, blocks[x], result);
            last = blocks[x];
            put_big_16(&result->ids[2 * (row * MAP_BLOCK_SIZE + x)], id);
        }
        memcpy(&result->light[row * MAP_BLOCK_SIZE], map->light + place, MAP_BLOCK_SIZE);
        memcpy(&result->param2[row * MAP_BLOCK_SIZE], map->param2 + place, MAP_BLOCK_SIZE);
    }
    uint8_t differences = 0;
    for (int i = 0; i < MAP_BLOCK_VOLUME; i++) {
        differences |= (uint8_t)((result->light[i] & TRN_FULL_LIGHT) ^ result->light[i] >> 4);
    }
    result->flags = differences ? DAY_DIFFERS_FROM_NIGHT : IS_UNDERGROUND;
    for (int i = 0; i < result->palette_count; i++) {
        map->id_of[result->palette[i]] = 0;
    }
}

static size_t serialize(struct luanti_map *map, trn_position corner) {
    struct map_block block;
    gather(map, corner, &block);
    uint8_t *at = put_big_16(put_8(map->plain, block.flags), LIGHTING_COMPLETE);
    at = put_big_32(at, UINT32_MAX); // no timestamp
    at = put_big_16(put_8(at, 0), (unsigned)block.palette_count);
    for (int i = 0; i < block.palette_count; i++) {
        char name[NODE_NAME_BYTES];
        luanti_node_name(map->world, block.palette[i], name);
        at = put_bytes(put_big_16(put_big_16(at, i), (unsigned)strlen(name)), name, strlen(name));
    }
    at = put_8(put_8(at, 2), 2); // bytes in a node's id, and in its parameters
    at = put_bytes(put_bytes(at, block.ids, sizeof block.ids), block.light, sizeof block.light);
    at = put_bytes(at, block.param2, sizeof block.param2);
    static const uint8_t no_metadata_objects_or_timers[] = {0, 0, 0, 0, 10, 0, 0};
    at = put_bytes(at, no_metadata_objects_or_timers, sizeof no_metadata_objects_or_timers);
    assert((size_t)(at - map->plain) <= map->buffer_bytes);
    return (size_t)(at - map->plain);
}

// `corner` is within the brick.
static bool write_map_block(struct luanti_map *map, trn_position corner) {
    map->packed[0] = MAP_BLOCK_VERSION;
    size_t bytes = ZSTD_compressCCtx(map->compressor, map->packed + 1, map->buffer_bytes - 1,
                                     map->plain, serialize(map, corner), COMPRESSION_LEVEL);
    if (ZSTD_isError(bytes)) {
        return error_out_of_memory(map->export->error);
    }
    int64_t key = ((map->nodes.z + corner.z) * (1 << 24) + (map->nodes.y + corner.y) * (1 << 12) +
                   map->nodes.x + corner.x) /
                  MAP_BLOCK_SIZE;
    sqlite3_reset(map->insert);
    sqlite3_bind_int64(map->insert, 1, key);
    sqlite3_bind_blob(map->insert, 2, map->packed, (int)bytes + 1, SQLITE_STATIC);
    return succeeded(map, sqlite3_step(map->insert));
}

static bool write_brick(struct luanti_map *map) {
    bool written = read_brick(map);
    trn_position at;
    for (at.z = 0; at.z < map->nodes.depth; at.z += MAP_BLOCK_SIZE) {
        for (at.y = 0; at.y < map->nodes.height; at.y += MAP_BLOCK_SIZE) {
            for (at.x = 0; written && at.x < map->nodes.width; at.x += MAP_BLOCK_SIZE) {
                written = write_map_block(map, at);
            }
        }
    }
    return written;
}

static void grow_to_cubes(int64_t *start, int64_t *length, int64_t size) {
    int64_t end = *start + *length;
    *start -= floor_modulo(*start - CUBE_OFFSET, size);
    *length = end + floor_modulo(CUBE_OFFSET - end, size) - *start;
}

static trn_box grown(trn_box box, int64_t size) {
    grow_to_cubes(&box.x, &box.width, size);
    grow_to_cubes(&box.y, &box.height, size);
    grow_to_cubes(&box.z, &box.depth, size);
    return box;
}

// Each stack of bricks is written from the top down, as water plants are measured.
static bool write_bricks(struct luanti_map *map) {
    trn_position shift = map->world->shift;
    trn_box nodes = flipped(map->export->options.box, shift.x, shift.y, shift.z);
    trn_box cubes = grown(nodes, CUBE_SIZE), bricks = grown(nodes, BRICK_SIZE);
    double done = 0;
    for (int64_t z = bricks.z; z < bricks.z + bricks.depth; z += BRICK_SIZE) {
        for (int64_t x = bricks.x; x < bricks.x + bricks.width; x += BRICK_SIZE) {
            memset(map->stems, 0, sizeof *map->stems * BRICK_AREA);
            for (int64_t y = bricks.y + bricks.height - BRICK_SIZE; y >= bricks.y;
                 y -= BRICK_SIZE) {
                map->nodes =
                    box_overlap(cubes, (trn_box){x, y, z, BRICK_SIZE, BRICK_SIZE, BRICK_SIZE});
                done += box_volume(map->nodes);
                if (!write_brick(map) || !export_report(map->export, done / box_volume(cubes))) {
                    return false;
                }
            }
        }
    }
    return true;
}

// A flowing liquid's counts up to 7 for the fullest, and has 8 added where it falls.
static uint8_t param2_of(const trn_block_info *block, struct block_node node) {
    if (block->level > 0) {
        return block->level == TRN_LEVEL_FALLING ? 15 : (uint8_t)(8 - block->level);
    }
    return block->block_class == TRN_CLASS_CLEAR && !block->states ? NEVER_DECAYS : node.param2;
}

static bool take_memory(struct luanti_map *map) {
    struct export *export = map->export;
    int block_count = map->world->block_count, node_count = block_count + ROOTED_LIMIT;
    const struct block_node *nodes = map->world->nodes = luanti_find_nodes(export);
    map->roles = nodes ? EXPORT_NEW(export, struct block_role, block_count) : NULL;
    for (int i = 0; map->roles && i < block_count; i++) {
        const trn_block_info *block = trn_world_block_info(export->world, (trn_block)i);
        map->roles[i] = (struct block_role){
            .node = nodes[i].node,
            .liquid_around = block->block_class == TRN_CLASS_PLANT ? block->liquid : 0,
            .param2 = param2_of(block, nodes[i]),
            .is_solid = block->block_class == TRN_CLASS_SOLID && block->is_cube};
    }
    map->param2 = EXPORT_NEW(export, uint8_t, BRICK_VOLUME);
    map->stems = EXPORT_NEW(export, struct stem, BRICK_AREA);
    map->blocks = EXPORT_NEW(export, trn_block, BRICK_VOLUME);
    map->read = EXPORT_NEW(export, trn_block, BRICK_VOLUME);
    map->read_light = EXPORT_NEW(export, trn_light, BRICK_VOLUME);
    map->light = EXPORT_NEW(export, uint8_t, BRICK_VOLUME);
    map->id_of = EXPORT_NEW(export, uint16_t, node_count);
    map->buffer_bytes = ZSTD_compressBound((size_t)MAP_BLOCK_VOLUME * (5 + 4 + NODE_NAME_BYTES));
    map->plain = EXPORT_NEW(export, uint8_t, map->buffer_bytes);
    map->packed = EXPORT_NEW(export, uint8_t, map->buffer_bytes);
    map->compressor = ZSTD_createCCtx();
    return (map->roles && map->param2 && map->stems && map->blocks && map->read &&
            map->read_light && map->light && map->id_of && map->plain && map->packed &&
            map->compressor) ||
           error_out_of_memory(export->error);
}

bool luanti_write_map(struct luanti_world *world, const char *path) {
    // The folder is not in its place until it is complete, so the database needs no journal.
    static const char begin[] = "PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON; BEGIN;"
                                "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB)";
    struct luanti_map map = {.export = world->export, .world = world};
    bool written =
        take_memory(&map) && succeeded(&map, sqlite3_open(path, &map.database)) &&
        succeeded(&map, sqlite3_exec(map.database, begin, NULL, NULL, NULL)) &&
        succeeded(&map, sqlite3_prepare_v2(map.database, "INSERT INTO blocks VALUES (?, ?)", -1,
                                           &map.insert, NULL)) &&
        write_bricks(&map) &&
        succeeded(&map, sqlite3_exec(map.database, "COMMIT", NULL, NULL, NULL));
    sqlite3_finalize(map.insert);
    sqlite3_close(map.database);
    ZSTD_freeCCtx(map.compressor);
    return written;
}
