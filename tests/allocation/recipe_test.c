// The calls for tools survive the failure of any request for memory.
#include "allocation/failures.h"

static const char RECIPE[] = "terrane: 1\n"
                             "fields: {height: ! \"perlin(9,2)\"}\n"
                             "blocks: {stone: &s {shape: flat}, dirt: {<<: *s}}\n"
                             "biomes: {land: {ground: [{dirt: -1}, stone]}}\n"
                             "caves:\n  a: {kind: worm}\n";

static void note_text(void *context, const char *text) {
    trial_note(context, text, strlen(text));
}

static void use_tools(struct trial *trial) {
    trn_file file = {"test.yaml", RECIPE, strlen(RECIPE)};
    trn_world_options options = {
        .size = sizeof options, .recipe = &file, .allocator = trial->allocator};
    trn_recipe_listener listener = {.text = note_text, .context = trial};
    SURVIVE(trial, trn_recipe_check(&options, &listener, &trial->error));
    SURVIVE(trial, trn_recipe_upgrade(&options, &listener, &trial->error));
    trn_outline *outline;
    SURVIVE(trial, (outline = trn_outline_create(RECIPE, 1, &trial->error)));
    trial_note(trial, &outline->part_count, sizeof outline->part_count);
    trn_outline_destroy(outline);
}

TEST(checking_upgrading_and_outlining_survive_each_failure) {
    fail_each_request(use_tools, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checking_upgrading_and_outlining_survive_each_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
