#include "mesh/geometry.h"

#include "base/coordinates.h"
#include "mesh/color.h"
#include "mesh/liquid.h"
#include "mesh/mesh_light.h"
#include "mesh/panels.h"

#include <string.h>

enum { CENTIMETRES = 100, FACING_COUNT = 3, PAGE_BYTES = 16 << 10 };

// The share of the light that is left at each degree of occlusion, and in the dark.
static const float unoccluded[4] = {1, 0.72f, 0.52f, 0.36f};
static const float cave_light = 0.1f;

// For each face: its normal, and the directions in which a texture goes right and down.
static const trn_vector face_axes[TRN_FACE_COUNT][3] = {
    {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},  {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},  {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}, {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}}};

struct stored_geometry {
    trn_geometry geometry; // first, so that a pointer to it is a pointer to the whole
    struct arena arena;
};

struct expansion {
    const struct recipe *recipe;
    const trn_mesh *mesh;
    trn_geometry_options options;
    struct light_table lights;
    struct arena *arena;
};

// A section while it is written.
struct section_writer {
    trn_section *section;
    float *positions, *normals, *uvs, *colors, *water;
    uint32_t *indices;
};

// A vertex in Terrane's own convention.
struct quad_corner {
    trn_vector position, normal, flow;
    int face;       // the one whose texture axes it takes
    bool is_turned; // those axes change places
    struct light light;
    float depth;
};

static trn_vector host_axes(trn_convention convention, trn_vector vector, double scale) {
    if (convention == TRN_CONVENTION_UNREAL) {
        return (trn_vector){vector.x * scale, vector.z * scale, vector.y * scale};
    }
    return (trn_vector){vector.x, vector.y,
                        convention == TRN_CONVENTION_UNITY ? -vector.z : vector.z};
}

trn_vector trn_vector_to_host(trn_convention convention, trn_vector vector) {
    return host_axes(convention, vector, CENTIMETRES);
}

trn_vector trn_vector_from_host(trn_convention convention, trn_vector vector) {
    double unit = convention == TRN_CONVENTION_UNREAL ? CENTIMETRES : 1;
    return host_axes(convention, (trn_vector){vector.x / unit, vector.y / unit, vector.z / unit},
                     1);
}

