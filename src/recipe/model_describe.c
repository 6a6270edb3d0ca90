// What `terrane model` says of a .vox file.
#include "base/embedded.h"
#include "base/error.h"
#include "base/platform.h"
#include "recipe/files.h"
#include "recipe/vox.h"

#include <string.h>
#include <terrane/tools_model.h>

extern const trn_file embedded_models[];

enum { FILE_BYTE_LIMIT = 256 << 20 };

static bool describe(trn_file file, struct arena *arena, struct model_info *info,
                     trn_error *error) {
    if (!file.bytes && strncmp(file.name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0) {
        const trn_file *builtin =
            embedded_find(embedded_models, file.name + strlen(BUILTIN_PREFIX));
        if (!builtin) {
            return error_set(error, TRN_NOT_FOUND, "there is no model %s", file.name);
        }
        file = *builtin;
    }
    if (!file.bytes && !platform_read_file(arena, file.name, FILE_BYTE_LIMIT, &file, error)) {
        return false;
    }
    const struct vox_scene *scene = vox_read(&file, arena, error);
    if (!scene) {
        return false;
    }
    *info = (struct model_info){.version = scene->version,
                                .width = scene->width,
                                .height = scene->height,
                                .depth = scene->depth,
                                .voxel_count = scene->voxel_count,
                                .model_count = scene->model_count,
                                .instance_count = scene->instance_count,
                                .has_palette = scene->has_palette};
    memcpy(info->colors, scene->palette, sizeof info->colors);
    memcpy(info->color_counts, scene->color_counts, sizeof info->color_counts);
    return true;
}

bool model_describe(const trn_file *file, const trn_allocator *allocator, struct model_info *info,
                    trn_error *error) {
    if (!file || (!file->bytes && !file->name)) {
        return error_set(error, TRN_BAD_ARGUMENT, "a model needs bytes or a path");
    }
    struct arena arena = arena_make(allocator ? allocator : &memory_default, 1 << 16);
    bool described = describe(*file, &arena, info, error);
    arena_destroy(&arena);
    return described;
}
