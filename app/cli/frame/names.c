#include "cli/frame/names.h"

#include "platform.h"

#include <stdio.h>
#include <string.h>

struct name_hint name_hint_for(const char *wrong) {
    return (struct name_hint){.wrong = wrong};
}

void name_hint_offer(struct name_hint *hint, const char *name) {
    const char *rivals[] = {hint->nearest, name};
    bool is_first = !hint->nearest[0];
    if (trn_nearest_name(hint->wrong, rivals + is_first, 2 - is_first) == name) {
        snprintf(hint->nearest, sizeof hint->nearest, "%s", name);
        snprintf(hint->text, sizeof hint->text, "; did you mean \"%s\"?", hint->nearest);
    }
}

const trn_preset *preset_named(const char *name, struct name_hint *hint) {
    *hint = name_hint_for(name);
    const trn_preset *preset;
    for (size_t i = 0; (preset = trn_preset_at(i)) && strcmp(preset->name, name) != 0; i++) {
        name_hint_offer(hint, preset->name);
    }
    return preset;
}

// A preset's name wins over a file of that name, which "./" reaches.
static bool names_file(const char *recipe) {
    struct name_hint hint;
    return !preset_named(recipe, &hint) &&
           (strchr(recipe, '.') || platform_last_part(recipe) != recipe || platform_exists(recipe));
}

bool looks_like_recipe(const char *word) {
    struct name_hint hint;
    const char *extension = strrchr(word, '.');
    return preset_named(word, &hint) || (extension && (strcasecmp(extension, ".yaml") == 0 ||
                                                       strcasecmp(extension, ".yml") == 0));
}

void world_options_name_recipe(trn_world_options *options, const char *recipe) {
    bool is_file = names_file(recipe);
    options->recipe_path = is_file ? recipe : NULL;
    options->preset = is_file ? NULL : recipe;
}
