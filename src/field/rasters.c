// Pictures laid on the world. They are read with cubic splines, which pass through every pixel and
// have no creases between them.
#include "field/names.h"

#include "base/scalar.h"

#include <assert.h>

static float pixel_at(const struct raster *raster, int x, int z) {
    x = clamp_int(x, 0, raster->width - 1);
    z = clamp_int(z, 0, raster->depth - 1);
    size_t index = (size_t)z * (size_t)raster->width + (size_t)x;
    return raster->pixels ? (float)raster->pixels[index] : raster->fractions[index];
}

// A Catmull-Rom spline swings past a sudden step, which digs a moat at the foot of a cliff. It does
// not if each slope is at most three times the rise on either side (Fritsch and Carlson, 1980).
static float limit_slope(float slope, float rise_before, float rise_after) {
    return clamp_float(slope, 3 * min_float(0, max_float(rise_before, rise_after)),
                       3 * max_float(0, min_float(rise_before, rise_after)));
}

// Between the middle two of four evenly spaced values.
static float spline(const float at[4], float share, bool may_overshoot) {
    float leaving = (at[2] - at[0]) / 2;
    float arriving = (at[3] - at[1]) / 2;
    float rise = at[2] - at[1];
    if (!may_overshoot) {
        leaving = limit_slope(leaving, at[1] - at[0], rise);
        arriving = limit_slope(arriving, rise, at[3] - at[2]);
    }
    float cubic = leaving + arriving - 2 * rise;
    return at[1] + share * (leaving + share * (rise - leaving - cubic + share * cubic));
}

float raster_sample(const struct raster *raster, float x, float z) {
    assert(!raster->pixels != !raster->fractions);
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
        rows[row] = spline(values, x - (float)left, raster->may_overshoot);
    }
    float value = spline(rows, z - (float)top, raster->may_overshoot);
    return clamp_float(raster->pixels ? value / UINT16_MAX : value, 0, 1);
}

// A sample's place along one axis, in pixels from the first pixel's middle.
static field_id pixel_place(struct field_graph *graph, const struct painting *painting, int axis) {
    int64_t centre = axis == AXIS_X ? painting->center_x : painting->center_z;
    int middle =
        (axis == AXIS_X ? painting->stored.values.width : painting->stored.values.depth) / 2;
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

// `which` tells one of the picture's four rasters from the others.
static field_id read_raster(struct function_call *call, const struct raster *raster, int which,
                            field_id x, field_id z) {
    struct field_graph *graph = call->graph;
    uint64_t number = (uint64_t)(call->defined - graph->definitions);
    return graph_add(graph, (struct field_node){.operation = OP_RASTER,
                                                .operands = {x, z},
                                                .key = 4 * number + (uint64_t)which,
                                                .detail = raster});
}

// What a value of 0 stands for, and what a value of 1 adds to that.
struct value_scale {
    field_id low, span;
};

static struct value_scale value_scale_of(struct function_call *call) {
    struct field_graph *graph = call->graph;
    const struct painting *painting = call->defined->painting;
    const struct argument *low = call_argument(call, "low"), *high = call_argument(call, "high");
    if (!painting->holds_metres) {
        return (struct value_scale){
            low->value.node, graph_op2(graph, OP_SUBTRACT, high->value.node, low->value.node)};
    }
    if (low->is_given || high->is_given) {
        call->mistake = "this image's encoding gives metres, so leave out low and high; to scale "
                        "the heights, multiply the call";
        call->mistake_offset = low->is_given ? low->offset : high->offset;
    }
    field_id lowest = graph_constant(graph, painting->lowest);
    return (struct value_scale){lowest, graph_constant(graph, painting->span)};
}

static field_id nearest_pixel(struct field_graph *graph, field_id place) {
    return graph_op1(graph, OP_FLOOR, graph_op_by(graph, OP_ADD, place, 0.5f));
}

field_id build_image(struct function_call *call) {
    struct field_graph *graph = call->graph;
    const struct painting *painting = call->defined->painting;
    field_id x = pixel_place(graph, painting, AXIS_X);
    field_id z = pixel_place(graph, painting, AXIS_Z);
    field_id share_x = edge_share(graph, painting, x, painting->stored.values.width);
    field_id share_z = edge_share(graph, painting, z, painting->stored.values.depth);
    bool is_smooth = call_argument(call, "smooth")->value.number > 0;
    const struct painting_layers *layers = is_smooth ? &painting->smooth : &painting->stored;
    if (!is_smooth) {
        x = nearest_pixel(graph, x);
        z = nearest_pixel(graph, z);
    }

    // The values are already multiplied by the alpha, so clear pixels lend their neighbours
    // nothing.
    field_id outside = call_field(call, "outside");
    struct value_scale scale = value_scale_of(call);
    field_id base = scale.low;
    field_id value = read_raster(call, &layers->values, 2 * is_smooth, x, z);
    if (layers->alpha.pixels) {
        field_id alpha = read_raster(call, &layers->alpha, 2 * is_smooth + 1, x, z);
        base = graph_op3(graph, OP_MIX, outside, scale.low, alpha);
        // Between pixels one spline may swing past the other, which would be whiter than white.
        value = graph_op2(graph, OP_MIN, value, alpha);
    }
    field_id painted = graph_op3(graph, OP_MULTIPLY_ADD, value, scale.span, base);
    return graph_op3(graph, OP_MIX, outside, painted,
                     graph_op2(graph, OP_MULTIPLY, share_x, share_z));
}
