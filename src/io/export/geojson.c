// The river network as GeoJSON: a LineString for each reach that touches the box's footprint. Each
// is written as it is found, so that a box of any size takes little memory.
#include "io/export/exporter.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <terrane/rivers.h>

// GIS tools take coordinates as degrees, with the second growing to the north. This reference
// system says that they are metres east and south. RFC 7946 has no `crs`, but GDAL reads it.
#define REFERENCE_SYSTEM "+proj=eqc +axis=esu +units=m +datum=WGS84 +type=crs"

struct river_writer {
    const trn_box *box;
    struct output *output;
    trn_progress progress;
    double done;
    bool has_features;
};

// Rounding down keeps a level within its block.
static double to_thousandths(double value) {
    return floor(value * 1000) / 1000;
}

static json_t *json_id(uint64_t id) {
    return json_sprintf("%016" PRIx64, id);
}

static json_t *feature_of(const trn_reach *reach) {
    static const char *const endings[] = {[TRN_END_RIVER] = "river",
                                          [TRN_END_LAKE] = "lake",
                                          [TRN_END_SEA] = "sea",
                                          [TRN_END_DRY] = "dry"};
    json_t *points = json_array();
    for (size_t i = 0; i < reach->point_count; i++) {
        trn_vector at = reach->points[i];
        points = json_with_item(points, json_pack("[fff]", to_thousandths(at.x),
                                                  to_thousandths(at.z), to_thousandths(at.y)));
    }
    return json_pack("{ss s{so so ss sf sf} s{ss so}}", "type", "Feature", "properties", "id",
                     json_id(reach->id), "next", reach->next ? json_id(reach->next) : json_null(),
                     "ends", endings[reach->ends], "discharge", to_thousandths(reach->discharge),
                     "width", to_thousandths(reach->width), "geometry", "type", "LineString",
                     "coordinates", points);
}

static bool write_reach(void *context, const trn_reach *reach) {
    struct river_writer *writer = context;
    json_t *feature = feature_of(reach);
    char *text = json_dumps(feature, JSON_COMPACT | JSON_REAL_PRECISION(15));
    bool written =
        text ? output_print(writer->output, "%s\n%s", writer->has_features ? "," : "", text)
             : output_fail(writer->output, ENOMEM);
    free(text);
    json_decref(feature);
    writer->has_features = true;
    // Reaches come roughly in order of z.
    double share = (reach->points[0].z - (double)writer->box->z) / (double)writer->box->depth;
    writer->done = fmax(writer->done, fmin(share, 1));
    return written && (!writer->progress.report ||
                       writer->progress.report(writer->progress.context, writer->done));
}

static bool write_geojson(struct export *export, trn_box box, const char *path) {
    struct output *output = export_open(export, path);
    struct river_writer writer = {
        .box = &box, .output = output, .progress = export->options.progress};
    bool written =
        output &&
        output_print(output,
                     "{\"type\":\"FeatureCollection\",\"crs\":{\"type\":\"name\","
                     "\"properties\":{\"name\":\"" REFERENCE_SYSTEM "\"}},\"features\":[") &&
        trn_world_rivers(export->world, &box, write_reach, &writer, export->error) &&
        output_print(output, "\n]}\n");
    if (written && !writer.has_features) {
        export_notice(export, "no reach touches the box; only a recipe whose water has watersheds "
                              "has a river network");
    }
    return output_finish(output, written, export->error);
}

const struct exporter geojson_exporter = {
    .format = {.name = "geojson", .summary = "the river network", .options = TAKES(NULL)},
    .write = write_geojson,
};
