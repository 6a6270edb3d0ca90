// Edits of many blocks at once, and the records that go with them.
#include "support/sandbox.h"

#include "base/hash.h"
#include "world/edits/records.h"

#include <stdio.h>

static trn_record on_block(int64_t x, int64_t y, int64_t z, const char *text) {
    return (trn_record){NULL, {x, y, z}, text, strlen(text)};
}

static trn_record named(const char *name, const char *text) {
    return (trn_record){name, .bytes = text, .byte_count = strlen(text)};
}

static bool try_records(trn_world *world, const trn_record *records, size_t count,
                        trn_error *error) {
    trn_edit edit = {sizeof edit, .records = records, .record_count = count};
    return trn_world_edit(world, &edit, error);
}

static void put(trn_world *world, trn_record record) {
    trn_error error;
    expect(try_records(world, &record, 1, &error), "%s", error.message);
}

static void expect_record(trn_world *world, trn_record record) {
    char bytes[64];
    size_t count;
    assert_true(
        record.name
            ? trn_world_named_record(world, record.name, bytes, sizeof bytes, &count, NULL)
            : trn_world_block_record(world, record.position, bytes, sizeof bytes, &count, NULL));
    assert_int_equal(count, record.byte_count);
    assert_memory_equal(bytes, record.bytes, count);
}

struct listing {
    char text[256];
};

static bool add_to_listing(void *context, const trn_record *record) {
    char *text = ((struct listing *)context)->text;
    size_t used = strlen(text);
    snprintf(text + used, sizeof(struct listing) - used, "%s(%d,%d,%d)%.*s ",
             record->name ? record->name : "", (int)record->position.x, (int)record->position.y,
             (int)record->position.z, (int)record->byte_count, (const char *)record->bytes);
    return true;
}

static void expect_listing(trn_world *world, const trn_box *box, const char *expected) {
    struct listing listing = {0};
    assert_true(trn_world_list_records(world, box, add_to_listing, &listing, NULL));
    assert_string_equal(listing.text, expected);
}

// ---- Blocks.

TEST(scattered_changes_and_arrays_equal_single_sets) {
    enum { SIDE = 6, VOLUME = SIDE * SIDE * SIDE, CHANGES = 60 };
    trn_world *world = sandbox_create(), *plain = sandbox_create();
    const trn_box box = {-3, -3, -3, SIDE, SIDE, SIDE};
    struct random random = {17};
    trn_block ours[VOLUME], theirs[VOLUME];
    for (int round = 0; round < 30; round++) {
        trn_block_change changes[CHANGES];
        for (int i = 0; i < CHANGES; i++) {
            int at = random_below(&random, VOLUME);
            trn_position place = {at % SIDE - 3, at / SIDE / SIDE - 3, at / SIDE % SIDE - 3};
            changes[i] =
                (trn_block_change){place, (trn_block)random_below(&random, SANDBOX_BLOCK_COUNT)};
            sandbox_fill(plain, (trn_box){place.x, place.y, place.z, 1, 1, 1}, changes[i].block);
        }
        assert_true(trn_world_edit(world, &(trn_edit){sizeof(trn_edit), changes, CHANGES}, NULL));
        assert_true(trn_world_read(world, &box, ours, NULL) &&
                    trn_world_read(plain, &box, theirs, NULL));
        assert_memory_equal(ours, theirs, sizeof ours);

        const trn_box far = {29 + round, 60, -34, SIDE, SIDE, SIDE};
        assert_true(trn_world_write(world, &far, theirs, NULL) &&
                    trn_world_read(world, &far, ours, NULL));
        assert_memory_equal(ours, theirs, sizeof ours);
    }
    trn_world_destroy(world);
    trn_world_destroy(plain);
}

