// Places the cascades, and spreads the work of redrawing them over frames.
#include "view/shadows.h"

bool shadows_create(struct shadows *shadows, const struct shadow_plan *plan, trn_error *error) {
    *shadows = (struct shadows){.plan = *plan};
    if (plan->count == 0) {
        return true;
    }
    shadows->maps = texture_create(UNIT_SHADOWS, GL_TEXTURE_2D_ARRAY, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT16, plan->resolution, plan->resolution,
                 plan->count, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    glGenFramebuffers(1, &shadows->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return graphics_check("make room for shadows", error);
}

void shadows_destroy(struct shadows *shadows) {
    glDeleteTextures(1, &shadows->maps);
    glDeleteFramebuffers(1, &shadows->framebuffer);
    *shadows = (struct shadows){0};
}

// The map's x and y, and the way that the light travels.
static void light_axes(vec3 toward_light, vec3 axes[3]) {
    glm_vec3_negate_to(toward_light, axes[2]);
    glm_vec3_crossn(axes[2], (vec3){0, 1, 0}, axes[0]);
    glm_vec3_cross(axes[0], axes[2], axes[1]);
}

static double along(const vec3 axis, trn_vector from, trn_vector to) {
    return axis[0] * (to.x - from.x) + axis[1] * (to.y - from.y) + axis[2] * (to.z - from.z);
}

static double distance_between(trn_vector a, trn_vector b) {
    return hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y);
}

// Moves a cascade by whole texels, so that the edges of shadows do not crawl.
static void move_cascade(struct cascade *cascade, trn_vector wanted, double texel) {
    if (!cascade->is_drawn) {
        cascade->middle = wanted;
        return;
    }
    vec3 axes[3];
    light_axes(cascade->toward_light, axes);
    trn_vector from = cascade->middle;
    for (int i = 0; i < 3; i++) {
        double step = round(along(axes[i], from, wanted) / texel) * texel;
        cascade->middle.x += step * axes[i][0];
        cascade->middle.y += step * axes[i][1];
        cascade->middle.z += step * axes[i][2];
    }
}

static void write_matrix(struct cascade *cascade, float radius, trn_vector eye, mat4 matrix) {
    vec3 axes[3];
    light_axes(cascade->toward_light, axes);
    glm_mat4_identity(matrix);
    for (int row = 0; row < 3; row++) {
        float extent = row == 2 ? 2 * radius : radius;
        for (int axis = 0; axis < 3; axis++) {
            matrix[axis][row] = axes[row][axis] / extent;
        }
        matrix[3][row] = (float)along(axes[row], cascade->middle, eye) / extent;
    }
}

unsigned shadows_update(struct shadows *shadows, struct frame *frame, trn_vector eye,
                        uint64_t revision) {
    const struct shadow_plan *plan = &shadows->plan;
    // The outer cascades hold most of the world, so at most one is redrawn in a frame, and some
    // frames redraw none.
    enum { FRAMES_A_TURN = 4 };
    shadows->frame = (shadows->frame + 1) % (FRAMES_A_TURN * CASCADE_LIMIT);
    unsigned redrawn = 0;
    for (int i = 0; i < plan->count; i++) {
        struct cascade *cascade = &shadows->cascades[i];
        float radius = plan->radii[i], *forward = frame->camera_forward;
        double lead = 0.55 * radius;
        trn_vector wanted = {eye.x + lead * forward[0], eye.y + lead * fminf(forward[1], 0),
                             eye.z + lead * forward[2]};
        double moved = distance_between(cascade->middle, wanted) / radius;
        float turned = glm_vec3_distance(cascade->toward_light, frame->toward_light);
        bool is_stale = moved > 0.08 || turned > 0.0005f || cascade->revision != revision;
        // After a jump in place or time, an old map is of no use even for one frame.
        cascade->is_drawn &= moved < 1.5 && turned < 0.05f;

        frame->shadow_texels[i] = 2 * radius / (float)plan->resolution;
        if (!cascade->is_drawn || (is_stale && (i == 0 || i * FRAMES_A_TURN == shadows->frame))) {
            glm_vec3_copy(frame->toward_light, cascade->toward_light);
            move_cascade(cascade, wanted, frame->shadow_texels[i]);
            cascade->is_drawn = true;
            cascade->revision = revision;
            redrawn |= 1u << i;
        }
        write_matrix(cascade, radius, eye, frame->shadow_matrices[i]);
    }
    return redrawn;
}

void shadows_begin(const struct shadows *shadows, int cascade) {
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, shadows->maps, 0, cascade);
    glViewport(0, 0, shadows->plan.resolution, shadows->plan.resolution);
    glClearDepth(1);
    glClear(GL_DEPTH_BUFFER_BIT);
}
