// The .glb exporter: every block's faces, or with a step above 1 a coarse mesh of the land.
#include "io/export/gltf.h"

enum { COARSE_CELL_LIMIT = 1 << 25 };
static const double BLOCK_LIMIT = 0x1p30;

static bool prepare(struct export *export) {
    int64_t step = export->options.step;
    // Tiles of a coarse mesh meet only if they end on its corners.
    export->tile_span = export->tile_stride = (export->tile_span + step - 1) / step * step;
    trn_box box = export_largest_box(export);
    double cells = ceil((double)box.width / (double)step) * ceil((double)box.depth / (double)step);
    if (step > 1 && cells > COARSE_CELL_LIMIT) {
        return error_set(export->error, TRN_BEYOND_LIMIT,
                         "the limit for one coarse .glb file is %d squares, and this would have "
                         "%.0f; use --tile or a larger --step",
                         COARSE_CELL_LIMIT, cells);
    }
    return (step > 1 ||
            export_limit_volume(export, BLOCK_LIMIT, "use --tile, or --step for a coarse mesh")) &&
           export_describe(export, "step", json_integer(step)) &&
           export_describe(export, "plants", json_boolean(!export->options.no_plants && step == 1));
}

static bool write_glb(struct export *export, trn_box box, const char *path) {
    struct gltf gltf;
    bool added = gltf_begin(&gltf, export, path) &&
                 (export->options.step > 1 ? glb_add_coarse_land : glb_add_blocks)(&gltf, box);
    trn_box whole = export->options.box;
    return gltf_finish(&gltf, added,
                       (trn_vector){(double)(box.x - whole.x), 0, (double)(box.z - whole.z)});
}

const struct exporter glb_exporter = {
    .format = {.name = "glb",
               .summary = "meshes for Blender, Godot, Unreal and the web",
               .options = TAKES("--step", "--approximate", "--no-plants", "--tile")},
    .prepare = prepare,
    .write = write_glb,
};
