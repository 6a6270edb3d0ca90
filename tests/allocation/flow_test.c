// Ticking liquids while memory runs out. A tick that fails must not have happened.
#include "allocation/subjects.h"

static void flood(struct trial *trial) {
    trn_error *error = &trial->error;
    trn_world *world = subject_create(trial);
    const trn_box hole = {12, -12, SHORE_Z - 1, 2, 4, 1};
    SURVIVE(trial, trn_world_fill(world, &hole, NOTHING, NULL, error));
    SURVIVE(trial, trn_world_set(world, (trn_position){8, -12, SHORE_Z + 9}, WATER, error));
    SURVIVE(trial, trn_world_set(world, (trn_position){9, -12, SHORE_Z + 9}, NOTHING, error));
    trn_flow_report report = {.size = sizeof report};
    do {
        SURVIVE(trial, trn_world_flow(world, 0, &report, error));
        NOTE(trial, report);
    } while (report.pending_chunks > 0);
    note_blocks(trial, world, hole);
    trn_world_destroy(world);
}

TEST(a_flood_survives_the_failure_of_each_request) {
    struct subject subject = plain_subject();
    fail_each_request(flood, &subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flood_survives_the_failure_of_each_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
