// Checking a recipe finds every mistake once, and nothing that only follows from one. What version
// 1 passed over is refused in version 2, while an old recipe keeps its land and is told of it.
#include "support/worlds.h"

#include <stdio.h>

#define BLOCKS "blocks: {stone: {}, dirt: {}}\n"
#define LAND "biomes: {land: {ground: stone}}\n"

struct findings {
    char places[400], messages[8000], text[2000];
};

static void take_note(void *context, const trn_error *note) {
    struct findings *found = context;
    size_t used = strlen(found->places);
    snprintf(found->places + used, sizeof found->places - used, "%s%s%d:%d", used ? " " : "",
             note->status == TRN_OK ? "notice " : "", note->line, note->column);
    used = strlen(found->messages);
    snprintf(found->messages + used, sizeof found->messages - used, "%s\n", note->message);
}

static void take_text(void *context, const char *text) {
    struct findings *found = context;
    snprintf(found->text, sizeof found->text, "%s", text);
}

static struct findings expect_findings(const char *recipe, const char *places) {
    struct findings found = {0};
    trn_file file = {"test.yaml", recipe, strlen(recipe)};
    trn_world_options options = {.size = sizeof options, .recipe = &file};
    bool is_sound =
        trn_recipe_check(&options, &(trn_recipe_listener){take_note, NULL, &found}, NULL);
    expect(strcmp(found.places, places) == 0, "expected %s, and found\n%s", places, found.messages);
    assert_true(is_sound == (!*places || strstr(places, "notice")));
    trn_recipe_upgrade(&options, &(trn_recipe_listener){NULL, take_text, &found}, NULL);
    return found;
}

TEST(independent_mistakes_are_all_found_in_the_order_of_their_lines) {
    expect_findings("terrane: 2\n"
                    "ores: {coal: {block: cole, in: stone, veins: -1, sise: 3}}\n"
                    "fields:\n"
                    "  height: a + nothing\n"
                    "  a: perlin(\n"
                    "blocks: {stone: {glow: 2, color: red}, dirt: {}}\n"
                    "biomes: {land: {ground: [drit, rock], where: 1 +}}\n",
                    "2:22 2:46 2:50 4:15 5:12 6:24 6:34 7:26 7:32 7:48");
}

