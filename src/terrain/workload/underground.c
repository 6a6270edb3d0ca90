// The work of overhangs, caves and ores.
#include "recipe/underground.h"
#include "recipe/model.h"
#include "terrain/workload/ledger.h"

enum { DISTRICT_SIZE = 256 }; // as in underground/worms.c

// Sampling a volume over one chunk, in a square of that side, and marking what lies within it.
static double time_of_volume(struct ledger *ledger, struct cause cause, const struct volume *volume,
                             int side) {
    enum { TIME_OF_MARKING = 6 }; // for each column, or point of the lattice
    double time = ledger_add_program(ledger, cause, &volume->detail, 1).sample_time;
    for (int i = 0; i < volume->band_count; i++) {
        time += ledger_add_program(ledger, cause, &volume->bands[i].field, 1).sample_time + 1;
    }
    int shift = volume->step_shift;
    double points = squared((side >> shift) + 2) * ((CHUNK_SIZE >> shift) + 1);
    return points * time + volume->band_count * squared(side) * TIME_OF_MARKING;
}

static void charge_overhang(struct ledger *ledger, int index, const struct overhang *overhang) {
    enum { TIME_OF_SUPPORT = 25000 };
    struct cause cause = {"overhangs", index, "sampling this overhang"};
    int side = overhang->floats ? CHUNK_SIZE + 2 : 2 * CHUNK_SIZE;
    field_id fields[] = {overhang->where, overhang->from, overhang->to};
    double column = ledger_add_program(ledger, cause, fields, 3).sample_time;
    double chunk = time_of_volume(ledger, cause, &overhang->volume, side) + TIME_OF_SUPPORT;

    const struct field_graph *graph = ledger->recipe->graph;
    double span = field_facts(graph, overhang->to).high - field_facts(graph, overhang->from).low;
    double chunks = fmin(tiles_across(fmax(span, 0)) + 2, OVERHANG_CHUNK_LIMIT);
    double tile = 2 * column * squared((side >> overhang->volume.step_shift) + 2) + chunks * chunk;
    ledger_charge(ledger, cause, ledger->tile_count * tile);
}

static double paths_within_reach(const struct wandering *path) {
    return path->per_block * squared(2 * path->length.high + 1.5 * DISTRICT_SIZE);
}

// Of one path, with its branches.
static double segment_count(const struct wandering *path) {
    double branches = fmin(1 + path->branches * path->length.high / 2, BRANCH_LIMIT);
    return branches * path->length.high / path->segment;
}

static double bead_count(const struct wandering *path) {
    return segment_count(path) * ceilf(path->segment / 2);
}

// How often the paths within a tile's reach are walked. If they do not fit in half of the usual
// cache, that is for every tile.
static double walk_count(const struct ledger *ledger, const struct underground_recipe *recipe) {
    enum { CACHED_BEADS = 200000 };
    double beads = 0;
    for (int i = 0; i < recipe->cave_count; i++) {
        const struct wandering *path = &recipe->caves[i].wandering;
        beads += cave_wanders(&recipe->caves[i]) ? paths_within_reach(path) * bead_count(path) : 0;
    }
    return beads > CACHED_BEADS ? ledger->tile_count : 1 + ledger->tile_count / 8;
}

// Returns the time that cutting one chunk takes.
static double charge_paths(struct ledger *ledger, struct cause cause, const struct cave *cave) {
    enum { TIME_OF_SEGMENT = 150, TIME_OF_BEAD = 15, TIME_OF_CUT_COLUMN = 4 };
    const struct wandering *path = &cave->wandering;
    double starts = walk_count(ledger, ledger->recipe->underground) * paths_within_reach(path);
    double segments = segment_count(path), beads = bead_count(path);
    ledger_charge(ledger, cause, starts * (segments * TIME_OF_SEGMENT + beads * TIME_OF_BEAD));
    ledger_charge_land(ledger, cause,
                       (struct land_use){&path->where, 1, 3 * starts, 1, DISTRICT_SIZE});

    double tunnel = 2.5 * path->radius.high, room = 2.5 * path->room_radius.high;
    double rooms = segments * path->rooms * path->segment;
    double columns = beads * squared((CHUNK_SIZE + tunnel) * fmin(tunnel, CHUNK_SIZE)) +
                     rooms * squared((CHUNK_SIZE + room) * fmin(room, CHUNK_SIZE));
    return path->per_block * columns * TIME_OF_CUT_COLUMN;
}

static void charge_caves(struct ledger *ledger, const struct underground_recipe *recipe) {
    enum { TIME_OF_CAVE = 5000, TIME_OF_RAVINE = 60000, REGION_POINTS = 6 * 6 * 5, OWN_CHUNKS = 3 };
    bool may_open = false;
    for (int i = 0; i < recipe->cave_count; i++) {
        may_open |= recipe->caves[i].roof == 0;
    }
    double chunks = OWN_CHUNKS + (may_open ? ledger->tile_count * OPEN_CHUNK_LIMIT : 0);
    for (int i = 0; i < recipe->cave_count; i++) {
        const struct cave *cave = &recipe->caves[i];
        struct cause cause = {"caves", i, "cutting this cave"};
        double time = cave_wanders(cave)
                          ? charge_paths(ledger, cause, cave)
                          : time_of_volume(ledger, cause, &cave->volume, CHUNK_SIZE + 2);
        time += cave->kind == CAVE_RAVINE ? TIME_OF_RAVINE : TIME_OF_CAVE;
        // A bead lies in three chunks at most, and a lake is also cut for the chunk below.
        double layers = cave->kind == CAVE_WORM ? 3 : tiles_across(cave->y.high - cave->y.low) + 1;
        double count = fmin(chunks, layers * ledger->tile_count) * (cave->lake == AIR ? 1 : 2);
        ledger_charge(ledger, cause, count * time);
    }
    for (int i = 0; i < recipe->region_count; i++) {
        struct cause cause = {"cave_regions", i, "finding where this region lies"};
        double time = ledger_add_program(ledger, cause, &recipe->regions[i].where, 1).sample_time;
        ledger_charge(ledger, cause, chunks * REGION_POINTS * (time + 2));
    }
}

// A try may fit its model at three heights on each floor, in two chunks.
static void charge_cave_structures(struct ledger *ledger, int index, const struct region *region) {
    enum { TIME_OF_CELL = 4 };
    struct cause cause = {"cave_regions", index, "fitting this region's structures"};
    for (int i = 0; i < region->structure_count; i++) {
        trn_box box = shape_box(region->structures[i].model->shape, (struct pose){0});
        double fits = 2 * 3 * region->structures[i].tries * CHUNK_SIZE / (double)box.height;
        ledger_charge(ledger, cause,
                      fits * (double)(box.width * box.height * box.depth) * TIME_OF_CELL);
    }
}

void underground_charge(struct ledger *ledger) {
    enum { TIME_OF_ORE_BLOCK = 12 };
    const struct underground_recipe *recipe = ledger->recipe->underground;
    if (!recipe) {
        return;
    }
    for (int i = 0; i < recipe->overhang_count; i++) {
        charge_overhang(ledger, i, &recipe->overhangs[i]);
    }
    charge_caves(ledger, recipe);
    for (int i = 0; i < recipe->region_count; i++) {
        charge_cave_structures(ledger, i, &recipe->regions[i]);
    }
    for (int i = 0; i < recipe->ore_count; i++) {
        const struct ore *ore = &recipe->ores[i];
        ledger_charge(ledger, (struct cause){"ores", i, "laying this ore"},
                      ore->veins * ore->size.high * TIME_OF_ORE_BLOCK);
    }
}
