// Chooses the samples of a frozen recipe, and prints them with their digests. A recipe
// that has a record keeps its samples, so that only the digests that a fix has changed differ.
// Usage: frozen_survey NAME   (scripts/freeze runs it)
#include "frozen/samples.h"

enum {
    SIDE = 48,
    BELOW = 40,
    ABOVE = 48,
    RADIUS = 6000,
    SCAN_SIDE = 640,
    SCAN_DEPTH = 460,
    EXPANSE = 256
};

struct survey {
    trn_world *world;
    trn_search search; // from the spawn
    bool has_block[UINT16_MAX + 1];
};

static void take(struct survey *survey, const char *kind, trn_box box, const char *subject) {
    struct sample sample = {.box = box};
    snprintf(sample.kind, sizeof sample.kind, "%s", kind);
    snprintf(sample.subject, sizeof sample.subject, "%s", subject);
    sample.digest = sample_digest(survey->world, &sample, survey->has_block);
    sample_write(stdout, &sample);
}

static trn_box box_around(trn_position place) {
    return (trn_box){
        place.x - SIDE / 2, place.y - BELOW, place.z - SIDE / 2, SIDE, BELOW + ABOVE, SIDE};
}

// The ground around a column, and with `depth` the rock so far under it too.
static void take_site(struct survey *survey, int64_t x, int64_t z, int depth, const char *subject) {
    trn_box box = box_around((trn_position){x, test_column(survey->world, x, z).y, z});
    box.y -= depth;
    box.height += depth;
    take(survey, "blocks", box, subject);
    take(survey, "columns", box, subject);
}

static void take_definitions(struct survey *survey) {
    const trn_world_info *info = trn_world_describe(survey->world);
    take(survey, "world", (trn_box){0}, "ids, seed and spawn");
    for (size_t i = 0; i < info->file_count; i++) {
        take(survey, "file", (trn_box){0}, info->files[i].name);
    }
    for (size_t i = 0; i < info->field_count; i++) {
        take(survey, "field", (trn_box){0}, info->field_names[i]);
    }
}

static void take_biomes_and_structures(struct survey *survey) {
    char subject[128];
    const trn_biome_info *biome;
    for (uint32_t i = 0; (biome = trn_world_biome_info(survey->world, i)); i++) {
        trn_search search = survey->search;
        search.margin = SIDE / 4;
        trn_position place;
        if (trn_world_nearest_biome(survey->world, biome->name, &search, &place, NULL)) {
            snprintf(subject, sizeof subject, "the biome %s", biome->name);
            take_site(survey, place.x, place.z, 0, subject);
        }
    }
    const char *name;
    for (size_t i = 0; (name = trn_world_structure_name(survey->world, i)); i++) {
        trn_box box;
        if (trn_world_nearest_structure(survey->world, name, &survey->search, &box, NULL)) {
            snprintf(subject, sizeof subject, "the structure %s", name);
            take(survey, "blocks",
                 (trn_box){box.x - 4, box.y - 8, box.z - 4, box.width + 8, box.height + 12,
                           box.depth + 8},
                 subject);
        }
    }
}

// The end of the greatest reach that ends in each way.
struct mouths {
    float discharge[TRN_END_DRY + 1];
    trn_vector place[TRN_END_DRY + 1];
};

static bool note_mouth(void *context, const trn_reach *reach) {
    struct mouths *mouths = context;
    if (reach->discharge > mouths->discharge[reach->ends]) {
        mouths->discharge[reach->ends] = reach->discharge;
        mouths->place[reach->ends] = reach->points[reach->point_count - 1];
    }
    return true;
}

