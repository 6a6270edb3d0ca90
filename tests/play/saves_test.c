#include "io/world_file_support.h"

#include "play/saves.h"

#include <terrane/recipe.h>

static const char original[] = "terrane: 1\n"
                               "params: {level: {value: 4, min: 0, max: 9}}\n"
                               "fields: {height: level + 2 * perlin(wavelength=50)}\n"
                               "blocks: {stone: {color: 100000}, brick: {}}\n"
                               "biomes: {land: {ground: [stone]}}\n";

static char notices[4 * PATH_BYTES];

static void keep_notice(void *context, const char *text) {
    (void)context;
    snprintf(notices + strlen(notices), sizeof notices - strlen(notices), "%s\n", text);
}

static int enter_data_folder(void **state) {
    return enter_folder(state) || setenv("XDG_DATA_HOME", *state, 1) ||
           setenv("APPDATA", *state, 1) || !platform_make_folder("terrane") || chdir("terrane");
}

static int leave_data_folder(void **state) {
    remove_files();
    return chdir("..") || rmdir("terrane") || leave_folder(state);
}

static trn_world *create_world(trn_world_options *options) {
    options->size = sizeof *options;
    options->threads = TRN_NO_THREADS;
    trn_error error;
    trn_world *world = trn_world_create(options, &error);
    expect(world, "%s", error.message);
    return world;
}

static void save_world(const char *path, trn_world_options options, bool has_building) {
    trn_world *world = create_world(&options);
    assert_true(trn_world_file_create(path, world, NULL));
    trn_world_destroy(world);
    trn_world_file *file = try_open(path, TRN_ACCESS_WRITE, NULL);
    sandbox_set(trn_world_file_world(file), 0, 900, 0, has_building);
    close_file(file);
}

// The name of the file that would be played, or the error.
static const char *find(trn_world_options options) {
    static struct save_place place;
    static trn_error error;
    notices[0] = '\0';
    trn_world *world = create_world(&options);
    bool is_found =
        saves_find(world, &options, (struct save_listener){keep_notice}, &place, &error);
    trn_world_destroy(world);
    assert_true(!is_found || place.is_new == (!platform_exists(place.path)));
    return is_found ? platform_last_part(place.path) : error.message;
}

#define RECIPE(name, text) .recipe = (&(trn_file){name, text, strlen(text)})

// The original with one piece replaced.
static const char *changed(const char *from, const char *to) {
    static char text[1024];
    const char *at = strstr(original, from);
    assert_non_null(at);
    snprintf(text, sizeof text, "%.*s%s%s", (int)(at - original), original, to, at + strlen(from));
    return text;
}

// As Terrane 0.1 names a world, after a digest of the recipe's text.
#define RELEASED_NAME "hills_-5-9f3c0a17d2e4b681.terrane"

static const char *find_recipe(const char *name, const char *text) {
    return find((trn_world_options){RECIPE(name, text), .seed = (uint64_t)-5});
}

static void save_recipe(const char *path, const char *text, bool has_building) {
    save_world(path, (trn_world_options){RECIPE("hills.yaml", text), .seed = (uint64_t)-5},
               has_building);
}

static void keep_text(void *context, const char *text) {
    *(char **)context = strdup(text);
}

TEST(a_recipe_that_is_only_written_differently_keeps_its_world) {
    save_recipe(RELEASED_NAME, original, true);
    static const char reformatted[] =
        "---\r\nbiomes:\r\n  land:\r\n    ground:\r\n    - 'stone'\r\n"
        "blocks:\r\n  stone: {color: \"100000\"}\r\n  brick:\r\n"
        "fields:\r\n  height: >\r\n    level+2.0*\r\n"
        "    perlin( wavelength = 50 )\r\n"
        "params: {level: {max: 9, min: 0, value: 4.0}}\r\n"
        "terrane: 1\r\n";
    char *upgraded = NULL;
    trn_world_options options = {.size = sizeof options, RECIPE("hills.yaml", original)};
    assert_true(trn_recipe_upgrade(
        &options, &(trn_recipe_listener){.text = keep_text, .context = (void *)&upgraded}, NULL));
    expect_text(upgraded, "terrane: 2");
    const char *const texts[] = {original, changed("fields", "# Hills.\nfields"), reformatted,
                                 upgraded};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_string_equal(find_recipe("hills.yaml", texts[i]), RELEASED_NAME);
        assert_string_equal(find_recipe("else/renamed.yaml", texts[i]), RELEASED_NAME);
        assert_string_equal(notices, "");
    }
    free(upgraded);
}