TEST(what_only_follows_from_a_mistake_is_not_reported) {
    const char *const cases[][2] = {
        {"fields: {a: 1 +, b: a * 2, height: \"perlin(b - 2)\"}\n" BLOCKS LAND, "2:15"},
        {"fields: {a: b, b: a, height: a + b}\n" BLOCKS LAND, "2:19"},
        {"param: {p: 1}\nfields: {height: p}\n" BLOCKS LAND, "2:1"},
        {"knobs: {p: 1}\nfields: {height: p}\n" BLOCKS LAND, "2:1"},
        {"params: {p: [1]}\nfields: {height: p}\n" BLOCKS LAND, "2:13"},
        {"curves: {c: [[0, 0]]}\nfields: {height: c(x)}\n" BLOCKS LAND, "2:13"},
        {"images: {m: {file: no.png}}\nfields: {height: m()}\n" BLOCKS LAND, "2:20"},
        {"fields: {height: 1}\nblocks: [stone]\n" LAND, "3:9"},
        {"fields: {height: 1}\nblocks: {stone: {}, sea: {class: liqid}}\nsea: {block: sea}\n" LAND,
         "3:34"},
        {"fields: {height: 1}\n" BLOCKS "biomes: {a: {grond: stone}}\n", "4:14"},
        {"fields: {height: 1}\n" BLOCKS LAND "caves: {a: {kind: wurm, pitch: 3}}\n", "5:19"},
        {"fields: {height: 1}\nblocks: {stone: &s {glow: 5}, dirt: *s}\n" LAND, "3:27"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char recipe[400];
        snprintf(recipe, sizeof recipe, "terrane: 2\n%s", cases[i][0]);
        expect_findings(recipe, cases[i][1]);
    }
}

TEST(a_name_that_is_unknown_in_several_places_is_one_mistake) {
    struct findings found = expect_findings("terrane: 2\nfields: {height: 1}\nblocks: {stne: {}}\n"
                                            "biomes:\n a: {ground: stone}\n b: {ground: stone}\n"
                                            " c: {ground: stone}\n",
                                            "5:14");
    expect_text(found.messages, "did you mean \"stne\"? (also on line 6, 7)");
}

TEST(a_key_of_another_kind_is_told_why_it_does_not_apply) {
    struct findings found = expect_findings("terrane: 2\nfields: {height: 1}\n" BLOCKS LAND
                                            "caves: {a: {kind: ravine, roof: 3}}\n",
                                            "5:27");
    expect_text(found.messages, "\"roof\" has no effect with `kind: ravine`");
}

static uint64_t digest_of(const char *recipe) {
    trn_world *world = test_world(recipe, 1);
    uint64_t digest = test_digest(world, (trn_box){-8, -12, -8, 16, 24, 16});
    trn_world_destroy(world);
    return digest;
}

// `written` is refused in version 2. In version 1 it is what `meant` is, and is upgraded to it.
static void expect_silence_ended(const char *format_start, const char *written, const char *meant,
                                 const char *rest, const char *mistake, const char *notice) {
    char recipe[600], upgraded[600];
    snprintf(recipe, sizeof recipe, "terrane: 2\n%s%s%s", format_start, written, rest);
    snprintf(upgraded, sizeof upgraded, "terrane: 2\n%s%s%s", format_start, meant, rest);
    expect_findings(recipe, mistake);
    expect_findings(upgraded, "");
    recipe[strlen("terrane: ")] = '1';
    struct findings found = expect_findings(recipe, notice);
    assert_string_equal(found.text, upgraded);
    assert_true(digest_of(recipe) == digest_of(upgraded));
}

TEST(a_tag_is_not_dropped_in_silence) {
    const char *rest = "\n" BLOCKS LAND;
    expect_silence_ended("fields:\n  wet: 1\n  height: ", "! wet", "wet", rest, "4:11",
                         "notice 4:11");
    expect_silence_ended("fields:", " !x {height: 1}", " {height: 1}", rest, "2:9", "notice 2:9");
    expect_findings("terrane: 2\nfields: {height: !!float 3}\n" BLOCKS LAND, "");
}

TEST(a_comma_that_could_be_within_a_number_is_refused) {
    const char *start = "fields:\n  height: ", *rest = "\n" BLOCKS LAND;
    expect_silence_ended(start, "perlin(1,5)", "perlin(1, 5)", rest, "3:19", "notice 3:11");
    expect_silence_ended(start, "max(x,0,5) + min(x, z)", "max(x,0, 5) + min(x, z)", rest, "3:18",
                         "notice 3:11");
    expect_findings("terrane: 2\nfields:\n  height: smoothstep(0,1,x)\n" BLOCKS LAND, "");
    expect_findings("terrane: 1\nfields:\n  height: max(x, 0,5)\n" BLOCKS LAND, "3:19");
}

TEST(a_number_beyond_a_fields_range_is_refused) {
    expect_silence_ended("fields: {height: 0}\n" BLOCKS "biomes: {land: {ground: [{dirt: ", "-5",
                         "0", "}, stone]}}\n", "4:33", "notice 4:33");
}

TEST(a_key_that_does_nothing_is_refused) {
    const char *start = "fields: {height: 4}\n" LAND "blocks: {stone: {glow: 1";
    expect_silence_ended(start, ", shape: flat", "", "}}\n", "4:34", "notice 4:27");
    expect_silence_ended(start, ", sway: 1", "", "}}\n", "4:27", "notice 4:27");
    expect_silence_ended(start, ", top: {tinted: all}", ", top: {}", "}}\n", "4:33", "notice 4:33");
}

TEST(a_list_of_names_with_no_value_is_refused) {
    expect_silence_ended("fields: {height: 4}\n" BLOCKS LAND
                         "ores:\n  a:\n    block: dirt\n    in: stone\n    biomes:",
                         "", " []", "\n", "9:12", "notice 9:12");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_mistakes_are_all_found_in_the_order_of_their_lines),
        cmocka_unit_test(what_only_follows_from_a_mistake_is_not_reported),
        cmocka_unit_test(a_name_that_is_unknown_in_several_places_is_one_mistake),
        cmocka_unit_test(a_key_of_another_kind_is_told_why_it_does_not_apply),
        cmocka_unit_test(a_tag_is_not_dropped_in_silence),
        cmocka_unit_test(a_comma_that_could_be_within_a_number_is_refused),
        cmocka_unit_test(a_number_beyond_a_fields_range_is_refused),
        cmocka_unit_test(a_key_that_does_nothing_is_refused),
        cmocka_unit_test(a_list_of_names_with_no_value_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
