#include "recipe/markers.h"

enum { MARKER_LIMIT = 1024 }; // to a model

struct marking {
    const struct vox_scene *scene;
    struct voxel anchor;
    struct marker *markers;
    size_t count, capacity;
};

static void add_marker(struct marking *marking, struct entry item, int x, int y, int z) {
    if (marking->count == MARKER_LIMIT) {
        entry_fail(item, "this gives the model more than %d markers", MARKER_LIMIT);
        return;
    }
    marking->markers = arena_reserve(item.reader->arena, marking->markers, &marking->capacity,
                                     marking->count + 1, sizeof *marking->markers);
    if (entry_note(item, marking->markers || error_out_of_memory(item.reader->error))) {
        marking->markers[marking->count++] = (struct marker){
            entry_text(entry_key(item, "name")), x - marking->anchor.x, y, z - marking->anchor.z};
    }
}

static void mark_place(struct marking *marking, struct entry item) {
    const trn_model_info *info = &marking->scene->info;
    struct entry at = entry_key(item, "at");
    entry_list(at);
    int x = entry_integer(entry_item(at, 0)), y = entry_integer(entry_item(at, 1)),
        z = entry_integer(entry_item(at, 2));
    if (x >= info->width || y >= info->height || z >= info->depth) {
        entry_fail(at, "this lies outside the model, which runs from [0, 0, 0] to [%d, %d, %d]",
                   info->width - 1, info->height - 1, info->depth - 1);
    }
    if (entry_ok(item)) {
        add_marker(marking, item, x, y, z);
    }
}

static void mark_color(struct marking *marking, struct entry item, struct entry number) {
    const struct vox_scene *scene = marking->scene;
    int color = entry_integer(number);
    if (entry_ok(item) && !scene->info.colors[color].voxel_count) {
        entry_fail(number,
                   "no voxel of the model has the colour %d; `terrane model` lists its colours",
                   color);
    }
    for (int y = 0; y < scene->info.height; y++) {
        for (uint32_t i = scene->layer_starts[y]; i < scene->layer_starts[y + 1]; i++) {
            if (scene->voxels[i].color == color && entry_ok(item)) {
                add_marker(marking, item, scene->voxels[i].x, y, scene->voxels[i].z);
            }
        }
    }
}

void markers_read(struct entry list, const struct vox_scene *scene, struct voxel anchor,
                  struct model *model) {
    struct marking marking = {.scene = scene, .anchor = anchor};
    for (int i = 0, count = entry_list(list); i < count && entry_ok(list); i++) {
        struct entry item = entry_item(list, i), color = entry_key(item, "color");
        if (entry_exists(color)) {
            mark_color(&marking, item, color);
        } else {
            mark_place(&marking, item);
        }
    }
    model->markers = marking.markers;
    model->marker_count = (int)marking.count;
}
