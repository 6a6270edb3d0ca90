// Records in a world file, the migration from format 1, and moving a world to a new recipe.
#include "io/world_file_support.h"

#include "base/hash.h"
#include "io/faulty_disk.h"
#include "support/liquids.h"
#include "world/edits/records.h"

#include <stdatomic.h>
#include <zstd.h>

// Flat land with its grass at y = HEIGHT - 1.
#define RECIPE(height, blocks)                                                                     \
    "terrane: 2\nparams: {lift: {value: 0, min: 0, max: 9}}\nfields: {height: lift + " #height     \
    "}\n"                                                                                          \
    "biomes: {plain: {ground: [grass, stone]}}\nblocks: {" blocks "}\n"
#define USUAL_BLOCKS "stone: {}, grass: {}, marble: {}, steps: {shape: stairs}"

static trn_world_options options_for(const trn_file *recipe) {
    return (trn_world_options){
        .size = sizeof(trn_world_options), .recipe = recipe, .threads = TRN_NO_THREADS};
}

static void set_named(trn_world *world, trn_position at, const char *name) {
    trn_block block;
    assert_true(trn_world_block_named(world, name, &block, NULL) &&
                trn_world_set(world, at, block, NULL));
}

static void expect_named(trn_world *world, trn_position at, const char *name) {
    trn_block block;
    assert_true(trn_world_block_named(world, name, &block, NULL));
    assert_string_equal(trn_world_block_info(world, sandbox_get(world, at.x, at.y, at.z))->name,
                        trn_world_block_info(world, block)->name);
}

static const trn_position tower = {-1, 20, 3}, stair = {5, 10, 5}, plain_stair = {6, 10, 5},
                          pit = {2, 9, 2}, cache = {200, 9, 0};

// With a lift of 2, so that the grass is at y = 9.
static void create_home(void) {
    static const char text[] = RECIPE(8, USUAL_BLOCKS);
    trn_file recipe = {"old.yaml", text, strlen(text)};
    trn_world_options options = options_for(&recipe);
    options.settings = &(trn_setting){"lift", 2};
    options.setting_count = 1;
    trn_error error;
    trn_world *world = trn_world_create(&options, &error);
    expect(world && trn_world_file_create(PATH, world, &error), "%s", error.message);
    trn_world_destroy(world);
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    world = trn_world_file_world(file);
    set_named(world, tower, "marble");
    set_named(world, stair, "steps[facing=east,half=top]");
    set_named(world, plain_stair, "steps");
    set_named(world, pit, "air");
    trn_record records[] = {{NULL, cache, "gold", 4}, {"ann", {0}, "axe", 3}};
    struct chunk_record flow = {RECORD_FLOW, {1, 2, 3}, "f", 1};
    assert_true(world_edit(
        world,
        &(struct edit){
            .chunk_records = &flow, .chunk_record_count = 1, .records = records, .record_count = 2},
        NULL));
    trn_world_file_set_player(file, &(trn_player){sizeof(trn_player), {1, 10, 1}, .yaw = 90});
    close_file(file);
}

static trn_world_file_info describe(trn_world_file *file) {
    trn_world_file_info info = {.size = sizeof info};
    assert_true(trn_world_file_describe(file, &info, NULL));
    return info;
}

// Opens the home, and checks all that no upgrade may change.
static trn_world_file *open_home(void) {
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_world *world = trn_world_file_world(file);
    char bytes[8];
    size_t count;
    assert_true(trn_world_file_check(file, NULL, NULL, NULL));
    assert_true(trn_world_block_record(world, cache, bytes, sizeof bytes, &count, NULL) &&
                count == 4 && !memcmp(bytes, "gold", 4));
    assert_true(trn_world_named_record(world, "ann", bytes, sizeof bytes, &count, NULL) &&
                count == 3 && !memcmp(bytes, "axe", 3));
    trn_world_file_info info = describe(file);
    assert_true(info.record_chunk_count == 1 && info.named_record_count == 1 &&
                info.flowing_chunk_count == 1);
    trn_player player = {.size = sizeof player};
    assert_true(trn_world_file_player(file, &player) && player.yaw == 90);
    expect_named(world, pit, "air");
    expect_named(world, cache, "grass");
    return file;
}

static bool upgrade_to(const char *text, trn_upgrade upgrade, trn_error *error) {
    trn_file recipe = {"new.yaml", text, strlen(text)};
    trn_world_options options = options_for(&recipe);
    upgrade.size = sizeof upgrade;
    upgrade.options = &options;
    return trn_world_file_upgrade(PATH, &upgrade, NULL, error);
}

