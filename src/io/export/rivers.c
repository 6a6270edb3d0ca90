// The river network, as one of the export formats.
#include "io/export/exporter.h"
#include "io/geojson.h"

static bool write_geojson(struct export *export, trn_box box, const char *path) {
    struct output *output = export_open(export, path);
    bool written = output && geojson_write_rivers(export->world, &box, output,
                                                  export->options.progress, export->error);
    return output_finish(output, written, export->error);
}

const struct exporter geojson_exporter = {.name = "geojson", .write = write_geojson};
