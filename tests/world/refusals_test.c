// A host's mistakes get a status and a message that names the cause.
#include "support/sandbox.h"
#include "support/worlds.h"

#define expect_refusal(call, wanted_status, part)                                                  \
    (assert_false(call), assert_int_equal(error.status, wanted_status),                            \
     expect_text(error.message, part))

static trn_world *try_options(trn_world_options options, trn_error *error) {
    return test_try_world(sandbox_recipe.bytes, options, error);
}

TEST(a_world_is_not_made_from_options_that_cannot_work) {
    trn_error error;
    expect_refusal(try_options((trn_world_options){.threads = 257}, &error), TRN_BEYOND_LIMIT,
                   "256");
    expect_refusal(try_options((trn_world_options){.allocator = &(trn_allocator){0}}, &error),
                   TRN_BAD_ARGUMENT, "both of its functions");
    trn_edit_store store = {.size = sizeof store};
    expect_refusal(try_options((trn_world_options){.edit_store = &store}, &error), TRN_BAD_ARGUMENT,
                   "`list` and `load`");
}

TEST(queries_beyond_the_limits_are_refused) {
    trn_error error;
    trn_world *world = sandbox_create();
    const trn_position outside = {.x = TRN_HORIZONTAL_LIMIT};
    trn_block block;
    float value;
    expect_refusal(trn_world_get(world, outside, &block, &error), TRN_BEYOND_LIMIT,
                   "leaves the world");
    expect_refusal(trn_world_field_at(world, "height", &outside, 1, &value, &error),
                   TRN_BEYOND_LIMIT, "leaves the world");
    expect_refusal(
        trn_world_field(world, "height", &(trn_grid){0, 0, 0, 1, 1, 1, -1}, &value, &error),
        TRN_BEYOND_LIMIT, "a step of -1");
    expect_refusal(trn_world_field_at(world, "hieght", &(trn_position){0}, 1, &value, &error),
                   TRN_NOT_FOUND, "did you mean \"height\"");
    size_t count;
    expect_refusal(trn_world_collision_boxes(world, &(trn_box){0, 0, 0, 4096, 1, 4096}, NULL, 0,
                                             &count, &error),
                   TRN_BEYOND_LIMIT, "4096 chunks");
    trn_world_destroy(world);
}

TEST(a_body_needs_a_size_and_a_place) {
    trn_error error;
    trn_world *world = sandbox_create();
    trn_body body = {.size = sizeof body, .width = NAN, .height = 2};
    expect_refusal(trn_world_move(world, &body, (trn_vector){0}, &error), TRN_BAD_ARGUMENT,
                   "0.01 to 64");
    body.width = 1;
    body.feet.z = INFINITY;
    expect_refusal(trn_world_move(world, &body, (trn_vector){0}, &error), TRN_BEYOND_LIMIT,
                   "in the world");
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_is_not_made_from_options_that_cannot_work),
        cmocka_unit_test(queries_beyond_the_limits_are_refused),
        cmocka_unit_test(a_body_needs_a_size_and_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
