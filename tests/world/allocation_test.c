// Each allocation fails in turn: an error, no leak and no crash.
#include "support/worlds.h"

static bool use_world(const char *preset, const trn_allocator *allocator, trn_error *error) {
    trn_world *world =
        test_try_world(preset, (trn_world_options){.threads = 1, .allocator = allocator}, error);
    trn_position spawn;
    trn_column column = {.size = sizeof column};
    trn_block blocks[8];
    float value;
    bool used =
        world && trn_world_spawn(world, &spawn, error) &&
        trn_world_column(world, spawn.x, spawn.z, &column, error) &&
        trn_world_field_at(world, "height", &spawn, 1, &value, error) &&
        trn_world_read(world, &(trn_box){spawn.x, spawn.y - 4, spawn.z, 1, 8, 1}, blocks, error);
    trn_world_destroy(world);
    return used;
}

TEST(creating_and_generating_survive_every_failed_allocation) {
    struct test_allocator counter;
    trn_error error;
    test_allocator_init(&counter, 0);
    assert_true(use_world("classic", &counter.allocator, &error));
    long calls = counter.calls;
    assert_true(calls > 10);
    for (long failing = 1; failing <= calls; failing++) {
        test_allocator_init(&counter, failing);
        expect(!use_world("classic", &counter.allocator, &error), "allocation %ld was ignored",
               failing);
        expect(error.status == TRN_OUT_OF_MEMORY, "allocation %ld: %s", failing, error.message);
        assert_int_equal(counter.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_and_generating_survive_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
