// Finding a recipe's text and reading its sections in order.
#include "recipe/recipe.h"

#include "base/platform.h"
#include "recipe/files.h"
#include "recipe/image.h"
#include "recipe/migrate.h"
#include "recipe/sections.h"

#include <string.h>

static bool find_preset(const char *name, trn_file *file, trn_error *error) {
    struct suggestion suggestion = suggestion_for(name ? name : "");
    const trn_preset *preset;
    for (size_t i = 0; (preset = trn_preset_at(i)); i++) {
        if (!name || strcmp(name, preset->name) == 0) {
            *file = (trn_file){preset->name, preset->text, strlen(preset->text)};
            return true;
        }
        suggestion_offer(&suggestion, preset->name);
    }
    return error_set(error, TRN_NOT_FOUND, "no preset is named \"%s\"%s", suggestion.wrong,
                     suggestion.hint);
}

static bool find_source(struct arena *arena, const trn_world_options *options, trn_file *file,
                        trn_error *error) {
    if (options->preset && (options->recipe_path || options->recipe)) {
        return error_set(error, TRN_BAD_ARGUMENT, "give a preset or a recipe, not both");
    }
    if (options->recipe) {
        *file = *options->recipe;
    } else if (options->recipe_path ? !platform_read_file(arena, options->recipe_path,
                                                          DOCUMENT_BYTE_LIMIT, file, error)
                                    : !find_preset(options->preset, file, error)) {
        return false;
    }
    const char *name = file->name ? file->name : "recipe";
    file->name = arena_copy_text(arena, name, strlen(name));
    return file->name || error_out_of_memory(error);
}

// A misspelt section would otherwise show as the unknown names that follow from it. Sections that
// are read late may be misspelt too, so only the early ones are looked for here.
static void check_early_sections(struct entry root) {
    static const char *const early[] = {"params", "curves", "images", "sea"};
    for (int i = 0; entry_is_mapping(root) && i < root.node->child_count; i++) {
        struct entry member = {root.reader, root.node->children[i]};
        struct suggestion suggestion;
        if (text_find_name(entry_name(member), early, COUNT_OF(early), sizeof *early, &suggestion) <
                0 &&
            suggestion.distance <= 1) {
            entry_fail_at_key(member, "unknown key \"%s\"%s", entry_name(member), suggestion.hint);
        }
    }
}

static void read_sections(struct entry root, const trn_world_options *options) {
    static void (*const readers[])(struct entry) = {
        blocks_read, biomes_read, water_read, flora_read, underground_read, requirement_read};
    recipe_migrate(root);
    check_early_sections(root);
    fields_read(root, options);
    for (size_t i = 0; i < COUNT_OF(readers) && entry_ok(root); i++) {
        readers[i](root);
    }
    root.reader->recipe->tramples_plants = entry_flag(entry_key(root, "trample_plants"), false);
    entry_check_keys(root);
    image_decode_textures(root.reader);
}

const struct recipe *recipe_load(struct arena *arena, const trn_world_options *options,
                                 enum simd_set simd, trn_error *error) {
    struct recipe *recipe = ARENA_NEW(arena, struct recipe, 1);
    struct field_graph *graph = field_graph_create(arena, options->seed, simd);
    struct file_source *files = file_source_create(options, arena);
    if (!recipe || !graph || !files) {
        error_out_of_memory(error);
        return NULL;
    }
    recipe->graph = graph;
    recipe->info.seed = options->seed;
    if (!find_source(arena, options, &recipe->info.recipe, error)) {
        return NULL;
    }
    if (options->recipe_path && !options->recipe) {
        files->paths[files->path_count++] = recipe->info.recipe.name;
    }
    struct node *root = document_parse(arena, &recipe->info.recipe, error);
    if (!root) {
        return NULL;
    }
    struct reader reader = {.recipe = recipe, .arena = arena, .files = files, .error = error};
    read_sections((struct entry){&reader, root}, options);
    recipe->info.files = files->used;
    recipe->info.file_count = files->used_count;
    recipe->info.source_paths = files->paths;
    recipe->info.source_path_count = files->path_count;
    recipe->info.block_count = (size_t)recipe->block_count;
    recipe->info.biome_count = (size_t)recipe->biome_count;
    recipe->document = root;
    return reader.failed ? NULL : recipe;
}
