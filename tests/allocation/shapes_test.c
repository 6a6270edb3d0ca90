// Reading shapes, and the calls that use them, with each request for memory failed in turn.
#include "allocation/subjects.h"

static const char recipe[] = "terrane: 2\nfields: {height: 0}\n" TEST_BIOME
                             "blocks:\n  stone: {}\n  fence: {shape: fence, minecraft: oak_fence}\n"
                             "  lamp: {model: builtin:rocks, states: {lit: [no, yes]},\n"
                             "    cases: {when: lit=yes, glow: 1, top: molten}}\n";

static void use_shapes(struct trial *trial) {
    trn_error *error = &trial->error;
    trn_world_options options = subject_options(trial);
    trn_world *world;
    SURVIVE(trial, world = trn_world_create(&options, error));
    SURVIVE(trial, trn_world_set(world, (trn_position){0}, test_block(world, "fence"), error));
    trn_block joined;
    SURVIVE(trial, trn_world_get_joined(world, (trn_position){0}, &joined, error));
    NOTE(trial, joined);
    trn_bounds bounds[1];
    size_t count;
    SURVIVE(trial, trn_world_collision_bounds(world, &(trn_box){0, 0, 0, 1, 1, 1}, bounds, 1,
                                              &count, error));
    NOTE(trial, bounds);
    trn_mesh *mesh;
    SURVIVE(trial,
            mesh = trn_mesh_create(world, &(trn_mesh_options){sizeof(trn_mesh_options)}, error));
    NOTE(trial, mesh->panel_count);
    trn_mesh_destroy(mesh);
    trn_world_destroy(world);
}

TEST(shapes_survive_the_failure_of_each_request) {
    struct subject subject = plain_subject();
    subject.options.recipe = &(trn_file){"shapes.yaml", recipe, sizeof recipe - 1};
    fail_each_request(use_shapes, &subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_survive_the_failure_of_each_request)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