static double dot(trn_vector a, trn_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static void write_vector(float *to, trn_vector vector) {
    to[0] = (float)vector.x;
    to[1] = (float)vector.y;
    to[2] = (float)vector.z;
}

static void write_color(float *to, struct light light) {
    memcpy(to, (float[]){light.red, light.green, light.blue, 1}, 4 * sizeof *to);
}

static bool open_section(const struct expansion *expansion, trn_section *section,
                         size_t vertex_count, size_t index_count, struct section_writer *writer) {
    size_t floats_a_vertex = section->pass == TRN_PASS_LIQUID ? 15 : 12;
    float *floats = ARENA_TAKE(expansion->arena, float, vertex_count *floats_a_vertex);
    uint32_t *indices = ARENA_TAKE(expansion->arena, uint32_t, index_count);
    if (!floats || !indices) {
        return false;
    }
    *writer = (struct section_writer){.section = section, .indices = indices};
    section->positions = writer->positions = floats;
    section->normals = writer->normals = floats + 3 * vertex_count;
    section->uvs = writer->uvs = floats + 6 * vertex_count;
    section->colors = writer->colors = floats + 8 * vertex_count;
    section->water = writer->water =
        section->pass == TRN_PASS_LIQUID ? floats + 12 * vertex_count : NULL;
    section->indices = indices;
    return true;
}

static void write_corner(const struct expansion *expansion, const struct section_writer *writer,
                         const struct quad_corner *corner) {
    trn_convention convention = expansion->options.convention;
    size_t index = writer->section->vertex_count++;
    write_vector(writer->positions + 3 * index, trn_vector_to_host(convention, corner->position));
    write_vector(writer->normals + 3 * index, host_axes(convention, corner->normal, 1));
    write_color(writer->colors + 4 * index, corner->light);

    trn_vector right = face_axes[corner->face][1 + corner->is_turned];
    trn_vector down = face_axes[corner->face][2 - corner->is_turned];
    double v_sign =
        convention == TRN_CONVENTION_UNITY ? -1 : 1; // Unity's textures begin at the bottom
    writer->uvs[2 * index] = (float)dot(corner->position, right);
    writer->uvs[2 * index + 1] = (float)(v_sign * dot(corner->position, down));
    if (writer->water) {
        write_vector(writer->water + 3 * index,
                     (trn_vector){dot(corner->flow, right), v_sign * dot(corner->flow, down),
                                  corner->depth});
    }
}

// Takes corners that run counter-clockwise. Unreal needs no reversal, since its axes are mirrored
// and it also takes the other side for the front.
static void write_triangle(const struct expansion *expansion, const struct section_writer *writer,
                           uint32_t a, uint32_t b, uint32_t c) {
    trn_convention convention = expansion->options.convention;
    bool is_reversed = convention == TRN_CONVENTION_GODOT || convention == TRN_CONVENTION_UNITY;
    uint32_t *indices = writer->indices + writer->section->index_count;
    indices[0] = a;
    indices[1] = is_reversed ? c : b;
    indices[2] = is_reversed ? b : c;
    writer->section->index_count += 3;
}

static struct light tint_at(const struct expansion *expansion, trn_tint tint, float x, float z) {
    if (tint == TRN_TINT_NONE) {
        return (struct light){1, 1, 1};
    }
    const trn_mesh *mesh = expansion->mesh;
    const trn_color(*grid)[TRN_TINT_SAMPLES] =
        tint == TRN_TINT_WATER ? mesh->water_colors : mesh->foliage_colors;
    x *= (TRN_TINT_SAMPLES - 1.0f) / CHUNK_SIZE;
    z *= (TRN_TINT_SAMPLES - 1.0f) / CHUNK_SIZE;
    int column = min_int((int)x, TRN_TINT_SAMPLES - 2), row = min_int((int)z, TRN_TINT_SAMPLES - 2);
    struct light rows[2];
    for (int i = 0; i < 2; i++) {
        rows[i] =
            light_mix(light_of(&expansion->lights, grid[row + i][column]),
                      light_of(&expansion->lights, grid[row + i][column + 1]), x - (float)column);
    }
    return light_mix(rows[0], rows[1], z - (float)row);
}

static struct light brightness(struct smooth_light lit, float glow) {
    float shares[3];
    for (int i = 0; i < 3; i++) {
        float level = max_float(lit.levels[0], lit.levels[1 + i]) / TRN_FULL_LIGHT;
        shares[i] = mix_float(cave_light, 1, max_float(level * level, glow));
    }
    return (struct light){shares[0], shares[1], shares[2]};
}

static struct light block_light(const struct expansion *expansion, trn_block block, float x,
                                float z, struct smooth_light lit) {
    const trn_block_info *info = &expansion->recipe->blocks[block].info;
    struct light light = tint_at(expansion, info->tint, x, z);
    if (!expansion->options.use_textures) {
        light = light_times(light, light_of(&expansion->lights, info->color));
    }
    return light_times(light, brightness(lit, info->glow));
}

// Makes two triangles of the last four vertices.
static void join_corners(const struct expansion *expansion, const struct section_writer *writer,
                         int face, const float openness[4]) {
    uint32_t first = writer->section->vertex_count - 4;
    bool is_direct = face_is_counter_clockwise(face);
    uint32_t ring[4] = {first, first + (is_direct ? 1 : 2), first + 3, first + (is_direct ? 2 : 1)};
    // Cutting along the lighter diagonal keeps a dark corner from streaking across the quad.
    int start = openness[0] + openness[3] < openness[1] + openness[2];
    write_triangle(expansion, writer, ring[start], ring[start + 1], ring[start + 2]);
    write_triangle(expansion, writer, ring[start], ring[start + 2], ring[(start + 3) % 4]);
}

// `at` is a point of the quad.
static float quad_openness(trn_quad quad, const int at[3]) {
    struct face_rectangle whole = quad_rectangle(quad);
    int u_axis = face_u_axis(whole.face), v_axis = face_v_axis(whole.face);
    float across = (float)(at[u_axis] - whole.at[u_axis]) / (float)whole.width, edges[2];
    for (int i = 0; i < 2; i++) {
        edges[i] = mix_float(unoccluded[quad_occlusion(quad, 2 * i)],
                             unoccluded[quad_occlusion(quad, 2 * i + 1)], across);
    }
    return mix_float(edges[0], edges[1],
                     (float)(at[v_axis] - whole.at[v_axis]) / (float)whole.height);
}

static void write_piece(const struct expansion *expansion, const struct section_writer *writer,
                        const trn_quad *quad, const struct face_rectangle *piece) {
    struct water_look look = quad_water_look(*quad);
    float openness[4];
    for (int i = 0; i < 4; i++) {
        int at[3];
        rectangle_corner(piece, i, at);
        openness[i] = writer->section->pass == TRN_PASS_LIQUID ? 1 : quad_openness(*quad, at);
        double y = at[1] - (double)liquid_sag(expansion->mesh, quad, i);
        struct light light = block_light(expansion, piece->block, (float)at[0], (float)at[2],
                                         mesh_light_at_corner(expansion->mesh, piece, i));
        write_corner(expansion, writer,
                     &(struct quad_corner){.position = {at[0], y, at[2]},
                                           .normal = face_axes[piece->face][0],
                                           .flow = {.x = (double)look.flow_x / FLOW_STEPS_A_BLOCK,
                                                    .z = (double)look.flow_z / FLOW_STEPS_A_BLOCK},
                                           .face = piece->face,
                                           .light = light_scaled(light, openness[i]),
                                           .depth = (float)look.depth});
    }
    join_corners(expansion, writer, piece->face, openness);
}

// Vertices can carry light only at corners, so a quad is cut where its light is uneven.
static void write_quad(const struct expansion *expansion, const struct section_writer *writer,
                       const trn_quad *quad) {
    struct even_pieces pieces;
    even_pieces_begin(&pieces, *quad);
    for (struct face_rectangle piece; even_pieces_next(&pieces, expansion->mesh, &piece);) {
        write_piece(expansion, writer, quad, &piece);
    }
}

static void write_panel(const struct expansion *expansion, const struct section_writer *writer,
                        const trn_panel *panel) {
    struct smooth_light lit = mesh_light_on_panel(expansion->mesh, panel);
    float openness[4];
    for (int i = 0; i < 4; i++) {
        float at[3];
        panel_corner(panel, i, at);
        openness[i] = unoccluded[panel->occlusion >> 2 * i & 3];
        struct light light = block_light(expansion, panel->block, at[0], at[2], lit);
        if (panel->paint.alpha) {
            light = light_times(light_of(&expansion->lights, panel->paint), brightness(lit, 0));
        }
        write_corner(expansion, writer,
                     &(struct quad_corner){.position = {at[0], at[1], at[2]},
                                           .normal = face_axes[panel->face][0],
                                           .face = panel->face,
                                           .is_turned = panel->is_turned,
                                           .light = light_scaled(light, openness[i])});
    }
    join_corners(expansion, writer, panel->face, openness);
}

// Numbers the materials that a quad of some pass may have.
static int material_of(const struct expansion *expansion, trn_quad quad) {
    struct face_rectangle rectangle = quad_rectangle(quad);
    trn_facing facing = rectangle.face == TRN_FACE_POSITIVE_Y   ? TRN_FACING_UP
                        : rectangle.face == TRN_FACE_NEGATIVE_Y ? TRN_FACING_DOWN
                                                                : TRN_FACING_SIDEWAYS;
    return expansion->options.use_textures ? rectangle.block * FACING_COUNT + (int)facing : 0;
}

// Those in plain colours share the first, which is air's.
static int material_of_panel(const struct expansion *expansion, const trn_panel *panel) {
    bool is_textured = expansion->options.use_textures && !panel->paint.alpha;
    return is_textured ? panel->block * FACING_COUNT + panel->facing : 0;
}

struct material_tally {
    uint32_t quad_count;
    struct section_writer writer;
};

static bool expand_pass(const struct expansion *expansion, trn_pass pass, trn_section *sections,
                        uint32_t *section_count, struct material_tally *tallies, int tally_count) {
    const trn_mesh *mesh = expansion->mesh;
    const trn_span *spans = mesh->quad_spans[pass];
    uint32_t end = spans[TRN_FACE_COUNT - 1].first + spans[TRN_FACE_COUNT - 1].count;
    memset(tallies, 0, tally_count * sizeof *tallies);
    for (uint32_t i = spans[0].first; i < end; i++) {
        struct even_pieces pieces;
        even_pieces_begin(&pieces, mesh->quads[i]);
        for (struct face_rectangle piece; even_pieces_next(&pieces, mesh, &piece);) {
            tallies[material_of(expansion, mesh->quads[i])].quad_count++;
        }
    }
    trn_span panels = mesh->panel_spans[pass];
    for (uint32_t i = panels.first; i < panels.first + panels.count; i++) {
        tallies[material_of_panel(expansion, &mesh->panels[i])].quad_count++;
    }
    for (int material = 0; material < tally_count; material++) {
        size_t count = tallies[material].quad_count;
        if (count == 0) {
            continue;
        }
        trn_section *section = &sections[(*section_count)++];
        *section = (trn_section){.pass = pass,
                                 .block = (trn_block)(material / FACING_COUNT),
                                 .facing = (trn_facing)(material % FACING_COUNT)};
        if (!open_section(expansion, section, 4 * count, 6 * count, &tallies[material].writer)) {
            return false;
        }
    }
    for (uint32_t i = spans[0].first; i < end; i++) {
        const struct section_writer *writer =
            &tallies[material_of(expansion, mesh->quads[i])].writer;
        if (writer->section) {
            write_quad(expansion, writer, &mesh->quads[i]);
        }
    }
    for (uint32_t i = panels.first; i < panels.first + panels.count; i++) {
        const struct section_writer *writer =
            &tallies[material_of_panel(expansion, &mesh->panels[i])].writer;
        if (writer->section) {
            write_panel(expansion, writer, &mesh->panels[i]);
        }
    }
    return true;
}

static bool expand_quads(const struct expansion *expansion, trn_geometry *geometry) {
    const trn_allocator *allocator = expansion->arena->allocator;
    int tally_count =
        expansion->options.use_textures ? expansion->recipe->block_count * FACING_COUNT : 1;
    // A block has faces in one pass only, and each pass may have some in plain colours.
    trn_section *sections = ARENA_TAKE(expansion->arena, trn_section, tally_count + TRN_PASS_COUNT);
    struct material_tally *tallies = MEMORY_NEW(allocator, struct material_tally, tally_count);
    bool succeeded = sections && tallies;
    for (int pass = 0; pass < TRN_PASS_COUNT && succeeded; pass++) {
        succeeded = expand_pass(expansion, (trn_pass)pass, sections, &geometry->section_count,
                                tallies, tally_count);
    }
    memory_release(allocator, tallies);
    geometry->sections = sections;
    return succeeded;
}

static bool expand_plants(const struct expansion *expansion, trn_geometry *geometry) {
    const trn_mesh *mesh = expansion->mesh;
    trn_convention convention = expansion->options.convention;
    trn_instance *instances = ARENA_TAKE(expansion->arena, trn_instance, mesh->plant_count);
    uint32_t *places = ARENA_NEW(expansion->arena, uint32_t, expansion->recipe->block_count + 1);
    if (!instances || !places) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->plant_count; i++) {
        places[mesh->plants[i].block + 1]++;
    }
    for (int block = 1; block < expansion->recipe->block_count; block++) {
        places[block] += places[block - 1];
    }
    for (uint32_t i = 0; i < mesh->plant_count; i++) {
        trn_plant plant = mesh->plants[i];
        trn_vector foot = {plant.x + 0.5, plant.y, plant.z + 0.5};
        trn_instance *instance = &instances[places[plant.block]++];
        *instance = (trn_instance){
            .turn = (float)plant.turn * (2 * PI / 256),
            .reach = (float)trn_vector_to_host(convention, (trn_vector){.x = plant.reach}).x,
            .block = plant.block};
        write_vector(instance->position, trn_vector_to_host(convention, foot));
        write_color(instance->color,
                    block_light(expansion, plant.block, (float)foot.x, (float)foot.z,
                                mesh_light_in_block(mesh, plant.x, plant.y, plant.z)));
    }
    geometry->plants = instances;
    geometry->plant_count = mesh->plant_count;
    return true;
}

