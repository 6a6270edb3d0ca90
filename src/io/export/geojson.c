// The river network as GeoJSON: a LineString for each reach that touches the box's footprint. Each
// is written as it is found, so that a box of any size takes little memory.
#include "io/export/exporter.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <terrane/rivers.h>

// GIS tools take coordinates as degrees, with the second growing to the north. This reference
// system says that they are metres east and south. RFC 7946 has no `crs`, but GDAL reads it.
#define REFERENCE_SYSTEM "+proj=eqc +axis=esu +units=m +datum=WGS84 +type=crs"

struct writer {
    const trn_box *box;
    struct output *output;
    trn_progress progress;
    double done;
    bool has_features;
};

// To a thousandth, with a point in every locale. Rounding down keeps a level's block.
static bool write_number(struct output *output, const char *before, double value) {
    int64_t thousandths = (int64_t)floor(value * 1000);
    return output_print(output, "%s%s%" PRId64 ".%03d", before, thousandths < 0 ? "-" : "",
                        imaxabs(thousandths) / 1000, (int)(imaxabs(thousandths) % 1000));
}

static bool write_reach(void *context, const trn_reach *reach) {
    static const char *const endings[] = {[TRN_END_RIVER] = "river",
                                          [TRN_END_LAKE] = "lake",
                                          [TRN_END_SEA] = "sea",
                                          [TRN_END_DRY] = "dry"};
    struct writer *writer = context;
    struct output *output = writer->output;
    char next[24] = "null";
    if (reach->next) {
        snprintf(next, sizeof next, "\"%016" PRIx64 "\"", reach->next);
    }
    output_print(output,
                 "%s\n{\"type\":\"Feature\",\"properties\":{\"id\":\"%016" PRIx64
                 "\",\"next\":%s,\"ends\":\"%s\"",
                 writer->has_features ? "," : "", reach->id, next, endings[reach->ends]);
    writer->has_features = true;
    write_number(output, ",\"discharge\":", reach->discharge);
    write_number(output, ",\"width\":", reach->width);
    output_print(output, "},\"geometry\":{\"type\":\"LineString\",\"coordinates\":[");
    for (size_t i = 0; i < reach->point_count; i++) {
        write_number(output, i == 0 ? "[" : "],[", reach->points[i].x);
        write_number(output, ",", reach->points[i].z);
        write_number(output, ",", reach->points[i].y);
    }
    // Reaches come roughly in order of z.
    double share = (reach->points[0].z - (double)writer->box->z) / (double)writer->box->depth;
    writer->done = fmax(writer->done, fmin(share, 1));
    return output_print(output, "]]}}") &&
           (!writer->progress.report ||
            writer->progress.report(writer->progress.context, writer->done));
}

static bool write_geojson(struct export *export, trn_box box, const char *path) {
    struct output *output = export_open(export, path);
    struct writer writer = {.box = &box, .output = output, .progress = export->options.progress};
    bool written =
        output &&
        output_print(output,
                     "{\"type\":\"FeatureCollection\",\"crs\":{\"type\":\"name\","
                     "\"properties\":{\"name\":\"" REFERENCE_SYSTEM "\"}},\"features\":[") &&
        trn_world_rivers(export->world, &box, write_reach, &writer, export->error) &&
        output_print(output, "\n]}\n");
    return output_finish(output, written, export->error);
}

const struct exporter geojson_exporter = {
    .format = {.name = "geojson", .summary = "the river network", .options = TAKES(NULL)},
    .write = write_geojson,
};
