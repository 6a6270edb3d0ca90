// A `facedir` is 4 times the number of the direction in which a node's top points, plus its quarter
// turns. Luanti's +z is Terrane's north, so a block that faces north has no turn.
#include "io/export/luanti_shapes.h"

#include <terrane/materials.h>
#include <terrane/shapes.h>

enum { X, Y, Z, STEPS = TRN_SHAPE_STEPS, SIDE_COUNT = 4 };
enum { TOP_TO_NORTH = 4, TOP_TO_EAST = 12, TOP_DOWN = 20, WALLMOUNTED_ON_FLOOR = 1 };

static const struct {
    const char *facing, *arm, *connection;
    uint8_t wallmounted; // for a block that faces away from its wall
} sides[SIDE_COUNT] = {{"facing=north", "north=true", "connect_back", 5},
                       {"facing=east", "east=true", "connect_right", 3},
                       {"facing=south", "south=true", "connect_front", 4},
                       {"facing=west", "west=true", "connect_left", 2}};

// The block itself if it has no such state.
static trn_block with(const trn_world *world, trn_block block, const char *changes) {
    trn_block changed;
    return trn_world_block_with(world, block, changes, &changed, NULL) ? changed : block;
}

static bool is_in_state(const trn_world *world, trn_block block, const char *state) {
    trn_block changed;
    return trn_world_block_with(world, block, state, &changed, NULL) && changed == block;
}

// The quarter turn that takes one axis to another.
static void turn_cell(int cell[3], int from, int to) {
    int old = cell[from];
    cell[from] = STEPS - 1 - cell[to];
    cell[to] = old;
}

static void apply_facedir(int cell[3], int facedir) {
    for (int i = 0; i < facedir % 4; i++) {
        turn_cell(cell, X, Z);
    }
    int top = facedir - facedir % 4;
    if (top == TOP_TO_NORTH) {
        turn_cell(cell, Z, Y);
    }
    for (int i = 0; i < (top == TOP_DOWN ? 2 : top == TOP_TO_EAST); i++) {
        turn_cell(cell, Y, X);
    }
}

// Flips the bit of each cell that a block fills.
static void flip_cells(const trn_block_info *info, int facedir, uint16_t rows[STEPS][STEPS]) {
    for (uint32_t n = 0; n < info->box_count; n++) {
        const trn_shape_box *box = &info->boxes[n];
        int low[3] = {box->low[X], box->low[Y], box->low[Z]};
        int high[3] = {box->high[X] - 1, box->high[Y] - 1, box->high[Z] - 1};
        apply_facedir(low, facedir);
        apply_facedir(high, facedir);
        unsigned run = (2u << max_int(low[X], high[X])) - (1u << min_int(low[X], high[X]));
        for (int y = min_int(low[Y], high[Y]); y <= max_int(low[Y], high[Y]); y++) {
            for (int z = min_int(low[Z], high[Z]); z <= max_int(low[Z], high[Z]); z++) {
                rows[y][z] ^= (uint16_t)run;
            }
        }
    }
}

static bool is_same_when_turned(const trn_world *world, trn_block node, int facedir,
                                trn_block block) {
    const trn_block_info *from = trn_world_block_info(world, node),
                         *to = trn_world_block_info(world, block);
    uint16_t rows[STEPS][STEPS] = {0}, none[STEPS][STEPS] = {0};
    flip_cells(from, facedir, rows);
    flip_cells(to, 0, rows);
    return memcmp(rows, none, sizeof rows) == 0 && from->glow == to->glow &&
           from->luanti_name == to->luanti_name &&
           trn_world_material(world, node) == trn_world_material(world, block);
}