TEST(an_array_fells_the_plants_above_it_but_is_itself_written_as_given) {
    trn_world *world = sandbox_create();
    sandbox_set(world, 0, 0, 0, FLOWER);
    sandbox_set(world, 1, 0, 0, FLOWER);
    const trn_block blocks[] = {NOTHING, NOTHING, NOTHING, FLOWER};
    assert_true(trn_world_write(world, &(trn_box){0, -2, 0, 2, 2, 1}, blocks, NULL));
    assert_int_equal(sandbox_get(world, 0, 0, 0), NOTHING);
    assert_int_equal(sandbox_get(world, 1, -1, 0), FLOWER);
    assert_int_equal(sandbox_get(world, 1, 0, 0), FLOWER);
    trn_world_destroy(world);
}

struct notices {
    int count;
    trn_box last;
};

static void take_notice(void *context, trn_box box) {
    struct notices *notices = context;
    notices->count++;
    notices->last = box;
}

TEST(watchers_hear_once_of_near_changes_and_not_of_the_land_between_far_ones) {
    trn_world *world = sandbox_create();
    struct notices notices = {0};
    struct edit_watcher watcher = {.changed = take_notice, .context = &notices};
    edits_watch(world->edits, &watcher);
    trn_block_change near[] = {{{-1, 5, 0}, STONE}, {{2, 7, -3}, DIRT}, {{900, 5, 0}, NOTHING}};
    assert_true(world_edit(world, &(struct edit){.blocks = near, .block_count = 3}, NULL));
    assert_int_equal(notices.count, 1);
    assert_memory_equal(&notices.last, (&(trn_box){-1, 5, -3, 4, 3, 4}), sizeof(trn_box));
    trn_block_change far[] = {{{0, 9, 0}, STONE}, {{1000000, 9, 0}, STONE}};
    assert_true(world_edit(world, &(struct edit){.blocks = far, .block_count = 2}, NULL));
    assert_int_equal(notices.count, 3);
    assert_int_equal(notices.last.width, 1);
    edits_unwatch(world->edits, &watcher);
    trn_world_destroy(world);
}

// ---- Records in memory.

TEST(records_are_read_listed_replaced_and_removed) {
    trn_world *world = sandbox_create();
    trn_record records[] = {on_block(3, -33, -1, "first"), named("time", "noon"),
                            on_block(-1, 0, 0, "west"),    on_block(2, -33, -1, "near"),
                            named("böb", "axe"),           on_block(3, -33, -1, "last")};
    assert_true(try_records(world, records, COUNT_OF(records), NULL));
    const trn_box all = world_box();
    expect_listing(world, &all, "(-1,0,0)west (2,-33,-1)near (3,-33,-1)last ");
    expect_listing(world, &(trn_box){3, -33, -1, 1, 1, 1}, "(3,-33,-1)last ");
    expect_listing(world, NULL, "böb(0,0,0)axe time(0,0,0)noon ");
    put(world, on_block(2, -33, -1, ""));
    put(world, named("time", ""));
    expect_listing(world, &all, "(-1,0,0)west (3,-33,-1)last ");
    expect_record(world, named("time", ""));
    expect_record(world, on_block(3, -33, -1, "last"));

    char small[2];
    size_t count;
    assert_false(trn_world_named_record(world, "böb", small, sizeof small, &count, NULL));
    assert_int_equal(count, 3);
    trn_world_destroy(world);
}

TEST(a_record_goes_with_its_kind_of_block_by_any_edit_but_outlives_a_change_of_state) {
    trn_world *world = sandbox_create();
    trn_block shallow;
    assert_true(trn_world_block_named(world, "water[level=3]", &shallow, NULL));
    const trn_box box = {0, 4, 0, 1, 1, 1};
    put(world, on_block(1, 4, 0, "neighbour"));
    for (int way = 0; way < 8; way++) {
        trn_block block = way & 1 ? shallow : STONE;
        trn_record record = on_block(0, 4, 0, "kept");
        trn_block_change change = {{0, 4, 0}, WATER};
        assert_true(
            trn_world_edit(world, &(trn_edit){sizeof(trn_edit), &change, 1, &record, 1}, NULL));
        change.block = block;
        assert_true(way < 2   ? trn_world_set(world, change.position, block, NULL)
                    : way < 4 ? trn_world_fill(world, &box, block, NULL, NULL)
                    : way < 6
                        ? trn_world_write(world, &box, &block, NULL)
                        : trn_world_edit(world, &(trn_edit){sizeof(trn_edit), &change, 1}, NULL));
        expect_record(world, on_block(0, 4, 0, way & 1 ? "kept" : ""));
    }
    expect_record(world, on_block(1, 4, 0, "neighbour"));
    sandbox_set(world, 9, 0, 9, FLOWER);
    put(world, on_block(9, 0, 9, "petals"));
    sandbox_set(world, 9, -1, 9, NOTHING);
    expect_record(world, on_block(9, 0, 9, ""));
    trn_world_destroy(world);
}

