// The table of stages: the manual lists it, and the profiler follows it. With the argument `write`,
// this program puts the table into docs/architecture.md.
#include "support/worlds.h"

#include "base/platform.h"
#include "support/system.h"
#include "support/text_stream.h"
#include "terrain/stages.h"
#include "world/world.h"

#include <stdio.h>
#include <unistd.h>

#define PAGE SOURCE_FOLDER "/docs/architecture.md"
#define HEADING "| stage | gives | folder | reads, and how far | caches, and their shares |\n"

static void write_row(FILE *file, const struct stage *stage) {
    fprintf(file, "| %s | %s | `%s` |", stage->info.name, stage->info.summary, stage->folder);
    for (int i = 0; i < STAGE_INPUT_LIMIT && stage->inputs[i].stage; i++) {
        const struct stage_input *input = &stage->inputs[i];
        fprintf(file, "%s %s", i ? "," : "", input->stage);
        if (input->find_reach) {
            fputs(" (by recipe)", file);
        } else {
            fprintf(file, " (%d)", input->reach);
        }
    }
    fputs(" |", file);
    for (int i = 0; i < CACHE_SET_LIMIT && stage->caches[i].name; i++) {
        const struct cache_plan *cache = &stage->caches[i];
        fprintf(file, "%s %s", i ? "," : "", cache->name);
        if (cache->share) {
            fprintf(file, " (%d)", cache->share);
        } else {
            fputs(" (kept)", file);
        }
    }
    fputs(" |\n", file);
}

// The page as it should be, for the caller to free.
static char *updated_page(const char *page) {
    const char *start = strstr(page, HEADING), *end = start ? strstr(start, "\n\n") : NULL;
    expect(end, "the page has no table of stages");
    FILE *file = text_stream_open();
    fprintf(file, "%.*s" HEADING "|---|---|---|---|---|\n", (int)(start - page), page);
    for (int i = 0; i < stage_count; i++) {
        write_row(file, &stages[i]);
    }
    fputs(end + 1, file);
    return text_stream_close(file);
}

static const char *read_page(struct arena *arena) {
    trn_file page;
    trn_error error;
    expect(platform_read_file(arena, PAGE, 1 << 20, &page, &error), "%s", error.message);
    return page.bytes;
}

TEST(the_architecture_page_lists_the_table) {
    struct arena arena = arena_make(&memory_default, 0);
    const char *page = read_page(&arena);
    char *updated = updated_page(page);
    expect(strcmp(page, updated) == 0, "run build/tests/terrain_stages_test write");
    free(updated);
    arena_destroy(&arena);
}

TEST(the_profiler_times_every_stage_and_refuses_what_it_cannot) {
    trn_world *world = test_world(
        "fields: {height: \"fbm(perlin, 99, octaves=3)\"}\nterrane: 1\n" TEST_BLOCKS TEST_BIOME, 1);
    double seconds[STAGE_LIMIT + 1];
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        seconds[i] = -1;
    }
    trn_box box = {0, 0, 0, 64, 64, 64};
    assert_true(trn_world_profile(world, &box, (trn_progress){0}, seconds, STAGE_LIMIT, NULL));
    for (size_t i = 0; i < STAGE_LIMIT; i++) {
        assert_true(trn_stage_at(i) ? seconds[i] >= 0 : seconds[i] == 0);
    }
    assert_true(seconds[STAGE_LIMIT] == -1);

    trn_error error;
    box.width = 65 * 32;
    assert_false(trn_world_profile(world, &box, (trn_progress){0}, seconds, 1, &error));
    assert_int_equal(error.status, TRN_BEYOND_LIMIT);
    trn_field_profile field;
    assert_true(trn_world_profile_field(world, 0, &field, NULL));
    assert_int_equal(field.noises, 3);
    assert_false(trn_world_profile_field(world, 99, &field, &error));
    assert_int_equal(error.status, TRN_BAD_ARGUMENT);
    trn_world_destroy(world);
}

struct reading {
    int stage;
    int64_t tile_x;
};

static void read_columns(void *state) {
    const struct reading *reading = state;
    close(STDERR_FILENO);
    trn_world *world = test_world_with("terrane: 1\nfields: {height: 1}\n" TEST_BLOCKS TEST_BIOME,
                                       (trn_world_options){.threads = TRN_NO_THREADS});
    struct arena *scratch = jobs_enter(world->generator.jobs);
    scratch->meter->scope =
        (struct stage_scope){&world->generator.stages[reading->stage].caches, .side = CHUNK_SIZE};
    columns_of_tile(&world->generator, reading->tile_x, 0, scratch);
}

// Whether a child process dies of an assertion when a stage at tile 0, 0 reads some columns.
static bool is_caught(const char *name, int64_t tile_x) {
    struct reading reading = {0, tile_x};
    while (strcmp(stages[reading.stage].info.name, name) != 0) {
        reading.stage++;
    }
    return child_wait(child_start(read_columns, &reading, sizeof reading), &reading) ==
           CHILD_ABORTED;
}

TEST(a_stage_that_reads_beyond_its_row_fails_an_assertion) {
#ifdef NDEBUG
    skip();
#endif
    assert_false(is_caught("surface", -1));
    assert_true(is_caught("surface", -2));
    assert_false(is_caught("ground", 0));
    assert_true(is_caught("ground", 1));
    assert_true(is_caught("watersheds", 0));
}

static int rewrite_page(void) {
    struct arena arena = arena_make(&memory_default, 0);
    char *updated = updated_page(read_page(&arena));
    FILE *page = fopen(PAGE, "w");
    if (page) {
        fputs(updated, page);
    }
    free(updated);
    arena_destroy(&arena);
    return page && fclose(page) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "write") == 0) {
        return rewrite_page();
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_architecture_page_lists_the_table),
        cmocka_unit_test(the_profiler_times_every_stage_and_refuses_what_it_cannot),
        cmocka_unit_test(a_stage_that_reads_beyond_its_row_fails_an_assertion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
