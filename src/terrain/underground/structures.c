// Models that stand in caves. Each is placed wholly within one tile and is no taller than a chunk,
// so the hollows of that one stack decide whether it fits, and it is never cut.
#include "recipe/model.h"
#include "terrain/underground/regions.h"

enum { SINK_LIMIT = 2, PLACED_LIMIT = 32 };

// The share of a model that may be lost in the rock.
static const float BURIED_SHARE = 0.12f;

// The anchor counts from the interior's corner.
struct standing {
    const struct shape *shape;
    int turn, x, y, z;
};

struct tally {
    int cells, buried, unsupported;
};

static void tally_row(const struct interior *interior, const struct region *region,
                      struct tile_row row, int y, bool is_base, struct tally *tally) {
    for (uint32_t columns = row.columns; columns; columns &= columns - 1) {
        int x = __builtin_ctz(columns);
        uint32_t open = open_from(interior, x, y - 1, row.z);
        tally->cells++;
        tally->buried += !(open & 2);
        tally->unsupported +=
            is_base && (open & 1 || lake_at(interior, x, y, row.z) != AIR ||
                        is_in_pool_patch(interior, region, jitter_at(interior, x, y, row.z)));
    }
}

static bool fits(const struct interior *interior, const struct region *region,
                 struct standing model) {
    struct tally tally = {0};
    for (int layer = 0; layer < model.shape->height && !tally.unsupported; layer++) {
        for (int part = 0; part < SHAPE_PART_COUNT; part++) {
            struct strip_list strips =
                shape_layer(model.shape, (enum shape_part)part, model.turn, layer);
            for (const struct strip *strip = strips.first; strip < strips.end; strip++) {
                tally_row(interior, region, strip_in_tile(*strip, model.turn, model.x, model.z),
                          model.y + layer, layer == 0, &tally);
            }
        }
    }
    return !tally.unsupported && (float)tally.buried <= BURIED_SHARE * (float)tally.cells;
}

// Finds a floor whose rock is in the chunk that begins at `base`, and lowers the model until all of
// its lowest layer rests on rock.
static bool settle(const struct interior *interior, const struct region *region, int base,
                   struct standing *model) {
    uint32_t rock = ~open_from(interior, model->x, base, model->z);
    uint32_t floors = rock & open_from(interior, model->x, base + 1, model->z);
    for (; floors; floors &= floors - 1) {
        int floor = base + 1 + __builtin_ctz(floors);
        uint32_t needed = bits_below(model->shape->height);
        if ((open_from(interior, model->x, floor, model->z) & needed) != needed ||
            region_at(interior, jitter_at(interior, model->x, floor, model->z)) != region ||
            !is_sheltered(interior, model->x, floor, model->z)) {
            continue;
        }
        for (model->y = floor; model->y >= max_int(floor - SINK_LIMIT, base + 1); model->y--) {
            if (fits(interior, region, *model)) {
                return true;
            }
        }
    }
    return false;
}

// The boxes of the models that stand in one chunk so far.
struct placed {
    trn_box boxes[PLACED_LIMIT];
    int count;
};

static void try_structure(const struct interior *interior, const struct region *region,
                          const struct model *model, int base, struct random random,
                          struct placed *placed) {
    struct standing standing = {.shape = model->shape, .turn = model_random_turn(model, &random)};
    trn_box box = shape_box(model->shape, (struct pose){.turn = standing.turn});
    standing.x = random_below(&random, CHUNK_SIZE + 1 - (int)box.width) - (int)box.x;
    standing.z = random_below(&random, CHUNK_SIZE + 1 - (int)box.depth) - (int)box.z;
    if (placed->count == PLACED_LIMIT || !settle(interior, region, base, &standing)) {
        return;
    }
    struct pose pose = {
        {interior->site->x + standing.x, interior->y + standing.y, interior->site->z + standing.z},
        standing.turn};
    box = shape_box(model->shape, pose);
    for (int i = 0; i < placed->count; i++) {
        if (!box_is_empty(box_overlap(box, placed->boxes[i]))) {
            return;
        }
    }
    placed->boxes[placed->count++] = box;
    for (int part = 0; part < SHAPE_PART_COUNT; part++) {
        shape_stamp(model->shape, (enum shape_part)part, pose, (struct stamp_rule){0},
                    interior->chunk->position, chunk_blocks(interior->chunk));
    }
}

// Stamps the models that stand on the rock of the chunk that begins at `base`. Those on its highest
// layer are in the regions of the chunk above.
static void stamp_from(const struct interior *interior, int base) {
    const struct hollow *const *hollows = &interior->hollows[chunk_of(base) + 1];
    trn_position chunk = interior->chunk->position;
    struct placed placed;
    placed.count = 0;
    uint32_t present = hollows[0]->present_regions | hollows[1]->present_regions;
    for (; present; present &= present - 1) {
        const struct region *region = &interior->stage->recipe->regions[__builtin_ctz(present)];
        for (int i = 0; i < region->structure_count; i++) {
            const struct cave_structure *structure = &region->structures[i];
            struct random random = {
                hash_cell3(structure->salt, chunk.x, chunk.y + chunk_of(base), chunk.z)};
            for (int left = floor_to_int(structure->tries + random_unit(&random)); left; left--) {
                try_structure(interior, region, structure->model, base,
                              (struct random){random_next(&random)}, &placed);
            }
        }
    }
}

void structures_stamp(const struct interior *interior) {
    if (!interior->hollows[1]->is_empty) {
        stamp_from(interior, -CHUNK_SIZE);
        stamp_from(interior, 0);
    }
}