static struct quad_corner corner_of_vertex(const struct expansion *expansion, trn_vertex vertex) {
    trn_vector normal = {vertex.normal[0], vertex.normal[1], vertex.normal[2]};
    double length = sqrt(dot(normal, normal));
    return (struct quad_corner){.position = {vertex.x, vertex.y, vertex.z},
                                .normal = {normal.x / length, normal.y / length, normal.z / length},
                                .face = TRN_FACE_POSITIVE_Y,
                                .light = light_scaled(light_of(&expansion->lights, vertex.color),
                                                      (float)vertex.color.alpha / 255),
                                .depth = vertex.depth};
}

// The passes of a tile share no vertices, and each one's lie together.
static bool expand_triangles(const struct expansion *expansion, trn_section *section) {
    const trn_mesh *mesh = expansion->mesh;
    trn_span span = mesh->index_spans[section->pass];
    const uint32_t *indices = mesh->indices + span.first;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (uint32_t i = 0; i < span.count; i++) {
        lowest = indices[i] < lowest ? indices[i] : lowest;
        highest = indices[i] > highest ? indices[i] : highest;
    }
    struct section_writer writer;
    if (!open_section(expansion, section, highest + 1 - lowest, span.count, &writer)) {
        return false;
    }
    for (uint32_t i = lowest; i <= highest; i++) {
        struct quad_corner corner = corner_of_vertex(expansion, mesh->vertices[i]);
        write_corner(expansion, &writer, &corner);
    }
    for (uint32_t i = 0; i < span.count; i += 3) {
        write_triangle(expansion, &writer, indices[i] - lowest, indices[i + 1] - lowest,
                       indices[i + 2] - lowest);
    }
    return true;
}

