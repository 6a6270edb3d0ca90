// Curves through control points: straight, or the monotone cubics of Fritsch and Butland (1984),
// which never overshoot a point.
#include "field/names.h"

#include "base/scalar.h"

static double secant(const struct curve_point *from) {
    return ((double)from[1].output - from->output) / ((double)from[1].input - from->input);
}

// The curve is flat beyond its ends, so it arrives there level.
static double tangent(const struct curve_point *points, int count, int at) {
    if (at == 0 || at == count - 1) {
        return 0;
    }
    double before = secant(points + at - 1), after = secant(points + at);
    if (before * after <= 0) {
        return 0;
    }
    double width_before = (double)points[at].input - points[at - 1].input;
    double width_after = (double)points[at + 1].input - points[at].input;
    double weight_before = 2 * width_after + width_before;
    double weight_after = width_after + 2 * width_before;
    return (weight_before + weight_after) / (weight_before / before + weight_after / after);
}

static struct curve_segment segment_from(const struct curve_point *points, int count, int at,
                                         bool is_smooth) {
    struct curve_segment segment = {.start = points[at].input, .terms = {points[at].output}};
    if (at == count - 1) {
        return segment;
    }
    double width = (double)points[at + 1].input - points[at].input;
    double rise = (double)points[at + 1].output - points[at].output;
    segment.scale = (float)fmin(1 / width, FIELD_VALUE_LIMIT);
    segment.terms[1] = (float)rise;
    if (is_smooth) {
        double leaving = tangent(points, count, at) * width;
        double arriving = tangent(points, count, at + 1) * width;
        segment.terms[1] = (float)leaving;
        segment.terms[2] = (float)(3 * rise - 2 * leaving - arriving);
        segment.terms[3] = (float)(leaving + arriving - 2 * rise);
    }
    return segment;
}

const struct curve *curve_create(struct arena *arena, const struct curve_point *points, int count,
                                 bool is_smooth) {
    struct curve *curve =
        arena_take(arena, 1, sizeof *curve + (size_t)count * sizeof curve->segments[0]);
    if (!curve) {
        return NULL;
    }
    *curve = (struct curve){points->output, points->output, is_smooth, count};
    for (int i = 0; i < count; i++) {
        curve->low = min_float(curve->low, points[i].output);
        curve->high = max_float(curve->high, points[i].output);
        curve->segments[i] = segment_from(points, count, i, is_smooth);
    }
    return curve;
}

field_id build_curve(struct function_call *call) {
    bool is_smooth = call->arguments[1].value.number > 0;
    uint64_t number = (uint64_t)(call->defined - call->graph->definitions);
    return graph_add(call->graph, (struct field_node){.operation = OP_CURVE,
                                                      .operands = {call->arguments[0].value.node},
                                                      .key = 2 * number + is_smooth,
                                                      .detail = call->defined->curves[is_smooth]});
}
