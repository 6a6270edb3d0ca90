// Parsing the chunks of a .vox file. Nothing is allocated on the word of a count in the file.
#include "recipe/vox_chunks.h"

#include <string.h>

enum { MODEL_SIZE_LIMIT = 256 };

// Reading past the end, or finding nonsense, marks the cursor broken and gives zeros from then on.
struct cursor {
    const uint8_t *at;
    size_t left;
    bool is_broken;
};

static struct cursor take(struct cursor *cursor, uint64_t bytes) {
    if (cursor->is_broken || bytes > cursor->left) {
        cursor->is_broken = true;
        return (struct cursor){.at = cursor->at, .is_broken = true};
    }
    struct cursor piece = {.at = cursor->at, .left = bytes};
    cursor->at += bytes;
    cursor->left -= bytes;
    return piece;
}

static int32_t take_integer(struct cursor *cursor) {
    struct cursor piece = take(cursor, 4);
    return piece.is_broken ? 0 : vox_integer(piece.at);
}

static uint32_t take_count(struct cursor *cursor) {
    return (uint32_t)take_integer(cursor);
}

static bool equals(struct cursor text, const char *word) {
    return text.left == strlen(word) && memcmp(text.at, word, text.left) == 0;
}

// Some exporters write a fraction, which is dropped.
static int64_t take_decimal(struct cursor *text) {
    while (text->left && *text->at == ' ') {
        take(text, 1);
    }
    bool is_negative = text->left && *text->at == '-';
    take(text, is_negative);
    int64_t value = 0;
    int digits = 0;
    for (; text->left && *text->at >= '0' && *text->at <= '9' && digits < 10; digits++) {
        value = value * 10 + (*take(text, 1).at - '0');
    }
    text->is_broken |= digits == 0 || (text->left && *text->at != ' ' && *text->at != '.');
    while (!text->is_broken && text->left && *text->at != ' ') {
        take(text, 1);
    }
    return is_negative ? -value : value;
}

// Two bits for the axis of each of the first two rows, then a bit for each row's sign.
static bool unpack_rotation(int64_t bits, struct vox_transform *transform) {
    int first = (int)(bits & 3);
    int second = (int)(bits >> 2 & 3);
    if (bits < 0 || bits > 127 || first == 3 || second == 3 || first == second) {
        return false;
    }
    transform->axis[0] = first;
    transform->axis[1] = second;
    transform->axis[2] = 3 - first - second;
    for (int row = 0; row < 3; row++) {
        transform->sign[row] = bits >> (4 + row) & 1 ? -1 : 1;
    }
    return true;
}

// The keys that matter here, from any of the format's dictionaries.
struct attributes {
    bool is_hidden;
    int64_t frame;
    struct vox_transform transform;
};

static struct attributes take_attributes(struct cursor *cursor) {
    struct attributes attributes = {.transform = VOX_IDENTITY};
    for (uint32_t count = take_count(cursor); count && !cursor->is_broken; count--) {
        struct cursor key = take(cursor, take_count(cursor));
        struct cursor value = take(cursor, take_count(cursor));
        if (equals(key, "_hidden")) {
            attributes.is_hidden = equals(value, "1");
        } else if (equals(key, "_f")) {
            attributes.frame = take_decimal(&value);
        } else if (equals(key, "_r")) {
            cursor->is_broken |= !unpack_rotation(take_decimal(&value), &attributes.transform);
        } else if (equals(key, "_t")) {
            for (int axis = 0; axis < 3; axis++) {
                attributes.transform.offset[axis] = take_decimal(&value);
            }
        }
        cursor->is_broken |= value.is_broken;
    }
    return attributes;
}

static void take_transform(struct cursor *cursor, struct vox_node *node) {
    node->children = take(cursor, 4).at;
    node->child_count = 1;
    take(cursor, 4); // reserved
    node->layer = take_integer(cursor);
    int64_t earliest = INT64_MAX;
    for (uint32_t count = take_count(cursor); count && !cursor->is_broken; count--) {
        struct attributes frame = take_attributes(cursor);
        if (frame.frame < earliest) {
            earliest = frame.frame;
            node->transform = frame.transform;
        }
    }
}

static void take_group(struct cursor *cursor, struct vox_node *node) {
    node->child_count = take_count(cursor);
    node->children = take(cursor, 4 * (uint64_t)node->child_count).at;
}

static void take_shape(struct cursor *cursor, struct vox_node *node) {
    int64_t earliest = INT64_MAX;
    for (uint32_t count = take_count(cursor); count && !cursor->is_broken; count--) {
        int32_t model = take_integer(cursor);
        int64_t frame = take_attributes(cursor).frame;
        if (frame < earliest) {
            earliest = frame;
            node->has_model = true;
            node->model = model;
        }
    }
}

static bool read_node(struct vox_chunks *chunks, struct cursor *content, struct arena *arena,
                      void (*take_rest)(struct cursor *, struct vox_node *)) {
    chunks->nodes = arena_reserve(arena, chunks->nodes, &chunks->node_capacity,
                                  chunks->node_count + 1, sizeof *chunks->nodes);
    if (!chunks->nodes) {
        return error_out_of_memory(chunks->error);
    }
    struct vox_node *node = &chunks->nodes[chunks->node_count++];
    *node = (struct vox_node){.id = take_integer(content), .layer = -1, .transform = VOX_IDENTITY};
    node->is_hidden = take_attributes(content).is_hidden;
    take_rest(content, node);
    return true;
}

