// Parsing the chunks of a .vox file. Nothing is allocated on the word of a count in the file.
#include "recipe/vox_chunks.h"

#include "base/scalar.h"
#include "base/text.h"

#include <string.h>

enum { MODEL_SIZE_LIMIT = 256 };

// Reading past the end, or finding nonsense, marks the cursor broken and gives zeros from then on.
struct vox_cursor {
    const uint8_t *at;
    size_t left;
    bool is_broken;
};

static struct vox_cursor take(struct vox_cursor *cursor, uint64_t bytes) {
    if (cursor->is_broken || bytes > cursor->left) {
        cursor->is_broken = true;
        return (struct vox_cursor){.at = cursor->at, .is_broken = true};
    }
    struct vox_cursor piece = {.at = cursor->at, .left = (size_t)bytes};
    cursor->at += bytes;
    cursor->left -= bytes;
    return piece;
}

static int32_t take_integer(struct vox_cursor *cursor) {
    struct vox_cursor piece = take(cursor, 4);
    return piece.is_broken ? 0 : vox_integer(piece.at);
}

static uint32_t take_count(struct vox_cursor *cursor) {
    return (uint32_t)take_integer(cursor);
}

static bool equals(struct vox_cursor text, const char *word) {
    return text.left == strlen(word) && memcmp(text.at, word, text.left) == 0;
}

