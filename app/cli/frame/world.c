// Opens the world that the common options name.
#include "cli/frame/call.h"

#include <string.h>
#include <sys/stat.h>

// A preset's name wins over a file of that name, which "./" reaches. A word that is neither goes
// to the library as a preset, whose error then suggests one.
static bool names_file(const char *recipe) {
    for (size_t i = 0; trn_preset_at(i); i++) {
        if (strcmp(trn_preset_at(i)->name, recipe) == 0) {
            return false;
        }
    }
    struct stat status;
    return strpbrk(recipe, "./") || stat(recipe, &status) == 0;
}

void world_options_name_recipe(trn_world_options *options, const char *recipe) {
    bool is_file = names_file(recipe);
    options->recipe_path = is_file ? recipe : NULL;
    options->preset = is_file ? NULL : recipe;
}

trn_world_options call_world_options(const struct call *call) {
    trn_world_options options = {
        .size = sizeof options,
        .threads = (int32_t)call_value(call, "threads")->integers[0],
    };
    if (call->command->takes_world) {
        world_options_name_recipe(&options, call_value(call, "recipe")->text);
        options.seed = trn_seed_from_text(call_value(call, "seed")->text);
        options.settings = call->settings;
        options.setting_count = call->setting_count;
        options.allow_outside_files = call_value(call, "allow-outside-files")->given;
    }
    return options;
}

trn_world *call_world(struct call *call) {
    if (!call->world) {
        trn_world_options options = call_world_options(call);
        trn_error error;
        call->world = trn_world_create(&options, &error);
        if (!call->world) {
            call_fail(call, &error);
        }
    }
    return call->world;
}

void call_close_world(struct call *call) {
    trn_world_destroy(call->world);
}
