// The limits of docs/limits.md on a recipe's text. They may rise, and never fall.
#include "recipe/limits_support.h"

static void expect_limit(const char *head, const char *item, const char *tail, int most,
                         const char *cause) {
    expect_limit_with((struct pattern){head, item, tail}, most, (trn_world_options){0}, cause);
}

static void expect_beyond(const char *head, const char *item, const char *tail, int count,
                          const char *cause) {
    expect_pattern((struct pattern){head, item, tail}, count, (trn_world_options){0}, cause);
}

TEST(the_file_its_values_and_its_names_have_a_length) {
    expect_limit(WHOLE, "#", "", (4 << 20) - (int)strlen(WHOLE), "limit of 4 MiB");
    expect_limit(LACKS_FIELDS "fields: {height: \"1", " ", "\"}", 8191, "limit of 8192 bytes");
    expect_limit(LACKS_BIOMES "biomes: {", "a", ": {ground: stone}}", 100, "limit of 100 bytes");
    expect_limit(LACKS_BIOMES "biomes: {a", "\u0301", ": {ground: stone}}", 30, "30 marks");
}

// No recipe nests so deep or holds so many values, so these get as far as the unknown key.
TEST(nesting_and_values_are_counted) {
    for (int beyond = 0; beyond < 2; beyond++) {
        expect_beyond(WHOLE "junk:\n", "- ", "1", 31 + beyond,
                      beyond ? "limit of 32 levels" : "unknown key");
        // The mapping, a key and its list come first.
        expect_beyond("terrane: [", "1,", "]", 200000 - 3 + beyond,
                      beyond ? "limit of 200000 values" : "not a list");
    }
    expect_beyond("a: ", "[", "", 1000000, "limit of 32 levels");
    expect_limit(LACKS_FIELDS "fields:\n  height: ", "-", "1", 199, "limit of 200");
}

TEST(aliases_count_as_what_they_stand_for) {
    expect_limit(LACKS_BLOCKS "blocks:\n  stone:\n", "  b$: &a$ {}\n", "", 1024, "1024 anchors");

    char text[2000];
    int used = snprintf(text, sizeof text, "a: &a [1, 1, 1, 1, 1, 1]\n");
    for (int name = 'b'; name < 'z'; name++) {
        int last = name - 1;
        used += snprintf(text + used, sizeof text - used, "%c: &%c [*%c, *%c, *%c, *%c]\n", name,
                         name, last, last, last, last);
    }
    expect_verdict(text, (trn_world_options){0}, "limit of 200000 values");

    char *head =
        pattern_text((struct pattern){LACKS_FIELDS "fields:\n  height: &a \"1", " ", "\"\n"}, 7999);
    expect_limit(head, "  f$: *a\n", "", 129, "limit of 1 MiB");
    free(head);
}

TEST(tag_directives_are_refused_before_libyaml_compares_them) {
    expect_beyond("", "%TAG !a$! b\n", "---\n" WHOLE, 100000, "no use for %TAG");
    expect_beyond("#", "\u2028%TAG !a$! b", "\n---\n" WHOLE, 2, "no use for %TAG");
}

TEST(parameters_curves_and_fields_are_counted) {
    expect_limit(WHOLE "params:\n", "  p$: 1\n", "", 256, "the limit is 256");
    expect_limit(WHOLE "curves:\n", "  c$: [[0, 0], [1, 1]]\n", "", 256, "the limit is 256");
    expect_limit(WHOLE "curves:\n  c:\n", "  - [$, 0]\n", "", 256, "the limit is 256");
    expect_limit(LACKS_FIELDS "fields:\n  height: 1\n", "  f$: perlin(9)\n", "", 1023,
                 "the limit is 1024");
    expect_limit(LACKS_FIELDS "fields:\n  height: fbm(perlin, 9, octaves=0", "+1", ")", 24,
                 "at most 24");
}

