// Mistakes in the underground's sections.
#include "support/worlds.h"

#include <stdio.h>

// Each mistake is on line 6, at the place of its `@`.
static void expect_refused_at_mark(const char *line, const char *part) {
    const char *mark = strchr(line, '@');
    expect(mark, "no mark in %s", line);
    char recipe[600];
    snprintf(recipe, sizeof recipe,
             "terrane: 1\nfields: {height: 0}\n" TEST_BLOCKS TEST_BIOME "%.*s%s\n",
             (int)(mark - line), line, mark + 1);
    expect_refused(recipe, 6, (int)(mark - line) + 1, part);
}

TEST(a_wrong_cave_is_refused_at_its_place) {
    expect_refused_at_mark("caves: {a: {kind: @wurm}}", "\"worm\"");
    expect_refused_at_mark("caves: {a: {kind: worm, @radios: 3}}", "\"radius\"");
    expect_refused_at_mark("caves: {a: {kind: worm, length: @5000}}", "1024");
    expect_refused_at_mark("caves: {a: {kind: worm, length: 1000, spacing: @16}}",
                           "must be at least");
    expect_refused_at_mark("caves: {a: {kind: cavern, density: 1, step: @6}}", "1, 2, 4, 8 or 16");
    expect_refused_at_mark("caves: {a: {kind: band, bands: @[]}}", "at least one band");
    expect_refused_at_mark("caves: {a: {kind: band, bands: {field: y, between: @3}}}",
                           "two different");
    expect_refused_at_mark("caves: {a: {kind: cavern, density: 1, lake: {level: 0, block: @dirt}}}",
                           "a liquid is needed");
}

TEST(blocks_that_would_let_water_out_are_refused) {
    expect_refused_at_mark("strata: {a: {in: stone, blocks: [dirt, @water]}}", "solid or clear");
    expect_refused_at_mark("ores: {a: {in: @water, block: dirt}}", "solid or clear");
    expect_refused_at_mark("cave_regions: {a: {wall: @air}}", "solid or clear");
    expect_refused_at_mark("cave_regions: {a: {hanging: {block: @water}}}", "cannot stand or hang");
}

TEST(a_model_larger_than_a_chunk_is_refused_in_a_cave) {
    expect_refused_at_mark("cave_regions: {a: {structures: {model: @'builtin:great_tree'}}}",
                           "at most 32");
}

TEST(a_list_of_blocks_has_one_to_an_item) {
    expect_refused_at_mark("strata: {a: {in: stone, blocks: @{dirt: 1, stone: 2}}}", "one block");
    expect_refused_at_mark("strata: {a: {in: stone, blocks: @[]}}", "at least one block");
}

TEST(an_overhangs_heights_cannot_depend_on_y) {
    expect_refused_at_mark("overhangs: {a: {density: 1, to: @y + 5}}", "y");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_cave_is_refused_at_its_place),
        cmocka_unit_test(blocks_that_would_let_water_out_are_refused),
        cmocka_unit_test(a_model_larger_than_a_chunk_is_refused_in_a_cave),
        cmocka_unit_test(a_list_of_blocks_has_one_to_an_item),
        cmocka_unit_test(an_overhangs_heights_cannot_depend_on_y),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
