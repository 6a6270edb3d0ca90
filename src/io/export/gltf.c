#include "io/export/gltf.h"

#include "io/export/bytes.h"

#include <assert.h>
#include <inttypes.h>

enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    VERTEX_ARRAY = 34962,
    INDEX_ARRAY = 34963,
    NEAREST = 9728,
    NEAREST_MIPMAP_LINEAR = 9986,
};

static const char *const list_names[GLTF_LIST_COUNT] = {
    "nodes", "meshes", "materials", "textures", "images", "samplers", "accessors", "bufferViews"};

bool gltf_begin(struct gltf *gltf, struct export *export, const char *path) {
    *gltf = (struct gltf){.export = export};
    gltf->output = export_open(export, path);
    // The arrays wait in a file that never gets its name. A pipe has no folder to keep that in.
    char folder[PATH_BYTES], spare[PATH_BYTES + 16];
    if (export->is_streamed && platform_temporary_folder(folder)) {
        snprintf(spare, sizeof spare, "%s/terrane-arrays", folder);
        path = spare;
    } else if (export->is_streamed) {
        return error_set(export->error, TRN_FILE_ERROR, "there is no folder for temporary files");
    }
    gltf->arrays = gltf->output ? export_open(export, path) : NULL;
    return gltf->arrays;
}

// A failure is recorded here too, because jansson ignores the result of some of its callbacks.
static int append(const char *bytes, size_t count, void *context) {
    struct gltf_text *text = context;
    char *room =
        memory_reserve(&memory_default, text->bytes, &text->capacity, text->length + count, 1);
    if (!room) {
        text->is_out_of_memory = true;
        return -1;
    }
    memcpy(room + text->length, bytes, count);
    text->bytes = room;
    text->length += count;
    return 0;
}

static void print(struct gltf_text *text, const char *piece) {
    append(piece, strlen(piece), text);
}

static void print_value(struct gltf_text *text, const json_t *value, size_t flags) {
    if (!value || json_dump_callback(value, append, text, JSON_COMPACT | flags) != 0) {
        text->is_out_of_memory = true;
    }
}

int gltf_add(struct gltf *gltf, enum gltf_list list, json_t *entry) {
    struct gltf_text *text = &gltf->lists[list];
    append(",", text->count > 0, text);
    print_value(text, entry, 0);
    json_decref(entry);
    return text->count++;
}

static int add_view(struct gltf *gltf, const void *bytes, size_t count, int target) {
    assert(output_length(gltf->arrays) % 4 == 0);
    json_t *view =
        json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)output_length(gltf->arrays),
                  "byteLength", (json_int_t)count);
    if (target) {
        view = json_with_member(view, "target", json_integer(target));
    }
    if (target == VERTEX_ARRAY) {
        view = json_with_member(view, "byteStride", json_integer(sizeof(struct gltf_vertex)));
    }
    output_write(gltf->arrays, bytes, count);
    output_write(gltf->arrays, "\0\0", -count % 4);
    return gltf_add(gltf, GLTF_BUFFER_VIEWS, view);
}

static json_t *accessor(int view, size_t offset, int component, int count, const char *type) {
    return json_pack("{si si si si ss}", "bufferView", view, "byteOffset", (int)offset,
                     "componentType", component, "count", count, "type", type);
}

int gltf_add_texture(struct gltf *gltf, const void *png, size_t byte_count) {
    int view = add_view(gltf, png, byte_count, 0);
    // Blender has one filter for near and far, and keeps pixels sharp only if both are NEAREST.
    if (gltf->lists[GLTF_SAMPLERS].count == 0) {
        gltf_add(gltf, GLTF_SAMPLERS,
                 json_pack("{si si}", "magFilter", NEAREST, "minFilter", NEAREST_MIPMAP_LINEAR));
    }
    int image = gltf_add(gltf, GLTF_IMAGES,
                         json_pack("{si ss}", "bufferView", view, "mimeType", "image/png"));
    return gltf_add(gltf, GLTF_TEXTURES, json_pack("{si si}", "sampler", 0, "source", image));
}

static int add_positions(struct gltf *gltf, int view, const struct gltf_vertex *vertices,
                         int count) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = min_float(low[axis], vertices[i].position[axis]);
            high[axis] = max_float(high[axis], vertices[i].position[axis]);
        }
    }
    json_t *positions = accessor(view, 0, FLOAT, count, "VEC3");
    positions = json_with_member(positions, "min", json_pack("[fff]", low[0], low[1], low[2]));
    positions = json_with_member(positions, "max", json_pack("[fff]", high[0], high[1], high[2]));
    return gltf_add(gltf, GLTF_ACCESSORS, positions);
}

// The largest 16-bit index is forbidden, since it would restart a strip.
static int add_indices(struct gltf *gltf, uint32_t *indices, int count, int vertex_count) {
    bool is_short = vertex_count <= UINT16_MAX;
    for (int i = 0; is_short && i < count; i++) {
        put_little_16((uint8_t *)indices + 2 * i, indices[i]);
    }
    int view = add_view(gltf, indices, (size_t)count * (is_short ? 2 : 4), INDEX_ARRAY);
    return gltf_add(gltf, GLTF_ACCESSORS,
                    accessor(view, 0, is_short ? UNSIGNED_SHORT : UNSIGNED_INT, count, "SCALAR"));
}