static void expect_no_upgrade(const char *text, trn_upgrade upgrade, const char *reason) {
    static struct contents before;
    read_contents(&before);
    trn_error error;
    assert_false(upgrade_to(text, upgrade, &error));
    expect_text(error.message, reason);
    expect_contents(&before);
}

TEST(a_damaged_record_is_reported_and_only_what_needs_it_fails) {
    create_home();
    run_sql("UPDATE records SET data = x'000000' WHERE key = 'world/ann'");
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_error error;
    size_t count;
    assert_false(
        trn_world_named_record(trn_world_file_world(file), "ann", NULL, 0, &count, &error));
    expect_text(error.message, "\"world/ann\" is damaged");
    assert_true(trn_world_block_record(trn_world_file_world(file), cache, NULL, 0, &count, NULL));
    assert_false(trn_world_file_check(file, NULL, NULL, &error));
    expect_text(error.message, "1 fault");
    close_file(file);
}

TEST(even_a_default_state_is_saved_with_its_properties) {
    create_home();
    static char plain[1 << 16];
    sqlite3 *database;
    sqlite3_stmt *row = NULL;
    assert_true(sqlite3_open(PATH, &database) == SQLITE_OK &&
                sqlite3_prepare_v2(database, "SELECT data FROM chunks WHERE x = 0", -1, &row,
                                   NULL) == SQLITE_OK &&
                sqlite3_step(row) == SQLITE_ROW);
    const void *data = sqlite3_column_blob(row, 0);
    assert_false(ZSTD_isError(
        ZSTD_decompress(plain, sizeof plain, data, (size_t)sqlite3_column_bytes(row, 0))));
    int spelt_out = 0;
    const char *name = plain + 2;
    for (int i = 0; i < plain[0]; i++, name += strlen(name) + 1) {
        spelt_out += strncmp(name, "steps[facing=", 13) == 0;
    }
    assert_int_equal(spelt_out, 2);
    sqlite3_finalize(row);
    sqlite3_close(database);
}

TEST(blocks_may_be_added_and_reordered_and_parameters_keep_their_values) {
    create_home();
    trn_error error;
    expect(
        upgrade_to(
            RECIPE(
                8,
                "copper: {}, steps: {shape: stairs}, marble: {shape: log}, grass: {}, stone: {}"),
            (trn_upgrade){0}, &error),
        "%s", error.message);
    trn_world_file *file = open_home();
    trn_world *world = trn_world_file_world(file);
    expect_named(world, tower, "marble");
    expect_named(world, stair, "steps[facing=east,half=top]");
    expect_named(world, (trn_position){3, 9, 2}, "grass");
    set_named(world, tower, "copper");
    close_file(file);
}

TEST(an_edited_block_needs_a_counterpart_or_a_mapping) {
    static const char text[] = RECIPE(8, "stone: {}, grass: {}, oak: {shape: stairs}");
    create_home();
    expect_no_upgrade(text, (trn_upgrade){.allows_new_land = true},
                      "no block for \"marble\" (at -1,20,3), \"steps[");
    expect_no_upgrade(RECIPE(8, "stone: {}, grass: {}, marble: {}, steps: {}"), (trn_upgrade){0},
                      "(at 5,10,5)");
    trn_block_mapping mappings[] = {{"marble", "stone"}, {"steps", "oak"}, {"marbel", "air"}};
    expect_no_upgrade(text, (trn_upgrade){.mappings = mappings, .mapping_count = 3}, "old recipe");
    assert_true(upgrade_to(text, (trn_upgrade){.mappings = mappings, .mapping_count = 2}, NULL));
    trn_world_file *file = open_home();
    expect_named(trn_world_file_world(file), tower, "stone");
    expect_named(trn_world_file_world(file), stair, "oak[facing=east,half=top]");
    close_file(file);
}

TEST(land_that_moves_is_refused_whether_or_not_it_was_edited) {
    create_home();
    expect_no_upgrade(RECIPE(5, USUAL_BLOCKS), (trn_upgrade){0},
                      "at -32,6,0 stone would become grass");
    expect_no_upgrade(RECIPE(8 + (abs(x) > 5000), USUAL_BLOCKS), (trn_upgrade){0},
                      "ground would move to y = 11");
}

static void expect_grass_at(int64_t y) {
    trn_world_file *file = open_home();
    trn_world *world = trn_world_file_world(file);
    expect_named(world, tower, "marble");
    for (int x = -64; x < 256; x += 7) {
        expect_named(world, (trn_position){x, y, 1}, "grass");
        expect_named(world, (trn_position){x, y + 1, 1}, "air");
    }
    close_file(file);
}