static bool read_layer(struct vox_chunks *chunks, struct cursor *content, struct arena *arena) {
    int32_t id = take_integer(content);
    if (!take_attributes(content).is_hidden || id < 0) {
        return true;
    }
    chunks->hidden_layers =
        arena_reserve(arena, chunks->hidden_layers, &chunks->hidden_layer_capacity,
                      chunks->hidden_layer_count + 1, sizeof *chunks->hidden_layers);
    if (!chunks->hidden_layers) {
        return error_out_of_memory(chunks->error);
    }
    chunks->hidden_layers[chunks->hidden_layer_count++] = id;
    return true;
}

static bool read_size(struct vox_chunks *chunks, struct cursor *content, struct arena *arena) {
    struct vox_model model = {0};
    for (int axis = 0; axis < 3; axis++) {
        model.size[axis] = take_integer(content);
        if (model.size[axis] < 0 || model.size[axis] > MODEL_SIZE_LIMIT) {
            return error_set(chunks->error, TRN_DAMAGED,
                             "%s: a model claims a side of %d voxels, and the format allows %d",
                             chunks->name, model.size[axis], MODEL_SIZE_LIMIT);
        }
    }
    chunks->models = arena_reserve(arena, chunks->models, &chunks->model_capacity,
                                   chunks->model_count + 1, sizeof *chunks->models);
    if (!chunks->models) {
        return error_out_of_memory(chunks->error);
    }
    chunks->models[chunks->model_count++] = model;
    return true;
}

static bool read_voxels(struct vox_chunks *chunks, struct cursor *content) {
    struct vox_model *model = chunks->model_count ? &chunks->models[chunks->model_count - 1] : NULL;
    if (!model || model->voxels) {
        return error_set(chunks->error, TRN_DAMAGED,
                         "%s: an XYZI chunk has no SIZE chunk before it", chunks->name);
    }
    model->voxel_count = take_count(content);
    model->voxels = take(content, 4 * (uint64_t)model->voxel_count).at;
    return true;
}

static bool read_chunk(struct vox_chunks *chunks, struct cursor id, struct cursor *content,
                       struct arena *arena) {
    if (equals(id, "SIZE")) {
        return read_size(chunks, content, arena);
    }
    if (equals(id, "XYZI")) {
        return read_voxels(chunks, content);
    }
    if (equals(id, "nTRN")) {
        return read_node(chunks, content, arena, take_transform);
    }
    if (equals(id, "nGRP")) {
        return read_node(chunks, content, arena, take_group);
    }
    if (equals(id, "nSHP")) {
        return read_node(chunks, content, arena, take_shape);
    }
    if (equals(id, "LAYR")) {
        return read_layer(chunks, content, arena);
    }
    if (equals(id, "RGBA")) {
        chunks->palette = take(content, 4 * (uint64_t)(VOX_COLOR_COUNT - 1)).at;
    }
    return true;
}

static bool fail_truncated(const struct vox_chunks *chunks, const trn_file *file) {
    return error_set(chunks->error, TRN_DAMAGED,
                     "%s: the file is truncated: it ends after %zu bytes, inside a chunk",
                     chunks->name, file->byte_count);
}

static bool read_children(struct vox_chunks *chunks, const trn_file *file, struct cursor children,
                          struct arena *arena) {
    while (children.left) {
        size_t offset = (size_t)(children.at - (const uint8_t *)file->bytes);
        struct cursor id = take(&children, 4);
        uint32_t content_bytes = take_count(&children);
        uint32_t child_bytes = take_count(&children);
        struct cursor content = take(&children, content_bytes);
        take(&children, child_bytes);
        if (children.is_broken) {
            return fail_truncated(chunks, file);
        }
        if (!read_chunk(chunks, id, &content, arena)) {
            return false;
        }
        if (content.is_broken) {
            return error_set(chunks->error, TRN_DAMAGED,
                             "%s: the %.4s chunk at byte %zu is damaged", chunks->name,
                             (const char *)id.at, offset);
        }
        if (chunks->node_count + chunks->model_count + chunks->hidden_layer_count >
            VOX_NODE_LIMIT) {
            return error_set(chunks->error, TRN_BEYOND_LIMIT,
                             "%s: the file has more than %d models and nodes", chunks->name,
                             VOX_NODE_LIMIT);
        }
    }
    return true;
}

bool vox_chunks_read(struct vox_chunks *chunks, const trn_file *file, struct arena *arena) {
    struct cursor cursor = {.at = file->bytes, .left = file->byte_count};
    if (!equals(take(&cursor, 4), "VOX ")) {
        return error_set(chunks->error, TRN_DAMAGED, "%s: not a MagicaVoxel file: %s", chunks->name,
                         file->byte_count ? "it does not begin with \"VOX \"" : "it is empty");
    }
    chunks->version = take_integer(&cursor);
    struct cursor id = take(&cursor, 4);
    uint32_t content_bytes = take_count(&cursor);
    uint32_t child_bytes = take_count(&cursor);
    take(&cursor, content_bytes);
    // Writers that stream their output leave this length at zero.
    struct cursor children = take(&cursor, child_bytes ? child_bytes : cursor.left);
    if (cursor.is_broken) {
        return fail_truncated(chunks, file);
    }
    if (!equals(id, "MAIN")) {
        return error_set(chunks->error, TRN_DAMAGED, "%s: the MAIN chunk is missing", chunks->name);
    }
    if (!read_children(chunks, file, children, arena)) {
        return false;
    }
    if (!chunks->model_count || !chunks->models[chunks->model_count - 1].voxels) {
        return error_set(chunks->error, TRN_DAMAGED, "%s: an XYZI chunk is missing", chunks->name);
    }
    return true;
}