// Each later field makes the first start again, and make its octaves anew.
TEST(compiling_is_bounded_even_where_it_repeats_itself) {
    char *noises = pattern_text(
        (struct pattern){LACKS_FIELDS "fields:\n  height: 0", "+fbm(perlin,9,octaves=24)", ""},
        120);
    char *head = pattern_text((struct pattern){noises, "+f$", "\n"}, 1000);
    expect_beyond(head, "  f$: 1\n", "", 1000, "limit of 100000 steps");
    free(head);
    free(noises);
}

TEST(blocks_biomes_and_grounds_are_counted) {
    expect_limit(LACKS_BLOCKS "blocks:\n  stone:\n", "  b$:\n", "", 4094, "the limit is 4095");
    expect_limit(LACKS_BIOMES "biomes:\n", "  b$: {ground: stone}\n", "", 128, "the limit is 128");
    expect_limit(LACKS_BIOMES "biomes:\n", "  b$: {ground: stone, climate: {x + $: 0}}\n", "", 8,
                 "limit of 8 fields");
    expect_limit(LACKS_BIOMES "biomes: {a: {ground: [", "dirt, ", "stone]}}", 8, "the limit is 9");
    expect_limit(WHOLE "cover:\n", "- {where: 1, ground: stone}\n", "", 64, "the limit is 64");

    char *head =
        pattern_text((struct pattern){LACKS_BIOMES "biomes:\n  a: &a {ground: stone, cover: [",
                                      "{where: 1, ground: dirt}, ", "]}\n"},
                     15);
    expect_limit(head, "  b$: *a\n", "", 63, "limit of 1024 grounds");
    free(head);
}

#define TREE "{wood: stone, height: 4}"
#define HUT "{model: builtin:boulder}"

TEST(flora_is_counted) {
    expect_limit(WHOLE "trees:\n", "  t$: " TREE "\n", "", 128, "the limit is 128");
    expect_limit(WHOLE "structures:\n", "  s$: " HUT "\n", "", 128, "the limit is 128");
    expect_limit(WHOLE "structures: {s: {models: [", HUT ", ", "]}}", 32, "the limit is 32");
    expect_limit(LACKS_BLOCKS "blocks: {stone: {}, fern: {class: plant}}\nplants:\n",
                 "  p$: {block: fern}\n", "", 128, "the limit is 128");
    expect_limit(LACKS_BLOCKS "blocks: {stone: {}, fern: {class: plant}}\nplants:\n",
                 "  p$: {block: fern, density: 1}\n", "", 32, "more than 32 plants");
    expect_limit(WHOLE "trees: {t: {wood: stone, height: 0", "+1", "}}", 128, "to 128");
#define STANDS LACKS_BIOMES "trees: {t: " TREE "}\nbiomes: {a: {ground: stone, trees: ["
    expect_limit(STANDS, "{kinds: t, density: 1}, ", "]}}", 4, "the limit is 4");
    expect_limit(STANDS "{density: 1, kinds: [", "t, ", "]}]}}", 32, "the limit is 32");
}

TEST(the_underground_is_counted) {
    expect_limit(WHOLE "caves:\n", "  c$: {kind: worm}\n", "", 32, "the limit is 32");
    expect_limit(WHOLE "cave_regions:\n", "  r$: {}\n", "", 32, "the limit is 32");
    expect_limit(WHOLE "overhangs:\n", "  o$: {density: perlin3(9), to: 9}\n", "", 8,
                 "the limit is 8");
    expect_limit(WHOLE "strata:\n", "  s$: {in: stone, blocks: dirt}\n", "", 32, "the limit is 32");
    expect_limit(WHOLE "ores:\n", "  o$: {in: stone, block: dirt}\n", "", 64, "the limit is 64");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_file_its_values_and_its_names_have_a_length),
        cmocka_unit_test(nesting_and_values_are_counted),
        cmocka_unit_test(aliases_count_as_what_they_stand_for),
        cmocka_unit_test(tag_directives_are_refused_before_libyaml_compares_them),
        cmocka_unit_test(parameters_curves_and_fields_are_counted),
        cmocka_unit_test(compiling_is_bounded_even_where_it_repeats_itself),
        cmocka_unit_test(blocks_biomes_and_grounds_are_counted),
        cmocka_unit_test(flora_is_counted),
        cmocka_unit_test(the_underground_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
