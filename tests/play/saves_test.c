#include "support/sandbox.h"

#include "play/saves.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

struct path {
    char text[PATH_MAX];
};

static struct path path_for(trn_world_options options, const char *more) {
    trn_world *world = sandbox_create_with(options, more);
    struct path path;
    trn_error error;
    expect(saves_find_path(world, &options, path.text, sizeof path.text, &error), "%s",
           error.message);
    trn_world_destroy(world);
    return path;
}

TEST(each_recipe_seed_and_setting_has_a_file_of_its_own) {
    char folder[] = "/tmp/terrane-XXXXXX";
    expect(mkdtemp(folder) && chdir(folder) == 0, "no temporary folder");
    assert_true(setenv("HOME", folder, 1) == 0 && setenv("XDG_DATA_HOME", "relative", 1) == 0);

    trn_world_options options = {.recipe = &sandbox_recipe, .seed = (uint64_t)-5};
    struct path first = path_for(options, ""), again = path_for(options, "");
    assert_string_equal(first.text, again.text);
    assert_ptr_equal(strstr(first.text, "/.local/share/terrane/sandbox_-5-"),
                     first.text + strlen(folder));

    struct path others[3] = {path_for(options, "  brick: {}\n")};
    others[1] = path_for((trn_world_options){.recipe = &sandbox_recipe, .seed = 5}, "");
    options.settings = &(trn_setting){"depth", 3};
    options.setting_count = 1;
    others[2] = path_for(options, "");
    for (int i = 0; i < 3; i++) {
        assert_string_not_equal(others[i].text, first.text);
    }
    assert_false(rmdir(".local/share/terrane") || rmdir(".local/share") || rmdir(".local") ||
                 rmdir(folder));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_recipe_seed_and_setting_has_a_file_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