TEST(an_edit_with_one_bad_part_changes_nothing) {
    static char large[TRN_RECORD_LIMIT + 1], long_name[TRN_RECORD_NAME_LIMIT + 2];
    memset(long_name, 'n', sizeof long_name - 1);
    trn_world *world = sandbox_create();
    put(world, on_block(0, -1, 0, "gold"));
    for (int i = 1; i <= 3; i++) {
        put(world, (trn_record){NULL, {i, -1, 0}, large, TRN_RECORD_LIMIT});
    }
    const struct {
        trn_record record;
        const char *reason;
    } cases[] = {
        {{"big", {0}, large, sizeof large}, "records[1] has 1048577 bytes"},
        {{NULL, {4, -1, 0}, large, TRN_RECORD_LIMIT}, "the chunk that holds 4,-1,0"},
        {{NULL, {0, TRN_VERTICAL_LIMIT, 0}, large, 1}, "32768"},
        {{"lost", {0}, NULL, 1}, "no bytes"},
        {named(long_name, "x"), "the limit is 255"},
        {named("", "x"), "not empty"},
        {named("caf\xe9", "x"), "UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trn_block_change change = {{0, -1, 0}, NOTHING};
        trn_record records[] = {named("ann", "gold"), cases[i].record};
        trn_error error;
        assert_false(
            trn_world_edit(world, &(trn_edit){sizeof(trn_edit), &change, 1, records, 2}, &error));
        expect_text(error.message, cases[i].reason);
        assert_int_equal(sandbox_get(world, 0, -1, 0), GRASS);
        expect_record(world, on_block(0, -1, 0, "gold"));
        expect_listing(world, NULL, "");
    }
    trn_world_destroy(world);
}

TEST(a_whole_bundle_replaces_a_chunks_records_unless_it_is_malformed) {
    static const uint8_t bundle[] = {1, 0, 1, 0, 0, 0, 'a', 32, 0, 2, 0, 0, 0, 'b', 'c'};
    trn_world *world = sandbox_create();
    put(world, on_block(40, 9, 9, "old"));
    for (size_t count = 1; count <= sizeof bundle; count++) {
        struct chunk_record whole = {RECORD_BLOCKS, {1, 0, 0}, bundle, count};
        assert_int_equal(
            world_edit(world, &(struct edit){.chunk_records = &whole, .chunk_record_count = 1},
                       NULL),
            count == 7 || count == sizeof bundle);
    }
    expect_listing(world, &(trn_box){0, 0, 0, 64, 64, 64}, "(33,0,0)a (32,0,1)bc ");
    trn_world_destroy(world);
}

// ---- Records in a host's store, which here keeps only their sizes and last bytes.

enum { SHELF_LIMIT = 64 };
struct shelf {
    char keys[SHELF_LIMIT][32];
    trn_stored_record records[SHELF_LIMIT];
    uint8_t last_bytes[SHELF_LIMIT];
    size_t count;
    int chunk_saves, record_saves, commits, loads;
    bool refuses_commit;
};

static bool list(void *context, const trn_position **chunks, size_t *count, trn_error *error) {
    (void)context, (void)error;
    *chunks = NULL;
    *count = 0;
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is the store's.
static bool load(void *context, trn_position chunk, trn_block *blocks, trn_error *error) {
    (void)context, (void)chunk, (void)blocks, (void)error;
    return false;
}

static bool save(void *context, trn_position chunk, const trn_block *blocks, trn_error *error) {
    (void)chunk, (void)blocks, (void)error;
    ((struct shelf *)context)->chunk_saves++;
    return true;
}

static bool commit(void *context, trn_error *error) {
    (void)error;
    struct shelf *shelf = context;
    shelf->commits++;
    return !shelf->refuses_commit;
}

static size_t find_key(const struct shelf *shelf, const char *key) {
    size_t i = 0;
    while (i < shelf->count && strcmp(shelf->keys[i], key) != 0) {
        i++;
    }
    return i;
}

static bool list_records(void *context, const trn_stored_record **records, size_t *count,
                         trn_error *error) {
    (void)error;
    *records = ((struct shelf *)context)->records;
    *count = ((struct shelf *)context)->count;
    return true;
}

static bool load_record(void *context, const char *key, void *bytes, size_t count,
                        trn_error *error) {
    (void)error;
    struct shelf *shelf = context;
    shelf->loads++;
    memset(bytes, shelf->last_bytes[find_key(shelf, key)], count);
    return true;
}

static bool save_record(void *context, const char *key, const void *bytes, size_t count,
                        trn_error *error) {
    (void)error;
    struct shelf *shelf = context;
    size_t i = find_key(shelf, key);
    shelf->count += i == shelf->count;
    snprintf(shelf->keys[i], sizeof shelf->keys[i], "%s", key);
    shelf->records[i] = (trn_stored_record){shelf->keys[i], count};
    shelf->last_bytes[i] = count ? ((const uint8_t *)bytes)[count - 1] : 0;
    shelf->record_saves++;
    return true;
}

static trn_world *open_shelf(struct shelf *shelf, size_t store_bytes) {
    trn_edit_store store = {store_bytes,
                            shelf,
                            list,
                            load,
                            save,
                            commit,
                            .list_records = list_records,
                            .load_record = load_record,
                            .save_record = save_record};
    return sandbox_create_with((trn_world_options){.threads = 1, .edit_store = &store}, "");
}

TEST(blocks_records_and_pending_flow_share_one_commit_and_are_tried_again) {
    static struct shelf shelf = {.refuses_commit = true};
    trn_world *world = open_shelf(&shelf, sizeof(trn_edit_store));
    trn_block_change change = {{-1, 64, 96}, GLASS};
    trn_record record = named("ann", "xx");
    assert_true(world_edit(
        world,
        &(struct edit){.blocks = &change, .block_count = 1, .records = &record, .record_count = 1},
        NULL));
    assert_false(trn_world_flush(world, NULL));
    shelf.refuses_commit = false;
    assert_true(trn_world_flush(world, NULL) && trn_world_flush(world, NULL));
    assert_true(shelf.commits == 2 && shelf.chunk_saves == 2 && shelf.record_saves == 4);
    assert_string_equal(shelf.keys[1], "flow/-1,2,3");
    trn_world_destroy(world);

    world = open_shelf(&shelf, sizeof(trn_edit_store));
    struct record_list flowing;
    assert_true(record_table_list(world->edits->records, RECORD_FLOW, NULL, &flowing));
    assert_true(flowing.count == 1 && flowing.items[0].key.chunk.x == -1 && shelf.loads == 1);
    record_list_release(&flowing);
    expect_record(world, record);
    put(world, named("ann", ""));
    assert_true(trn_world_flush(world, NULL));
    assert_int_equal(shelf.records[find_key(&shelf, "world/ann")].byte_count, 0);
    trn_world_destroy(world);
}

TEST(saved_records_leave_memory_and_come_back) {
    static struct shelf shelf;
    static uint8_t bytes[TRN_RECORD_LIMIT];
    trn_world *world = open_shelf(&shelf, sizeof(trn_edit_store));
    for (char name[] = "a"; name[0] <= 'z'; name[0]++) {
        memset(bytes, name[0], sizeof bytes);
        put(world, (trn_record){name, .bytes = bytes, .byte_count = sizeof bytes});
        assert_true(trn_world_flush(world, NULL));
    }
    size_t count;
    assert_true(trn_world_named_record(world, "z", bytes, sizeof bytes, &count, NULL) &&
                shelf.loads == 0);
    assert_true(trn_world_named_record(world, "a", bytes, sizeof bytes, &count, NULL) &&
                shelf.loads == 1);
    assert_true(count == sizeof bytes && bytes[0] == 'a');
    trn_world_destroy(world);
}

TEST(a_store_that_cannot_keep_records_refuses_them_and_still_saves_blocks) {
    static struct shelf shelf;
    trn_world *world = open_shelf(&shelf, offsetof(trn_edit_store, remove));
    trn_record record = on_block(0, 0, 0, "gold");
    trn_error error;
    assert_false(try_records(world, &record, 1, &error));
    expect_text(error.message, "save_record");
    struct chunk_record flow = {RECORD_FLOW, {0}, "f", 1};
    assert_true(
        world_edit(world, &(struct edit){.chunk_records = &flow, .chunk_record_count = 1}, NULL));
    sandbox_set(world, 0, 0, 0, GLASS);
    assert_true(trn_world_flush(world, NULL) && shelf.chunk_saves == 1);
    trn_world_destroy(world);
}

TEST(a_block_that_is_broken_and_put_back_in_one_edit_loses_its_record) {
    trn_world *world = sandbox_create();
    const trn_record records[] = {on_block(1, 5, 1, "gold"), on_block(2, 5, 1, "axe"),
                                  on_block(3, 5, 1, "old")};
    sandbox_fill(world, (trn_box){1, 5, 1, 3, 1, 1}, GLASS);
    assert_true(try_records(world, records, 3, NULL));
    const trn_block_change changes[] = {{{1, 5, 1}, NOTHING},
                                        {{1, 5, 1}, GLASS},
                                        {{2, 5, 1}, GLASS},
                                        {{3, 5, 1}, STONE},
                                        {{3, 5, 1}, GLASS}};
    const trn_record fresh = on_block(3, 5, 1, "new");
    assert_true(trn_world_edit(world, &(trn_edit){sizeof(trn_edit), changes, 5, &fresh, 1}, NULL));
    expect_listing(world, &(trn_box){0, 0, 0, 8, 8, 8}, "(2,5,1)axe (3,5,1)new ");
    trn_world_destroy(world);
}

TEST(a_slow_load_does_not_bring_back_a_record_that_has_been_removed) {
    struct record_table *table = record_table_create(&memory_default, 1 << 20, true);
    const struct record_key key = {RECORD_BLOCKS};
    assert_true(record_table_add_stored(table, key, 3));
    uint64_t revision = record_table_find(table, key, false).revision;
    struct record_value *loaded = record_value_create(&memory_default, "old", 3);

    struct record_list unsaved;
    assert_true(record_table_draft(table, key, NULL));
    record_table_end_drafts(table, true);
    assert_true(record_table_list_unsaved(table, &unsaved));
    record_table_mark_saved(table, &unsaved);
    record_list_release(&unsaved);
    assert_true(record_table_pin(table, key));

    assert_false(record_table_offer(table, key, revision, loaded));
    assert_null(record_table_find(table, key, false).value);
    record_value_release(loaded);
    record_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_changes_and_arrays_equal_single_sets),
        cmocka_unit_test(an_array_fells_the_plants_above_it_but_is_itself_written_as_given),
        cmocka_unit_test(watchers_hear_once_of_near_changes_and_not_of_the_land_between_far_ones),
        cmocka_unit_test(records_are_read_listed_replaced_and_removed),
        cmocka_unit_test(
            a_record_goes_with_its_kind_of_block_by_any_edit_but_outlives_a_change_of_state),
        cmocka_unit_test(an_edit_with_one_bad_part_changes_nothing),
        cmocka_unit_test(a_whole_bundle_replaces_a_chunks_records_unless_it_is_malformed),
        cmocka_unit_test(blocks_records_and_pending_flow_share_one_commit_and_are_tried_again),
        cmocka_unit_test(saved_records_leave_memory_and_come_back),
        cmocka_unit_test(a_store_that_cannot_keep_records_refuses_them_and_still_saves_blocks),
        cmocka_unit_test(a_block_that_is_broken_and_put_back_in_one_edit_loses_its_record),
        cmocka_unit_test(a_slow_load_does_not_bring_back_a_record_that_has_been_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