static bool expand_tile(const struct expansion *expansion, trn_geometry *geometry) {
    trn_section *sections = ARENA_TAKE(expansion->arena, trn_section, TRN_PASS_COUNT);
    bool succeeded = sections != NULL;
    for (int pass = 0; pass < TRN_PASS_COUNT && succeeded; pass++) {
        if (expansion->mesh->index_spans[pass].count > 0) {
            sections[geometry->section_count] = (trn_section){.pass = (trn_pass)pass};
            succeeded = expand_triangles(expansion, &sections[geometry->section_count++]);
        }
    }
    geometry->sections = sections;
    return succeeded;
}

trn_geometry *geometry_create(const trn_allocator *allocator, const struct recipe *recipe,
                              const trn_mesh *mesh, trn_geometry_options options) {
    struct stored_geometry *stored = MEMORY_NEW(allocator, struct stored_geometry, 1);
    if (!stored) {
        return NULL;
    }
    stored->arena = arena_make(allocator, PAGE_BYTES);
    struct expansion expansion = {
        .recipe = recipe, .mesh = mesh, .options = options, .arena = &stored->arena};
    light_table_init(&expansion.lights);

    trn_geometry *geometry = &stored->geometry;
    trn_vector origin = {(double)mesh->origin.x, (double)mesh->origin.y, (double)mesh->origin.z};
    geometry->origin = trn_vector_to_host(options.convention, origin);
    if (mesh->level > 0
            ? expand_tile(&expansion, geometry)
            : expand_quads(&expansion, geometry) && expand_plants(&expansion, geometry)) {
        return geometry;
    }
    trn_geometry_destroy(geometry);
    return NULL;
}

void trn_geometry_destroy(trn_geometry *geometry) {
    if (geometry) {
        struct stored_geometry *stored = (struct stored_geometry *)geometry;
        arena_destroy(&stored->arena);
        memory_release(stored->arena.allocator, stored);
    }
}