TEST(another_recipe_seed_or_setting_is_another_world_and_the_old_one_is_mentioned) {
    save_recipe("hills_-5-1.terrane", original, true);
    const char *const changes[][2] = {
        {"2 *", "3 *"},
        {"2 *", "20 *"},
        {"level +", "level -"},
        {"value: 4", "value: 5"},
        {"100000", "0001e5"},
        {"[stone]", "[brick]"},
        {"stone: {color: 100000}, brick: {}", "brick: {}, stone: {color: 100000}"},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        assert_string_equal(find_recipe("hills.yaml", changed(changes[i][0], changes[i][1])),
                            "hills_-5-2.terrane");
        expect_text(notices, "hills_-5-1.terrane");
    }
    trn_world_options options = {RECIPE("hills.yaml", original), .seed = 5};
    assert_string_equal(find(options), "hills_5-1.terrane");
    options.seed = (uint64_t)-5;
    options.settings = &(trn_setting){"level", 3};
    options.setting_count = 1;
    assert_string_equal(find(options), "hills_-5-2.terrane");
}

TEST(of_several_worlds_for_one_recipe_the_one_with_buildings_is_played) {
    const char *commented = changed("fields", "# Hills.\nfields");
    save_recipe("hills_-5-0.terrane", commented, false);
    save_recipe(RELEASED_NAME, original, true);
    assert_string_equal(find_recipe("hills.yaml", commented), RELEASED_NAME);
    save_recipe("hills_-5-b.terrane", commented, true);
    assert_string_equal(find_recipe("hills.yaml", commented), "hills_-5-b.terrane");
    expect_text(notices, RELEASED_NAME);
}

TEST(a_preset_keeps_its_worlds_when_its_text_and_parameters_change) {
    // As if this had been the preset when the worlds were made.
    static const char earlier[] = "terrane: 1\n"
                                  "params: {gone: {value: 1}, magnitude: {value: 3}}\n"
                                  "fields: {height: gone + magnitude}\n"
                                  "blocks: {stone: {}}\n"
                                  "biomes: {land: {ground: [stone]}}\n";
    const trn_setting settings[] = {{"magnitude", 20}, {"gone", 2}};
    trn_world_options then = {RECIPE("meadow", earlier), .seed = 1, .settings = settings};
    save_world("meadow_1.terrane", then, true);
    then.setting_count = 1;
    save_world("meadow_1-b.terrane", then, false);
    then.setting_count = 2;
    save_world("meadow_1-a.terrane", then, true);

    trn_world_options now = {.preset = "meadow", .seed = 1, .settings = settings};
    assert_string_equal(find(now), "meadow_1.terrane");
    now.setting_count = 1;
    assert_string_equal(find(now), "meadow_1-b.terrane");
    now.settings = &(trn_setting){"magnitude", 21};
    assert_string_equal(find(now), "meadow_1-1.terrane");
}

TEST(a_world_that_cannot_be_read_is_not_passed_over_for_a_new_one) {
    write_file(RELEASED_NAME, "ruined", 6);
    expect_text(find_recipe("hills.yaml", original), "this may be your world");
    assert_string_equal(find_recipe("other.yaml", original), "other_-5-1.terrane");
}

TEST(a_relative_data_folder_is_ignored) {
    needs_posix("XDG_DATA_HOME");
    char home[PATH_BYTES];
    assert_non_null(getcwd(home, sizeof home));
    assert_true(setenv("HOME", home, 1) == 0 && setenv("XDG_DATA_HOME", "relative", 1) == 0);
    assert_string_equal(find((trn_world_options){.preset = "meadow"}), "meadow_0.terrane");
    assert_false(rmdir(".local/share/terrane") || rmdir(".local/share") || rmdir(".local"));
}

#define IN_DATA_FOLDER(test)                                                                       \
    cmocka_unit_test_setup_teardown(test, enter_data_folder, leave_data_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_DATA_FOLDER(a_recipe_that_is_only_written_differently_keeps_its_world),
        IN_DATA_FOLDER(
            another_recipe_seed_or_setting_is_another_world_and_the_old_one_is_mentioned),
        IN_DATA_FOLDER(of_several_worlds_for_one_recipe_the_one_with_buildings_is_played),
        IN_DATA_FOLDER(a_preset_keeps_its_worlds_when_its_text_and_parameters_change),
        IN_DATA_FOLDER(a_world_that_cannot_be_read_is_not_passed_over_for_a_new_one),
        IN_DATA_FOLDER(a_relative_data_folder_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