static void take_rivers(struct survey *survey) {
    static const char *const subjects[] = {"a confluence", "a river that enters a lake",
                                           "a river that enters the sea", "a river that dries up"};
    trn_box box = {
        survey->search.x - RADIUS / 2, 0, survey->search.z - RADIUS / 2, RADIUS, 1, RADIUS};
    struct mouths mouths = {0};
    trn_error error;
    expect(trn_world_rivers(survey->world, &box, note_mouth, &mouths, &error), "%s", error.message);
    for (int end = 0; end <= TRN_END_DRY; end++) {
        if (mouths.discharge[end] > 0) {
            int64_t x = (int64_t)mouths.place[end].x, z = (int64_t)mouths.place[end].z;
            take_site(survey, x, z, 0, subjects[end]);
            take(survey, "rivers", (trn_box){x - 200, 0, z - 200, 400, 1, 400}, subjects[end]);
        }
    }
}

// A rule such as a structure's `chance` or a worm's `rooms` shows only where there are many tries.
static void take_expanse(struct survey *survey, const char *structure) {
    trn_box box;
    if (trn_world_nearest_structure(survey->world, structure, &survey->search, &box, NULL)) {
        take(survey, "blocks",
             (trn_box){box.x - EXPANSE / 2, -EXPANSE, box.z - EXPANSE / 2, EXPANSE,
                       EXPANSE + box.y + 2 * ABOVE, EXPANSE},
             "many tries at everything");
    }
}

// Goes through the land around the spawn, for the blocks that no box has held yet.
static void take_other_blocks(struct survey *survey) {
    for (int i = 0; i < (SCAN_SIDE / SIDE) * (SCAN_SIDE / SIDE); i++) {
        int64_t x = survey->search.x - SCAN_SIDE / 2 + (int64_t)(i % (SCAN_SIDE / SIDE)) * SIDE;
        int64_t z = survey->search.z - SCAN_SIDE / 2 + (int64_t)(i / (SCAN_SIDE / SIDE)) * SIDE;
        int top = test_column(survey->world, x, z).y + 3 * ABOVE;
        trn_box box = {x, -SCAN_DEPTH, z, SIDE, top + SCAN_DEPTH, SIDE};
        trn_block *blocks = test_read(survey->world, box);
        for (int64_t j = 0; j < SIDE * box.height * SIDE; j++) {
            if (!survey->has_block[blocks[j]]) {
                char subject[128];
                snprintf(subject, sizeof subject, "the block %s",
                         trn_world_block_info(survey->world, blocks[j])->name);
                trn_position place = {x + j % SIDE, box.y + j / SIDE / SIDE, z + j / SIDE % SIDE};
                take(survey, "blocks", box_around(place), subject);
            }
        }
        free(blocks);
    }
}

static bool retake_recorded(struct survey *survey, const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s%s.hashes", FROZEN_RECIPES, name);
    FILE *file = fopen(path, "r");
    if (!file) {
        return false;
    }
    for (struct sample sample; sample_read(file, &sample);) {
        take(survey, sample.kind, sample.box, sample.subject);
    }
    fclose(file);
    return true;
}

int main(int count, char **arguments) {
    expect(count == 2, "usage: frozen_survey NAME");
    static struct survey survey;
    survey.world = frozen_world(arguments[1]);
    if (retake_recorded(&survey, arguments[1])) {
        trn_world_destroy(survey.world);
        return 0;
    }
    trn_position spawn;
    trn_error error;
    expect(trn_world_spawn(survey.world, &spawn, &error), "%s", error.message);
    survey.search = (trn_search){sizeof(trn_search), spawn.x, spawn.z, .radius = RADIUS};

    take_definitions(&survey);
    take_site(&survey, 0, 0, SCAN_DEPTH, "the origin");
    take(&survey, "columns", (trn_box){-150, 0, -150, 300, 1, 300}, "the land around it");
    take_site(&survey, -2048, -1024, SCAN_DEPTH, "the negative side");
    take_site(&survey, FAR_AWAY, -FAR_AWAY, SCAN_DEPTH, "far away");
    take_biomes_and_structures(&survey);
    take_rivers(&survey);
    take_expanse(&survey, "mark"); // which only `stages` has
    take_other_blocks(&survey);
    trn_world_destroy(survey.world);
    return 0;
}