// The format has whole numbers here. Some exporters add a fraction, which is dropped.
static int64_t take_decimal(struct vox_cursor *text) {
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
struct vox_attributes {
    bool is_hidden;
    int64_t frame;
    struct vox_transform transform;
};

static struct vox_attributes take_attributes(struct vox_cursor *cursor) {
    struct vox_attributes attributes = {.transform = VOX_IDENTITY};
    for (uint32_t count = take_count(cursor); count && !cursor->is_broken; count--) {
        struct vox_cursor key = take(cursor, take_count(cursor));
        struct vox_cursor value = take(cursor, take_count(cursor));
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

static void take_transform(struct vox_cursor *cursor, struct vox_node *node) {
    node->children = take(cursor, 4).at;
    node->child_count = 1;
    take(cursor, 4); // reserved
    node->layer = take_integer(cursor);
    int64_t earliest = INT64_MAX;
    for (uint32_t count = take_count(cursor); count && !cursor->is_broken; count--) {
        struct vox_attributes frame = take_attributes(cursor);
        if (frame.frame < earliest) {
            earliest = frame.frame;
            node->transform = frame.transform;
        }
    }
}

static void take_group(struct vox_cursor *cursor, struct vox_node *node) {
    node->child_count = take_count(cursor);
    node->children = take(cursor, 4 * (uint64_t)node->child_count).at;
}

static void take_shape(struct vox_cursor *cursor, struct vox_node *node) {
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

static bool read_node(struct vox_chunks *chunks, struct vox_cursor *content, struct arena *arena,
                      void (*take_rest)(struct vox_cursor *, struct vox_node *)) {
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

static bool read_layer(struct vox_chunks *chunks, struct vox_cursor *content, struct arena *arena) {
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

// A material's amount, such as "0.5" or "1e-05". The text has no zero at its end.
static float take_amount(struct vox_cursor *text) {
    char digits[32] = "";
    memcpy(digits, text->at, text->left < sizeof digits ? text->left : sizeof digits - 1);
    double amount = 0;
    text->is_broken |= !text_read_number(digits, &amount);
    return amount < 1000 ? (float)amount : 1000;
}

// A MATL chunk keeps the settings of every type that the artist has tried, so only those of its
// present `_type` count. Older files give the strength of any type as `_weight`.
static void read_material(struct vox_chunks *chunks, struct vox_cursor *content) {
    uint32_t color = take_count(content);
    struct vox_cursor type = {0};
    float weight = 1, emission = -1, power = 0, transparency = 0;
    for (uint32_t count = take_count(content); count && !content->is_broken; count--) {
        struct vox_cursor key = take(content, take_count(content));
        struct vox_cursor value = take(content, take_count(content));
        if (equals(key, "_type")) {
            type = value;
        } else if (equals(key, "_weight")) {
            weight = take_amount(&value);
        } else if (equals(key, "_emit")) {
            emission = take_amount(&value);
        } else if (equals(key, "_flux")) {
            power = take_amount(&value);
        } else if (equals(key, "_trans") || equals(key, "_alpha")) {
            transparency = take_amount(&value);
        }
        content->is_broken |= value.is_broken;
    }
    float glow = min_float(1, (emission < 0 ? weight : emission) * (1 + power));
    if (color < VOX_COLOR_COUNT) { // MagicaVoxel also writes a material 256, which no voxel has
        chunks->materials[color] =
            (struct vox_material){.is_clear = equals(type, "_glass") || equals(type, "_media") ||
                                              (equals(type, "_blend") && transparency > 0),
                                  .glow = equals(type, "_emit") ? glow : 0};
    }
}

// MATT is the chunk for materials before MagicaVoxel 0.99.
static void read_old_material(struct vox_chunks *chunks, struct vox_cursor *content) {
    enum { DIFFUSE, METAL, GLASS, EMISSIVE };
    uint32_t color = take_count(content);
    int32_t type = take_integer(content);
    int32_t bits = take_integer(content);
    float weight;
    memcpy(&weight, &bits, sizeof weight);
    if (color < VOX_COLOR_COUNT) {
        chunks->materials[color] = (struct vox_material){
            type == GLASS, type == EMISSIVE && weight > 0 ? min_float(1, weight) : 0};
    }
}

// IMAP has a byte for each place in the palette, though the specification says four.
static void read_palette_order(struct vox_chunks *chunks, struct vox_cursor *content) {
    content->is_broken |= content->left != VOX_COLOR_COUNT;
    chunks->palette_order = content->at;
}

static bool read_size(struct vox_chunks *chunks, struct vox_cursor *content, struct arena *arena) {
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

static bool read_voxels(struct vox_chunks *chunks, struct vox_cursor *content) {
    struct vox_model *model = chunks->model_count ? &chunks->models[chunks->model_count - 1] : NULL;
    if (!model || model->voxels) {
        return error_set(chunks->error, TRN_DAMAGED,
                         "%s: an XYZI chunk has no SIZE chunk before it", chunks->name);
    }
    model->voxel_count = take_count(content);
    model->voxels = take(content, 4 * (uint64_t)model->voxel_count).at;
    return true;
}

static bool read_chunk(struct vox_chunks *chunks, struct vox_cursor id, struct vox_cursor *content,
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
    } else if (equals(id, "IMAP") && !chunks->options.uses_stored_numbers) {
        read_palette_order(chunks, content);
    } else if (equals(id, "MATL") && !chunks->options.ignores_materials) {
        read_material(chunks, content);
    } else if (equals(id, "MATT") && !chunks->options.ignores_materials) {
        read_old_material(chunks, content);
    }
    return true;
}

static bool fail_truncated(const struct vox_chunks *chunks, const trn_file *file) {
    return error_set(chunks->error, TRN_DAMAGED,
                     "%s: the file is truncated: it ends after %zu bytes, inside a chunk",
                     chunks->name, file->byte_count);
}

static bool read_children(struct vox_chunks *chunks, const trn_file *file,
                          struct vox_cursor children, struct arena *arena) {
    while (children.left) {
        size_t offset = (size_t)(children.at - (const uint8_t *)file->bytes);
        struct vox_cursor id = take(&children, 4);
        uint32_t content_bytes = take_count(&children);
        uint32_t child_bytes = take_count(&children);
        struct vox_cursor content = take(&children, content_bytes);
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
    struct vox_cursor cursor = {.at = file->bytes, .left = file->byte_count};
    if (!equals(take(&cursor, 4), "VOX ")) {
        return error_set(chunks->error, TRN_DAMAGED, "%s: not a MagicaVoxel file: %s", chunks->name,
                         file->byte_count ? "it does not begin with \"VOX \"" : "it is empty");
    }
    chunks->version = take_integer(&cursor);
    struct vox_cursor id = take(&cursor, 4);
    uint32_t content_bytes = take_count(&cursor);
    uint32_t child_bytes = take_count(&cursor);
    take(&cursor, content_bytes);
    // Writers that stream their output leave this length at zero.
    struct vox_cursor children = take(&cursor, child_bytes ? child_bytes : cursor.left);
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