json_t *gltf_primitive(struct gltf *gltf, const struct gltf_vertex *vertices, int vertex_count,
                       uint32_t *indices, int index_count, int material, bool is_textured) {
    assert(vertex_count > 0 && index_count > 0 && index_count % 3 == 0);
    int view = add_view(gltf, vertices, sizeof *vertices * vertex_count, VERTEX_ARRAY);
    int positions = add_positions(gltf, view, vertices, vertex_count);
    int normals =
        gltf_add(gltf, GLTF_ACCESSORS,
                 accessor(view, offsetof(struct gltf_vertex, normal), FLOAT, vertex_count, "VEC3"));
    json_t *entry =
        accessor(view, offsetof(struct gltf_vertex, color), UNSIGNED_SHORT, vertex_count, "VEC4");
    entry = json_with_member(entry, "normalized", json_true());
    json_t *attributes = json_pack("{si si si}", "POSITION", positions, "NORMAL", normals,
                                   "COLOR_0", gltf_add(gltf, GLTF_ACCESSORS, entry));
    if (is_textured) {
        entry = accessor(view, offsetof(struct gltf_vertex, uv), FLOAT, vertex_count, "VEC2");
        attributes = json_with_member(attributes, "TEXCOORD_0",
                                      json_integer(gltf_add(gltf, GLTF_ACCESSORS, entry)));
    }
    return json_pack("{so si si}", "attributes", attributes, "indices",
                     add_indices(gltf, indices, index_count, vertex_count), "material", material);
}

void gltf_add_mesh_node(struct gltf *gltf, json_t *primitives, trn_position at) {
    gltf->is_out_of_memory |= !primitives;
    if (json_array_size(primitives) > 0) {
        int mesh = gltf_add(gltf, GLTF_MESHES, json_pack("{sO}", "primitives", primitives));
        json_t *name = json_sprintf("land %" PRId64 " %" PRId64 " %" PRId64, at.x, at.y, at.z);
        gltf_add(gltf, GLTF_NODES,
                 json_pack("{so si so}", "name", name, "mesh", mesh, "translation",
                           json_triple(at.x, at.y, at.z)));
    }
    json_decref(primitives);
}

static bool check_length(const struct gltf *gltf, uint64_t bytes) {
    return bytes <= UINT32_MAX ||
           error_set(gltf->export->error, TRN_BEYOND_LIMIT,
                     "the limit for one .glb file is 4 GiB; use --tile or --step");
}

bool gltf_has_room(const struct gltf *gltf) {
    // Writing nothing tells whether an earlier write has failed.
    return output_write(gltf->arrays, NULL, 0) && check_length(gltf, output_length(gltf->arrays));
}

static void add_root(struct gltf *gltf, trn_vector shift) {
    json_t *children = json_array();
    for (int i = 0; i < gltf->lists[GLTF_NODES].count; i++) {
        children = json_with_item(children, json_integer(i));
    }
    json_t *root =
        json_pack("{ss s[fff]}", "name", "terrain", "translation", shift.x, shift.y, shift.z);
    if (gltf->lists[GLTF_NODES].count > 0) {
        root = json_with_member(root, "children", json_incref(children));
    }
    json_decref(children);
    gltf_add(gltf, GLTF_NODES, root);
}

// jansson writes the members that are small, and the lists, which are text already, are spliced in.
static void print_json(const struct gltf *gltf, struct gltf_text *json) {
    json_t *head = json_pack("{s{ss ss sO} si s[{s[i]}]}", "asset", "version", "2.0", "generator",
                             "Terrane", "extras", gltf->export->description, "scene", 0, "scenes",
                             "nodes", gltf->lists[GLTF_NODES].count - 1);
    json_int_t array_bytes = (json_int_t)output_length(gltf->arrays);
    if (array_bytes > 0) {
        head = json_with_member(head, "buffers", json_pack("[{sI}]", "byteLength", array_bytes));
    }
    print(json, "{");
    print_value(json, head, JSON_EMBED);
    json_decref(head);
    for (int i = 0; i < GLTF_LIST_COUNT; i++) {
        const struct gltf_text *list = &gltf->lists[i];
        json->is_out_of_memory |= list->is_out_of_memory;
        if (list->length > 0) {
            print(json, ",\"");
            print(json, list_names[i]);
            print(json, "\":[");
            append(list->bytes, list->length, json);
            print(json, "]");
        }
    }
    print(json, "}");
    append("   ", -json->length % 4, json);
}

static bool write_chunks(struct gltf *gltf, const struct gltf_text *json) {
    uint64_t array_bytes = output_length(gltf->arrays);
    uint8_t start[20], middle[8];
    uint64_t total = sizeof start + json->length + (array_bytes ? sizeof middle + array_bytes : 0);
    uint8_t *at = put_little_32(put_little_32(put_bytes(start, "glTF", 4), 2), (uint32_t)total);
    put_bytes(put_little_32(at, (uint32_t)json->length), "JSON", 4);
    put_bytes(put_little_32(middle, (uint32_t)array_bytes), "BIN", 4);
    return check_length(gltf, total) && output_write(gltf->output, start, sizeof start) &&
           output_write(gltf->output, json->bytes, json->length) &&
           output_write(gltf->output, middle, array_bytes ? sizeof middle : 0) &&
           output_copy(gltf->output, gltf->arrays);
}

bool gltf_finish(struct gltf *gltf, bool succeeded, trn_vector shift) {
    trn_error *error = gltf->export->error;
    struct gltf_text json = {0};
    if (succeeded) {
        add_root(gltf, shift);
        print_json(gltf, &json);
        bool is_whole = !json.is_out_of_memory && !gltf->is_out_of_memory;
        succeeded = is_whole ? write_chunks(gltf, &json) : error_out_of_memory(error);
    }
    memory_release(&memory_default, json.bytes);
    for (int i = 0; i < GLTF_LIST_COUNT; i++) {
        memory_release(&memory_default, gltf->lists[i].bytes);
    }
    output_finish(gltf->arrays, false, error);
    return output_finish(gltf->output, succeeded, error);
}
