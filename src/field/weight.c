#include "field/weight.h"

#include "base/scalar.h"
#include "field/graph.h"

enum {
    // As program.c and run.c take them.
    BYTES_OF_OLDER_NODE = 24,
    BYTES_OF_NEEDED_NODE = 170,
    KIBIBYTES_OF_FLAT_VALUE = 8,
    KIBIBYTES_OF_TALL_VALUE = 32,

    // A lone sample fills all lanes, and bears the whole cost of starting each step.
    POINT_LANES = 8,
    POINT_STEP_TIME = 12,
};

static double sample_time(const struct field_node *node) {
    if (node->operation == OP_NOISE || node->operation == OP_FREE_NOISE) {
        const struct noise *noise = node->detail;
        bool is_cellular = noise->shape.kind == NOISE_CELLULAR;
        int octave = noise->shape.dimensions == 2 ? (is_cellular ? 6 : 4) : (is_cellular ? 19 : 6);
        return octave * noise->octave_count;
    }
    switch (node->operation) {
    case OP_CONSTANT:
    case OP_OFFSET:
        return 0;
    case OP_CURVE:
        return 2 + 0.25 * ((const struct curve *)node->detail)->segment_count;
    case OP_RASTER:
        return 20;
    case OP_EXP2:
    case OP_LOG2:
    case OP_SINE:
    case OP_MODULO:
        return 1;
    default:
        return 0.3;
    }
}

enum state { UNREAD, READ, HELD_BY_CALLER };

// Walking back from the results, a node's value is held from its last reader until it is reached.
struct walk {
    const struct field_graph *graph;
    uint8_t *states; // by node
    int live_kibibytes, array_count;
};

static int value_kibibytes(const struct field_node *node) {
    return node->operation == OP_CONSTANT ? 0
           : node->axes >> AXIS_Y & 1     ? KIBIBYTES_OF_TALL_VALUE
                                          : KIBIBYTES_OF_FLAT_VALUE;
}

static void mark_read(struct walk *walk, field_id id, bool is_held) {
    const struct field_node *node = &walk->graph->nodes[id];
    if (walk->states[id] == UNREAD) {
        walk->states[id] = READ;
        walk->live_kibibytes += value_kibibytes(node);
    }
    if (is_held && walk->states[id] != HELD_BY_CALLER) {
        walk->states[id] = HELD_BY_CALLER;
        walk->array_count++;
    }
}

bool field_weigh(const struct field_graph *graph, const field_id *fields, int count,
                 struct field_weight *weight, struct arena *scratch) {
    field_id last = NODE_ZERO;
    for (int i = 0; i < count; i++) {
        last = max_int(last, fields[i]);
    }
    struct arena_mark mark = arena_mark(scratch);
    struct walk walk = {graph, .states = ARENA_NEW(scratch, uint8_t, last + 1)};
    if (!walk.states) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (fields[i] != FIELD_NONE) {
            mark_read(&walk, fields[i], true);
        }
    }
    *weight = (struct field_weight){.program_bytes = (double)last * BYTES_OF_OLDER_NODE};
    int most_kibibytes = 0;
    for (field_id id = last; id > NODE_ZERO; id--) {
        if (walk.states[id] == UNREAD) {
            continue;
        }
        const struct field_node *node = &graph->nodes[id];
        for (int i = 0; i < OPERAND_LIMIT; i++) {
            const struct field_node *operand = &graph->nodes[node->operands[i]];
            mark_read(&walk, node->operands[i], node->inputs && !operand->inputs && operand->axes);
        }
        most_kibibytes = max_int(most_kibibytes, walk.live_kibibytes);
        walk.live_kibibytes -= value_kibibytes(node);
        weight->sample_time += sample_time(node);
        weight->point_time += POINT_LANES * sample_time(node) + POINT_STEP_TIME;
        weight->program_bytes += BYTES_OF_NEEDED_NODE;
    }
    weight->batch_bytes = 1024.0 * most_kibibytes;
    weight->array_count = walk.array_count;
    arena_rewind(scratch, mark);
    return true;
}
