// A host that has set a locale with decimal commas gets the same worlds, files and messages.
#include "support/worlds.h"

#include <locale.h>
#include <stdio.h>
#include <terrane/export.h>
#include <terrane/map.h>
#include <unistd.h>

#define GERMAN "de_DE.ISO-8859-1"

static void run(const char *command) {
    expect(system(command) == 0, "this failed: %s", command); // NOLINT(cert-env33-c)
}

static void write_exports(trn_world *world) {
    static const struct {
        trn_format format;
        const char *path;
    } files[] = {{TRN_FORMAT_PNG, "a.png"},        {TRN_FORMAT_NPY, "a.npy"},
                 {TRN_FORMAT_GLB, "a.glb"},        {TRN_FORMAT_VOX, "a.vox"},
                 {TRN_FORMAT_SCHEM, "a.schem"},    {TRN_FORMAT_LUANTI, "a.luanti"},
                 {TRN_FORMAT_GEOJSON, "a.geojson"}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        trn_export_options options = {
            sizeof options, {0, 0, 0, 33, 200, 33}, files[i].format, files[i].path};
        if (files[i].format == TRN_FORMAT_PNG) {
            options.low = -0.5;
            options.high = 900.25;
            options.weights = TRN_WEIGHTS_BIOME;
        } else if (files[i].format == TRN_FORMAT_GEOJSON) {
            options.box = (trn_box){-900, 0, -900, 1800, 1, 1800};
        }
        trn_error error;
        expect(trn_export(world, &options, NULL, &error), "%s", error.message);
    }
}

static void write_everything(const char *folder) {
    assert_int_equal(chdir(folder), 0);
    trn_error error;
    trn_setting setting = {"warmth", 0.55};
    trn_world *world = test_world_with(
        "island", (trn_world_options){.seed = 2, .settings = &setting, .setting_count = 1});
    write_exports(world);
    trn_map_options map = {sizeof map, .width = 300, .height = 200, .layer = "moisture"};
    expect(trn_map_save(world, &map, "legend.png", &error), "%s", error.message);
    trn_world_destroy(world);
    assert_int_equal(chdir(".."), 0);
}

TEST(exports_and_maps_are_the_same_bytes) {
    run("mkdir plain german");
    assert_non_null(setlocale(LC_ALL, "C"));
    write_everything("plain");
    assert_non_null(setlocale(LC_ALL, GERMAN));
    write_everything("german");
    run("diff -r plain german && grep -q 'LineString' german/a.geojson");
}

TEST(messages_keep_their_decimal_points) {
    assert_non_null(setlocale(LC_ALL, GERMAN));
    expect_refused("terrane: 1\nparams: {a: {value: 2.5, min: 0.5, max: 1.5}}\n"
                   "fields: {height: 1}\nblocks: {stone: {}}\nbiomes: {land: {ground: stone}}\n",
                   2, 21, "is 2.5, and must be from 0.5 to 1.5");
}

static int enter_folder_with_locale(void **state) {
    static char folder[] = "/tmp/terrane-locale-XXXXXX";
    expect(mkdtemp(folder) && chdir(folder) == 0, "no temporary folder");
    *state = folder;
    run("localedef -i de_DE -f ISO-8859-1 ./" GERMAN); // needs Debian's package `locales`
    setenv("LOCPATH", folder, 1);
    expect(setlocale(LC_ALL, GERMAN), "the locale was not built");
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5");
    return 0;
}

static int remove_folder(void **state) {
    setlocale(LC_ALL, "C");
    run("rm -rf plain german " GERMAN);
    return rmdir(*state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exports_and_maps_are_the_same_bytes),
        cmocka_unit_test(messages_keep_their_decimal_points),
    };
    return cmocka_run_group_tests(tests, enter_folder_with_locale, remove_folder);
}