static void lower_the_land(void) {
    upgrade_to(RECIPE(5, USUAL_BLOCKS), (trn_upgrade){.allows_new_land = true}, NULL);
}

struct trial {
    enum fault fault;
    long write;
    bool has_finished; // the work ended before it came to the faulty write
};

static void run_trial(struct trial *trial, void (*work)(void)) {
    plan_fault(trial->fault, trial->write);
    work();
    trial->has_finished = disk.writes < trial->write;
}

static void try_to_lower_the_land(void *trial) {
    run_trial(trial, lower_the_land);
}

static bool run_with_fault(void (*work)(void *trial), enum fault fault, long write) {
    struct trial trial = {fault, write};
    enum child_end end = child_wait(child_start(work, &trial, sizeof trial), &trial);
    assert_true(end == CHILD_RETURNED || end == CHILD_WAS_KILLED);
    return trial.has_finished;
}

// `verify` says whether the work is there. It fails the test if a part of it is.
static void fail_each_write(void (*work)(void *trial), bool (*verify)(void)) {
    static struct contents before;
    read_contents(&before);
    plan_fault(FAULT_ONCE, 0);
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
        bool has_finished = false;
        for (long write = 1; !has_finished; write += child_stride()) {
            remove_files();
            write_file(PATH, before.bytes, before.count);
            has_finished = run_with_fault(work, fault, write);
            bool is_there = verify();
            assert_true(has_finished ? is_there && write > 10 : write > 1 || !is_there);
        }
    }
}

static bool is_lowered(void) {
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    bool is_new =
        strcmp(trn_world_describe(trn_world_file_world(file))->recipe.name, "new.yaml") == 0;
    close_file(file);
    expect_grass_at(is_new ? 6 : 9);
    return is_new;
}

TEST(going_ahead_leaves_no_square_of_old_land_and_is_all_or_nothing) {
    create_home();
    fail_each_write(try_to_lower_the_land, is_lowered);
}

// As Terrane 0.1 would have left it.
static void create_format_1(void) {
    create_with_glass();
    run_sql("DROP TABLE records; DROP TABLE sqlite_stat1; PRAGMA user_version = 1; VACUUM");
}

static void place_chest(void) {
    trn_world_file *file = try_open(PATH, TRN_ACCESS_WRITE, NULL);
    trn_block_change change = {{0, 5, 0}, DIRT};
    trn_record record = {NULL, change.position, "gold", 4};
    if (file) {
        trn_world_edit(trn_world_file_world(file),
                       &(trn_edit){sizeof(trn_edit), &change, 1, &record, 1}, NULL);
    }
    trn_world_file_close(file, NULL);
}

static void try_to_place_chest(void *trial) {
    run_trial(trial, place_chest);
}

static void place_chest_and_wait(void *has_started) {
    *(atomic_bool *)has_started = true;
    place_chest();
    sleep(600);
}

static bool has_chest(void) {
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_world *world = trn_world_file_world(file);
    size_t count;
    assert_true(trn_world_file_check(file, NULL, NULL, NULL));
    assert_int_equal(sandbox_get(world, -1, -33, 40), GLASS);
    assert_true(trn_world_block_record(world, (trn_position){0, 5, 0}, NULL, 0, &count, NULL));
    assert_int_equal(sandbox_get(world, 0, 5, 0), count ? DIRT : NOTHING);
    assert_true(count == 0 || describe(file).format_version == 2);
    close_file(file);
    return count > 0;
}

TEST(a_file_of_format_1_is_unchanged_until_something_is_saved) {
    static struct contents before;
    create_format_1();
    read_contents(&before);
    assert_false(has_chest());
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    assert_int_equal(describe(file).format_version, 1);
    close_file(file);
    expect_contents(&before);
}

TEST(each_write_of_the_migration_may_fail_or_be_the_last) {
    create_format_1();
    fail_each_write(try_to_place_chest, has_chest);
}

TEST(a_migration_may_be_killed_at_any_moment) {
    static struct contents before;
    create_format_1();
    read_contents(&before);
    double start = platform_seconds();
    place_chest();
    double seconds = fmin(platform_seconds() - start, 0.05);
    struct random random = {17};
    for (int round = 0; round < 40; round += child_stride()) {
        remove_files();
        write_file(PATH, before.bytes, before.count);
        atomic_bool has_started = false;
        struct child child = child_start(place_chest_and_wait, &has_started, sizeof has_started);
        while (!*(atomic_bool *)child.state) {
            usleep(50);
        }
        usleep((useconds_t)(seconds * random_between(&random, 0, 1.5f) * 1e6));
        child_kill(child);
        assert_int_equal(child_wait(child, &has_started), CHILD_WAS_KILLED);
        has_chest();
    }
    place_chest();
    assert_true(has_chest());
}

