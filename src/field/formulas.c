// The functions that are short formulas over other operations.
//
// Two nodes are never made in one expression: C leaves their order open, and it sets the order of
// a program's instructions.
#include "field/functions.h"

#include "base/hash.h"
#include "base/scalar.h"

#define LN_2 0.693147180559945f

// Whole powers up to this are multiplied out, which is faster and more exact.
enum { WHOLE_POWER_LIMIT = 1024 };

static field_id argument(const struct function_call *call, int index) {
    return call->arguments[index].value.node;
}

field_id build_operation(struct function_call *call) {
    return graph_op3(call->graph, call->function->operation, argument(call, 0), argument(call, 1),
                     argument(call, 2));
}

field_id build_joined(struct function_call *call) {
    return argument(call, 0);
}

field_id build_average(struct function_call *call) {
    return graph_op_by(call->graph, OP_DIVIDE, argument(call, 0), (float)call->count);
}

// Adds a parabola that meets both lines with their own slopes. The variant is its sign.
field_id build_smooth_extreme(struct function_call *call) {
    struct field_graph *graph = call->graph;
    field_id a = argument(call, 0), b = argument(call, 1), width = argument(call, 2);
    int sign = call->function->variant;
    field_id gap = graph_op1(graph, OP_ABS, graph_op2(graph, OP_SUBTRACT, a, b));
    field_id overlap = graph_op2(graph, OP_SUBTRACT, width, gap);
    field_id share = graph_clamp(graph, graph_op2(graph, OP_DIVIDE, overlap, width), 0, 1);
    field_id square = graph_op2(graph, OP_MULTIPLY, share, share);
    field_id most = graph_op_by(graph, OP_MULTIPLY, width, 0.25f * (float)sign);
    field_id extreme = graph_op2(graph, sign > 0 ? OP_MAX : OP_MIN, a, b);
    return graph_op3(graph, OP_MULTIPLY_ADD, square, most, extreme);
}

field_id build_round(struct function_call *call) {
    struct field_graph *graph = call->graph;
    field_id whole = graph_op1(graph, OP_FLOOR, argument(call, 0));
    field_id fraction = graph_op2(graph, OP_SUBTRACT, argument(call, 0), whole);
    field_id goes_up = graph_op2(graph, OP_LESS_OR_EQUAL, graph_constant(graph, 0.5f), fraction);
    return graph_op2(graph, OP_ADD, whole, goes_up);
}

field_id build_ceil(struct function_call *call) {
    struct field_graph *graph = call->graph;
    field_id negated = graph_op2(graph, OP_SUBTRACT, NODE_ZERO, argument(call, 0));
    return graph_op2(graph, OP_SUBTRACT, NODE_ZERO, graph_op1(graph, OP_FLOOR, negated));
}

field_id build_sign(struct function_call *call) {
    field_id is_positive = graph_op2(call->graph, OP_LESS, NODE_ZERO, argument(call, 0));
    field_id is_negative = graph_op2(call->graph, OP_LESS, argument(call, 0), NODE_ZERO);
    return graph_op2(call->graph, OP_SUBTRACT, is_positive, is_negative);
}

static field_id whole_power(struct field_graph *graph, field_id base, int exponent) {
    field_id one = graph_constant(graph, 1), result = one;
    for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2) {
        result = bits % 2 ? graph_op2(graph, OP_MULTIPLY, result, base) : result;
        base = bits > 1 ? graph_op2(graph, OP_MULTIPLY, base, base) : base;
    }
    return exponent < 0 ? graph_op2(graph, OP_DIVIDE, one, result) : result;
}

// The power of a base that is 0 or negative, given that of its absolute value.
static field_id power_below_zero(struct field_graph *graph, field_id base, field_id exponent,
                                 field_id size) {
    field_id is_zeroth = graph_op2(graph, OP_EQUAL, exponent, NODE_ZERO);
    field_id parity = graph_op_by(graph, OP_MODULO, exponent, 2);
    field_id is_even = graph_op2(graph, OP_EQUAL, parity, NODE_ZERO);
    field_id sign = graph_op2(graph, OP_SUBTRACT, is_even, graph_op_by(graph, OP_EQUAL, parity, 1));
    field_id is_negative = graph_op2(graph, OP_LESS, base, NODE_ZERO);
    return graph_op3(graph, OP_SELECT, is_negative, graph_op2(graph, OP_MULTIPLY, size, sign),
                     is_zeroth);
}

field_id graph_power(struct field_graph *graph, field_id base, field_id exponent) {
    if (node_is_constant(graph, exponent)) {
        float value = node_value(graph, exponent);
        if (value == floorf(value) && fabsf(value) <= WHOLE_POWER_LIMIT) {
            return whole_power(graph, base, (int)value);
        }
        if (value == 0.5f) {
            return graph_op1(graph, OP_SQRT, base);
        }
    }
    field_id logarithm = graph_op1(graph, OP_LOG2, graph_op1(graph, OP_ABS, base));
    field_id size = graph_op1(graph, OP_EXP2, graph_op2(graph, OP_MULTIPLY, logarithm, exponent));
    return graph_op3(graph, OP_SELECT, base, size, power_below_zero(graph, base, exponent, size));
}

