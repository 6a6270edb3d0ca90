// Samples of what a frozen recipe generates. recipes/NAME.hashes holds one a line:
//
//   KIND X,Y,Z,WIDTH,HEIGHT,DEPTH DIGEST SUBJECT
//
// A recipe's seed is its own name, as text.
#ifndef TERRANE_TESTS_FROZEN_SAMPLES_H
#define TERRANE_TESTS_FROZEN_SAMPLES_H

#include "support/worlds.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>

#define FROZEN_RECIPES SOURCE_FOLDER "/tests/frozen/recipes/"
#define FAR_AWAY INT64_C(1000000000000)

struct sample {
    char kind[16];
    trn_box box; // zero where the kind has no place
    uint64_t digest;
    char subject[128]; // a field, a file, or what the box was chosen to hold
};

static inline bool sample_read(FILE *file, struct sample *sample) {
    char line[256];
    if (!fgets(line, sizeof line, file)) {
        return false;
    }
    trn_box *box = &sample->box;
    int64_t *parts[] = {&box->x, &box->y, &box->z, &box->width, &box->height, &box->depth};
    char *at = line + strcspn(line, " ");
    snprintf(sample->kind, sizeof sample->kind, "%.*s", (int)(at - line), line);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        *parts[i] = strtoll(at + 1, &at, 10);
    }
    sample->digest = strtoull(at, &at, 16);
    expect(*at == ' ', "this is no sample: %s", line);
    snprintf(sample->subject, sizeof sample->subject, "%.*s", (int)strcspn(at + 1, "\n"), at + 1);
    return true;
}

static inline void sample_write(FILE *file, const struct sample *sample) {
    trn_box box = sample->box;
    fprintf(file,
            "%s %" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 " %016" PRIx64
            " %s\n",
            sample->kind, box.x, box.y, box.z, box.width, box.height, box.depth, sample->digest,
            sample->subject);
}

static inline trn_world *frozen_world(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s%s.yaml", FROZEN_RECIPES, name);
    trn_world_options options = {sizeof options, trn_seed_from_text(name), .recipe_path = path};
    trn_error error;
    trn_world *world = trn_world_create(&options, &error);
    expect(world, "%s", error.message);
    return world;
}

// FNV-1a, of the test's own, so that no change to the library can move it.
static inline void digest_step(uint64_t *digest, uint64_t value) {
    *digest = (*digest ^ value) * UINT64_C(0x100000001b3);
}

static inline void digest_add(uint64_t *digest, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest_step(digest, ((const uint8_t *)bytes)[i]);
    }
}

static inline void digest_add_numbers(uint64_t *digest, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i] + 0.0; // the sign of a zero is not promised
        digest_add(digest, &number, sizeof number);
    }
}

#define DIGEST_ADD(digest, ...)                                                                    \
    digest_add_numbers(digest, (double[]){__VA_ARGS__},                                            \
                       sizeof((double[]){__VA_ARGS__}) / sizeof(double))

// Colours and the forest from afar are estimates for drawing, which a release may improve.
static inline void digest_columns(uint64_t *digest, trn_world *world, trn_box box) {
    trn_grid grid = {box.x, 0, box.z, (int32_t)box.width, 1, (int32_t)box.depth, 1};
    trn_column *columns = test_columns(world, grid);
    for (const trn_column *column = columns; column < columns + box.width * box.depth; column++) {
        DIGEST_ADD(digest, column->y, column->height, column->slope, column->ground, column->biome,
                   column->temperature, column->moisture, column->has_water, column->water_level,
                   column->water_depth, column->flow_x, column->flow_z, column->discharge);
    }
    free(columns);
}

// Around the origin, on its negative side, and far away.
static inline void digest_field(uint64_t *digest, trn_world *world, const char *name) {
    enum { SIDE = 12, LAYERS = 3 };
    const trn_grid grids[] = {{-38, -9, -38, SIDE, LAYERS, SIDE, 7},
                              {-2053, -70, -1030, SIDE, LAYERS, SIDE, 1},
                              {FAR_AWAY - 5, 200, -FAR_AWAY - 5, SIDE, LAYERS, SIDE, 1}};
    for (size_t i = 0; i < sizeof grids / sizeof *grids; i++) {
        float values[SIDE * LAYERS * SIDE];
        trn_error error;
        expect(trn_world_field(world, name, &grids[i], values, &error), "%s", error.message);
        for (size_t j = 0; j < sizeof values / sizeof *values; j++) {
            DIGEST_ADD(digest, values[j]);
        }
    }
}

