#include "view/glows.h"

#include "view/frame.h"

#include <stdlib.h>

// A glow is left out beyond this many times the radius that it lights.
#define REMOTEST_GLOW 8.0f

// ---- From a mesh.

// Keeps a running mean, weighted by strength.
static void add_glow(struct glow **glows, const trn_block_info *info, trn_vector at, float area) {
    if (!*glows && !(*glows = calloc(GLOWS_PER_CHUNK, sizeof **glows))) {
        return;
    }
    int half = TRN_CHUNK_SIZE / 2;
    struct glow *glow = &(*glows)[(at.x >= half) + 2 * (at.y >= half) + 4 * (at.z >= half)];
    glow->strength += info->glow * area;
    float share = info->glow * area / glow->strength;
    glow->x += share * ((float)at.x - glow->x);
    glow->y += share * ((float)at.y - glow->y);
    glow->z += share * ((float)at.z - glow->z);
    const uint8_t channels[] = {info->color.red, info->color.green, info->color.blue};
    for (int i = 0; i < 3; i++) {
        glow->color[i] += share * ((float)channels[i] / 255 - glow->color[i]);
    }
}

// terrane/mesh.h gives the layout of a quad. A floor's light hangs a little above it.
static void add_quad(struct glow **glows, const trn_block_info *info, trn_quad quad) {
    double width = (quad.low >> 15 & 31) + 1, height = (quad.high & 31) + 1;
    const trn_vector sizes[] = {{1, height, width}, {width, 3, height}, {width, height, 1}};
    trn_vector size = sizes[(quad.high >> 5 & 7) / 2];
    trn_vector middle = {(quad.low & 31) + size.x / 2, (quad.low >> 5 & 31) + size.y / 2,
                         (quad.low >> 10 & 31) + size.z / 2};
    add_glow(glows, info, middle, (float)(width * height));
}

struct glow *glows_of_chunk(const trn_world *world, const trn_mesh *mesh) {
    struct glow *glows = NULL;
    for (uint32_t i = 0; i < mesh->quad_count; i++) {
        trn_quad quad = mesh->quads[i];
        const trn_block_info *info = trn_world_block_info(world, (trn_block)(quad.low >> 20));
        if (info && info->glow > 0) {
            add_quad(&glows, info, quad);
        }
    }
    for (uint32_t i = 0; i < mesh->plant_count; i++) {
        trn_plant plant = mesh->plants[i];
        const trn_block_info *info = trn_world_block_info(world, plant.block);
        if (info && info->glow > 0) {
            add_glow(&glows, info, (trn_vector){plant.x + 0.5, plant.y + 0.5, plant.z + 0.5}, 1);
        }
    }
    return glows;
}

// ---- For a frame.

// Keeps the frame's lights sorted by how remote they are from the camera. Until they are all
// chosen, the fourth member of each colour holds that number.
static void insert_glow(struct frame *frame, const struct glow *glow, vec3 place) {
    float radius = fminf(6 + 2.5f * sqrtf(glow->strength), 36);
    float remoteness = (glm_vec3_norm(place) + 8) / radius;
    int index = frame->glow_count;
    if (remoteness > REMOTEST_GLOW ||
        (index == GLOW_LIMIT && remoteness >= frame->glow_colors[--index][3])) {
        return;
    }
    frame->glow_count = index + 1;
    for (; index > 0 && frame->glow_colors[index - 1][3] > remoteness; index--) {
        glm_vec4_copy(frame->glow_places[index - 1], frame->glow_places[index]);
        glm_vec4_copy(frame->glow_colors[index - 1], frame->glow_colors[index]);
    }
    glm_vec4(place, radius, frame->glow_places[index]);
    for (int i = 0; i < 3; i++) {
        frame->glow_colors[index][i] = powf(glow->color[i], 1.8f) * radius / 16;
    }
    frame->glow_colors[index][3] = remoteness;
}

// The most remote glows fade, so that none appears or goes all at once. Together they colour the
// air of a cave.
static void blend_glows(struct frame *frame) {
    glm_vec3_copy((vec3){0.01f, 0.014f, 0.023f}, frame->cave_color);
    float limit =
        frame->glow_count == GLOW_LIMIT ? frame->glow_colors[GLOW_LIMIT - 1][3] : REMOTEST_GLOW;
    for (int i = 0; i < frame->glow_count; i++) {
        float *color = frame->glow_colors[i];
        glm_vec3_scale(color, 1 - glm_smoothstep(0.7f * limit, limit + 0.01f, color[3]), color);
        glm_vec3_muladds(color, 0.005f / (1 + color[3]), frame->cave_color);
    }
}

void glows_choose(struct frame *frame, const struct store *store, trn_vector eye) {
    frame->glow_count = 0;
    for (size_t i = 0; i < store->count; i++) {
        const struct held_mesh *mesh = &store->meshes[i];
        for (int part = 0; mesh->glows && part < GLOWS_PER_CHUNK; part++) {
            const struct glow *glow = &mesh->glows[part];
            vec3 place = {(float)((double)mesh->origin.x - eye.x) + glow->x,
                          (float)((double)mesh->origin.y - eye.y) + glow->y,
                          (float)((double)mesh->origin.z - eye.z) + glow->z};
            if (glow->strength > 0) {
                insert_glow(frame, glow, place);
            }
        }
    }
    blend_glows(frame);
}