TEST(a_fill_too_large_for_memory_takes_the_records_in_its_own_transaction) {
    create_format_1();
    place_chest();
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    // Each of these chunks takes 16 KiB, with its five kinds of block.
    sandbox_fill(trn_world_file_world(file), (trn_box){0, -5, 0, 32 * 2200, 1, 1}, GLASS);
    trn_record record = {NULL, {0, -6, 0}, "gem", 3};
    assert_true(trn_world_edit(trn_world_file_world(file),
                               &(trn_edit){sizeof(trn_edit), .records = &record, .record_count = 1},
                               NULL));
    sandbox_fill(trn_world_file_world(file), (trn_box){0, -6, 0, 32 * 2200, 1, 1}, WATER);
    trn_world_file *reader = open_file(TRN_ACCESS_READ);
    assert_int_equal(sandbox_get(trn_world_file_world(reader), 0, -6, 0), WATER);
    assert_int_equal(describe(reader).record_chunk_count, 1);
    close_file(reader);
    close_file(file);
}

static bool leave_as_it_is(void *context, trn_world *world, const trn_box *box, trn_block *blocks,
                           trn_error *error) {
    (void)context, (void)world, (void)box, (void)blocks, (void)error;
    return true;
}

TEST(a_decorated_world_is_upgraded_only_with_a_decorator) {
    static const char text[] = RECIPE(8, "copper: {}, " USUAL_BLOCKS);
    create_home();
    trn_file recipe = {"new.yaml", text, strlen(text)};
    trn_world_options options = options_for(&recipe);
    options.decorator = &(trn_decorator){sizeof(trn_decorator), .decorate = leave_as_it_is};
    trn_world_file *file = trn_world_file_open(PATH, TRN_ACCESS_WRITE, &options, NULL);
    assert_non_null(file);
    close_file(file);
    expect_no_upgrade(text, (trn_upgrade){.allows_new_land = true}, "decorates its chunks");
    assert_true(
        trn_world_file_upgrade(PATH, &(trn_upgrade){sizeof(trn_upgrade), &options}, NULL, NULL));
}

TEST(liquid_runs_where_an_upgrade_takes_its_wall_away) {
    static const char text[] = RECIPE(8, USUAL_BLOCKS ", water: {class: liquid}");
    trn_world *world = test_world(text, 1);
    assert_true(trn_world_file_create(PATH, world, NULL));
    trn_world_destroy(world);
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    world = trn_world_file_world(file);
    sandbox_fill(world, (trn_box){4, 8, 4, 3, 1, 3}, test_block(world, "marble"));
    set_named(world, (trn_position){5, 8, 5}, "water");
    test_settle(world);
    close_file(file);

    assert_true(upgrade_to(text, (trn_upgrade){0}, NULL));
    file = open_file(TRN_ACCESS_READ);
    assert_int_equal(describe(file).flowing_chunk_count, 0);
    close_file(file);

    trn_upgrade upgrade = {.mappings = &(trn_block_mapping){"marble", "air"}, .mapping_count = 1};
    assert_true(upgrade_to(text, upgrade, NULL));
    file = open_file(TRN_ACCESS_WRITE);
    test_settle(trn_world_file_world(file));
    expect_named(trn_world_file_world(file), (trn_position){7, 8, 5}, "water[level=2]");
    close_file(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_damaged_record_is_reported_and_only_what_needs_it_fails),
        IN_FOLDER(even_a_default_state_is_saved_with_its_properties),
        IN_FOLDER(blocks_may_be_added_and_reordered_and_parameters_keep_their_values),
        IN_FOLDER(an_edited_block_needs_a_counterpart_or_a_mapping),
        IN_FOLDER(land_that_moves_is_refused_whether_or_not_it_was_edited),
        IN_FOLDER(going_ahead_leaves_no_square_of_old_land_and_is_all_or_nothing),
        IN_FOLDER(a_file_of_format_1_is_unchanged_until_something_is_saved),
        IN_FOLDER(each_write_of_the_migration_may_fail_or_be_the_last),
        IN_FOLDER(a_migration_may_be_killed_at_any_moment),
        IN_FOLDER(a_fill_too_large_for_memory_takes_the_records_in_its_own_transaction),
        IN_FOLDER(a_decorated_world_is_upgraded_only_with_a_decorator),
        IN_FOLDER(liquid_runs_where_an_upgrade_takes_its_wall_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