static inline bool digest_reach(void *digest, const trn_reach *reach) {
    digest_add(digest, &reach->id, sizeof reach->id);
    digest_add(digest, &reach->next, sizeof reach->next);
    DIGEST_ADD(digest, reach->ends, reach->discharge, reach->width);
    for (size_t i = 0; i < reach->point_count; i++) {
        DIGEST_ADD(digest, reach->points[i].x, reach->points[i].y, reach->points[i].z);
    }
    return true;
}

// The ids of blocks and biomes, the seed that is used, and the spawn.
static inline void digest_world(uint64_t *digest, trn_world *world) {
    const trn_world_info *info = trn_world_describe(world);
    for (size_t i = 0; i < info->block_count; i++) {
        const trn_block_info *block = trn_world_block_info(world, (trn_block)i);
        if (block->level > 0) {
            continue; // nothing generates these, and a world file knows them by name
        }
        digest_add(digest, block->name, strlen(block->name) + 1);
        DIGEST_ADD(digest, block->block_class, block->is_falling, block->liquid);
    }
    for (uint32_t i = 0; i < info->biome_count; i++) {
        const char *name = trn_world_biome_info(world, i)->name;
        digest_add(digest, name, strlen(name) + 1);
    }
    digest_add(digest, &info->used_seed, sizeof info->used_seed);
    trn_position spawn;
    trn_error error;
    expect(trn_world_spawn(world, &spawn, &error), "%s", error.message);
    digest_add(digest, &spawn, sizeof spawn);
}

static inline void digest_file(uint64_t *digest, const trn_world *world, const char *name) {
    const trn_world_info *info = trn_world_describe(world);
    for (size_t i = 0; i < info->file_count; i++) {
        if (strcmp(info->files[i].name, name) == 0) {
            digest_add(digest, info->files[i].bytes, info->files[i].byte_count);
        }
    }
}

// Sets `has_block[id]` for each block in the box.
static inline void digest_blocks(uint64_t *digest, trn_world *world, trn_box box, bool *has_block) {
    trn_block *blocks = test_read(world, box);
    size_t count = (size_t)(box.width * box.height * box.depth);
    for (size_t i = 0; i < count; i++) {
        digest_step(digest, blocks[i]);
        has_block[blocks[i]] = true;
    }
    free(blocks);
}

static inline uint64_t sample_digest(trn_world *world, const struct sample *sample,
                                     bool *has_block) {
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    trn_error error;
    if (strcmp(sample->kind, "blocks") == 0) {
        digest_blocks(&digest, world, sample->box, has_block);
    } else if (strcmp(sample->kind, "columns") == 0) {
        digest_columns(&digest, world, sample->box);
    } else if (strcmp(sample->kind, "rivers") == 0) {
        expect(trn_world_rivers(world, &sample->box, digest_reach, &digest, &error), "%s",
               error.message);
    } else if (strcmp(sample->kind, "field") == 0) {
        digest_field(&digest, world, sample->subject);
    } else if (strcmp(sample->kind, "file") == 0) {
        digest_file(&digest, world, sample->subject);
    } else {
        expect(strcmp(sample->kind, "world") == 0, "no sample is of the kind %s", sample->kind);
        digest_world(&digest, world);
    }
    return digest;
}

// Gives the name of the next recipe in the folder FROZEN_RECIPES, without its extension.
static inline bool next_frozen_recipe(DIR *folder, char name[256]) {
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *dot = strrchr(entry->d_name, '.');
        if (dot && strcmp(dot, ".yaml") == 0) {
            snprintf(name, 256, "%.*s", (int)(dot - entry->d_name), entry->d_name);
            return true;
        }
    }
    return false;
}

#endif