field_id build_power(struct function_call *call) {
    return graph_power(call->graph, argument(call, 0), argument(call, 1));
}

field_id build_exp(struct function_call *call) {
    field_id exponent = graph_op_by(call->graph, OP_MULTIPLY, argument(call, 0), 1 / LN_2);
    return graph_op1(call->graph, OP_EXP2, exponent);
}

field_id build_log(struct function_call *call) {
    field_id logarithm = graph_op1(call->graph, OP_LOG2, argument(call, 0));
    return graph_op_by(call->graph, OP_MULTIPLY, logarithm, LN_2);
}

// The variant counts quarter turns.
field_id build_sine(struct function_call *call) {
    field_id turns = graph_op_by(call->graph, OP_MULTIPLY, argument(call, 0), 1 / (2 * PI));
    turns = graph_op_by(call->graph, OP_ADD, turns, 0.25f * (float)call->function->variant);
    return graph_op1(call->graph, OP_SINE, turns);
}

static field_id length_of(struct field_graph *graph, const field_id *parts, int count) {
    field_id sum = NODE_ZERO;
    for (int i = 0; i < count; i++) {
        sum = graph_op2(graph, OP_ADD, sum, graph_op2(graph, OP_MULTIPLY, parts[i], parts[i]));
    }
    return graph_op1(graph, OP_SQRT, sum);
}

field_id build_length(struct function_call *call) {
    const field_id parts[] = {argument(call, 0), argument(call, 1), argument(call, 2)};
    return length_of(call->graph, parts, 3);
}

field_id build_remap(struct function_call *call) {
    struct field_graph *graph = call->graph;
    field_id past = graph_op2(graph, OP_SUBTRACT, argument(call, 0), argument(call, 1));
    field_id from_span = graph_op2(graph, OP_SUBTRACT, argument(call, 2), argument(call, 1));
    field_id to_span = graph_op2(graph, OP_SUBTRACT, argument(call, 4), argument(call, 3));
    field_id share = graph_op2(graph, OP_DIVIDE, past, from_span);
    return graph_op3(graph, OP_MULTIPLY_ADD, share, to_span, argument(call, 3));
}

field_id build_terrace(struct function_call *call) {
    struct field_graph *graph = call->graph;
    field_id step = argument(call, 1), sharpness = argument(call, 2);
    field_id steps = graph_op2(graph, OP_DIVIDE, argument(call, 0), step);
    field_id ledge = graph_op1(graph, OP_FLOOR, steps);
    field_id fraction = graph_op2(graph, OP_SUBTRACT, steps, ledge);
    field_id past_ledge = graph_op2(graph, OP_SUBTRACT, fraction, sharpness);
    field_id riser = graph_op2(graph, OP_SUBTRACT, graph_constant(graph, 1), sharpness);
    field_id climbed = graph_clamp(graph, graph_op2(graph, OP_DIVIDE, past_ledge, riser), 0, 1);
    return graph_op2(graph, OP_MULTIPLY, graph_op2(graph, OP_ADD, ledge, climbed), step);
}

field_id build_random(struct function_call *call) {
    field_id share = graph_constant(call->graph, hash_unit(hash_mix(call->salt)));
    return graph_op3(call->graph, OP_MIX, argument(call, 0), argument(call, 1), share);
}

field_id build_warp(struct function_call *call) {
    const field_id shifts[AXIS_COUNT] = {
        [AXIS_X] = argument(call, 1), [AXIS_Z] = argument(call, 2), [AXIS_Y] = argument(call, 3)};
    return graph_move(call->graph, argument(call, 0), shifts);
}

field_id build_slope(struct function_call *call) {
    struct field_graph *graph = call->graph;
    field_id value = argument(call, 0), run = argument(call, 1);
    field_id rises[2];
    for (int axis = 0; axis < 2; axis++) {
        field_id shifts[AXIS_COUNT] = {NODE_ZERO};
        shifts[axis] = run;
        rises[axis] = graph_op2(graph, OP_SUBTRACT, graph_move(graph, value, shifts), value);
    }
    return graph_op2(graph, OP_DIVIDE, length_of(graph, rises, 2), run);
}

static field_id distance_from(struct field_graph *graph, const struct argument centre[2]) {
    field_id parts[2];
    for (int axis = 0; axis < 2; axis++) {
        parts[axis] = graph_coordinate(graph, axis, centre[axis].value.number);
    }
    return length_of(graph, parts, 2);
}

field_id build_distance(struct function_call *call) {
    return distance_from(call->graph, call->arguments);
}

field_id build_radial(struct function_call *call) {
    struct field_graph *graph = call->graph;
    field_id distance = distance_from(graph, call->arguments + 1);
    field_id share = graph_op2(graph, OP_DIVIDE, distance, argument(call, 0));
    return graph_clamp(graph, graph_op2(graph, OP_SUBTRACT, graph_constant(graph, 1), share), 0, 1);
}