static struct block_node node_of(const trn_world *world, trn_block block) {
    const trn_block_info *info = trn_world_block_info(world, block);
    if (info->joins) {
        return (struct block_node){
            with(world, block, "north=false,east=false,south=false,west=false")};
    }
    int turns = SIDE_COUNT - 1;
    while (turns > 0 && !is_in_state(world, block, sides[turns].facing)) {
        turns--;
    }
    // Each state of a torch is a node of its own, and its param2 is there for a game's torch.
    if (is_in_state(world, with(world, block, "facing=up"), "facing=up")) {
        bool is_on_floor = is_in_state(world, block, "facing=up");
        return (struct block_node){block,
                                   is_on_floor ? WALLMOUNTED_ON_FLOOR : sides[turns].wallmounted};
    }
    bool is_top = is_in_state(world, block, "half=top");
    int facedir = is_top ? TOP_DOWN + (SIDE_COUNT - turns) % SIDE_COUNT
                  : is_in_state(world, block, "axis=x") ? TOP_TO_EAST
                  : is_in_state(world, block, "axis=z") ? TOP_TO_NORTH
                                                        : turns;
    trn_block node = with(world, with(world, block, sides[0].facing), "axis=y");
    node = is_top ? with(world, node, "half=bottom") : node;
    return node != block && is_same_when_turned(world, node, facedir, block)
               ? (struct block_node){node, (uint8_t)facedir, true}
               : (struct block_node){block};
}

const struct block_node *luanti_find_nodes(struct export *export) {
    size_t count = trn_world_describe(export->world)->block_count;
    struct block_node *nodes = EXPORT_NEW(export, struct block_node, count);
    for (size_t block = 0; nodes && block < count; block++) {
        nodes[block] = node_of(export->world, (trn_block)block);
    }
    for (size_t block = 0; nodes && block < count; block++) {
        nodes[nodes[block].node].is_turned |= nodes[block].is_turned;
    }
    return nodes;
}

// In Luanti's coordinates, which run from -0.5 to 0.5.
static json_t *describe_boxes(const trn_block_info *info) {
    const double step = 1.0 / STEPS;
    json_t *boxes = json_array();
    for (uint32_t n = 0; n < info->box_count; n++) {
        const trn_shape_box *box = &info->boxes[n];
        boxes = json_with_item(
            boxes, json_pack("[ffffff]", box->low[X] * step - 0.5, box->low[Y] * step - 0.5,
                             0.5 - box->high[Z] * step, box->high[X] * step - 0.5,
                             box->high[Y] * step - 0.5, 0.5 - box->low[Z] * step));
    }
    return boxes;
}

json_t *luanti_describe_shape(json_t *entry, const trn_world *world, const struct block_node *nodes,
                              trn_block node) {
    const trn_block_info *info = trn_world_block_info(world, node);
    entry = json_with_member(entry, "facedir", json_boolean(nodes[node].is_turned));
    entry = json_with_member(entry, "collides", json_boolean(info->collides));
    bool takes_arms = info->joins || (info->is_cube && trn_world_material(world, node)->sway == 0);
    entry = json_with_member(entry, "takes_arms", json_boolean(takes_arms));
    if (!info->boxes || info->is_cube) {
        return entry;
    }
    unsigned level_faces = 1 << TRN_FACE_NEGATIVE_Y | 1 << TRN_FACE_POSITIVE_Y;
    entry =
        json_with_member(entry, "passes_sun", json_boolean(!(info->closed_faces & level_faces)));
    json_t *shape = json_pack("{ss}", "type", info->joins ? "connected" : "fixed");
    shape = json_with_member(shape, "fixed", describe_boxes(info));
    for (int side = 0; info->joins && side < SIDE_COUNT; side++) {
        const trn_block_info *armed =
            trn_world_block_info(world, with(world, node, sides[side].arm));
        shape = json_with_member(shape, sides[side].connection, describe_boxes(armed));
    }
    return json_with_member(entry, "node_box", shape);
}

// A name that a state only inherits is that of the default state's shape.
const char *luanti_name_in_game(const trn_world *world, trn_block node) {
    const trn_block_info *info = trn_world_block_info(world, node);
    bool is_inherited =
        info->luanti_name == trn_world_block_info(world, info->default_state)->luanti_name;
    return !is_inherited || is_same_when_turned(world, info->default_state, 0, node)
               ? info->luanti_name
               : NULL;
}
