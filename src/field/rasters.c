// Pictures laid on the world, read with Catmull-Rom splines, which pass through every pixel and
// have no creases between them.
#include "field/names.h"

#include "base/scalar.h"

#define FULL_SCALE 65535.0f

static float pixel_at(const struct raster *raster, int x, int z) {
    x = clamp_int(x, 0, raster->width - 1);
    z = clamp_int(z, 0, raster->depth - 1);
    return raster->pixels[(size_t)z * (size_t)raster->width + (size_t)x];
}

// Between the middle two of four evenly spaced values.
static float spline(const float at[4], float share) {
    float leaving = (at[2] - at[0]) / 2;
    float arriving = (at[3] - at[1]) / 2;
    float rise = at[2] - at[1];
    float cubic = leaving + arriving - 2 * rise;
    return at[1] + share * (leaving + share * (rise - leaving - cubic + share * cubic));
}

float raster_sample(const struct raster *raster, float x, float z) {
    x = clamp_float(x, 0, (float)(raster->width - 1));
    z = clamp_float(z, 0, (float)(raster->depth - 1));
    int left = (int)x;
    int top = (int)z;
    float rows[4];
    for (int row = 0; row < 4; row++) {
        float values[4];
        for (int column = 0; column < 4; column++) {
            values[column] = pixel_at(raster, left + column - 1, top + row - 1);
        }
        rows[row] = spline(values, x - (float)left);
    }
    return clamp_float(spline(rows, z - (float)top) / FULL_SCALE, 0, 1);
}

// A sample's place along one axis, in pixels from the first pixel's middle.
static field_id pixel_place(struct field_graph *graph, const struct painting *painting, int axis) {
    int64_t centre = axis == AXIS_X ? painting->center_x : painting->center_z;
    int middle = (axis == AXIS_X ? painting->values.width : painting->values.depth) / 2;
    field_id blocks = graph_coordinate(graph, axis, (double)centre);
    return graph_op_by(graph, OP_ADD, graph_op_by(graph, OP_DIVIDE, blocks, painting->scale),
                       (float)middle);
}

// 0 outside the picture, and 1 further inside than its fade.
static field_id edge_share(struct field_graph *graph, const struct painting *painting,
                           field_id place, int pixel_count) {
    field_id to_start = graph_op_by(graph, OP_ADD, place, 0.5f);
    field_id to_end =
        graph_op2(graph, OP_SUBTRACT, graph_constant(graph, (float)pixel_count), to_start);
    field_id inside = graph_op2(graph, OP_MIN, to_start, to_end);
    if (painting->fade == 0) {
        return graph_op2(graph, OP_LESS_OR_EQUAL, NODE_ZERO, inside);
    }
    field_id share = graph_clamp(
        graph, graph_op_by(graph, OP_MULTIPLY, inside, painting->scale / painting->fade), 0, 1);
    field_id eased = graph_op3(graph, OP_MULTIPLY_ADD, share, graph_constant(graph, -2),
                               graph_constant(graph, 3));
    return graph_op2(graph, OP_MULTIPLY, graph_op2(graph, OP_MULTIPLY, share, share), eased);
}

static field_id read_raster(struct call *call, const struct raster *raster, field_id x,
                            field_id z) {
    struct field_graph *graph = call->graph;
    uint64_t number = (uint64_t)(call->defined - graph->definitions);
    return graph_add(
        graph, (struct field_node){.operation = OP_RASTER,
                                   .operands = {x, z},
                                   .key = 2 * number + (raster == &call->defined->painting->cover),
                                   .detail = raster});
}

static field_id nearest_pixel(struct field_graph *graph, field_id place) {
    return graph_op1(graph, OP_FLOOR, graph_op_by(graph, OP_ADD, place, 0.5f));
}

field_id build_image(struct call *call) {
    struct field_graph *graph = call->graph;
    const struct painting *painting = call->defined->painting;
    field_id x = pixel_place(graph, painting, AXIS_X);
    field_id z = pixel_place(graph, painting, AXIS_Z);
    field_id share_x = edge_share(graph, painting, x, painting->values.width);
    field_id share_z = edge_share(graph, painting, z, painting->values.depth);
    if (call_argument(call, "smooth")->value.number <= 0) {
        x = nearest_pixel(graph, x);
        z = nearest_pixel(graph, z);
    }

    // The values are already multiplied by the cover, so clear pixels lend their neighbours
    // nothing.
    field_id outside = call_field(call, "outside");
    field_id low = call_field(call, "low");
    field_id base = low;
    field_id value = read_raster(call, &painting->values, x, z);
    if (painting->cover.pixels) {
        field_id cover = read_raster(call, &painting->cover, x, z);
        base = graph_op3(graph, OP_MIX, outside, low, cover);
        // Between pixels one spline may swing past the other, which would be whiter than white.
        value = graph_op2(graph, OP_MIN, value, cover);
    }
    field_id span = graph_op2(graph, OP_SUBTRACT, call_field(call, "high"), low);
    field_id painted = graph_op3(graph, OP_MULTIPLY_ADD, value, span, base);
    return graph_op3(graph, OP_MIX, outside, painted,
                     graph_op2(graph, OP_MULTIPLY, share_x, share_z));
}
