// Makes the textures and framebuffers of a frame.
#include "view/targets.h"

void targets_destroy(struct targets *targets) {
    glDeleteFramebuffers(TARGET_COUNT, targets->framebuffers);
    glDeleteTextures(TEXTURE_COUNT, targets->textures);
    *targets = (struct targets){0};
}

static void create_textures(struct targets *targets) {
    static const struct {
        GLint storage;
        GLenum format;
        GLint filter;
    } kinds[TEXTURE_COUNT] = {
        [TEXTURE_ALBEDO] = {GL_RGBA8, GL_RGBA, GL_NEAREST},
        [TEXTURE_SURFACE] = {GL_RGBA8, GL_RGBA, GL_NEAREST},
        [TEXTURE_BLOCK_LIGHT] = {GL_RGBA8, GL_RGBA, GL_NEAREST},
        [TEXTURE_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_NEAREST},
        [TEXTURE_LIT] = {GL_RGBA16F, GL_RGBA, GL_NEAREST},
        [TEXTURE_WITH_WATER] = {GL_RGBA16F, GL_RGBA, GL_LINEAR},
    };
    for (int i = 0; i < TEXTURE_COUNT; i++) {
        targets->textures[i] =
            texture_create(UNIT_PICTURE, GL_TEXTURE_2D, kinds[i].filter, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, kinds[i].storage, targets->width, targets->height, 0,
                     kinds[i].format, GL_FLOAT, NULL);
    }
}

static void attach(const struct targets *targets, enum target target, GLenum attachment,
                   enum target_texture texture) {
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffers[target]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, targets->textures[texture],
                           0);
}

bool targets_resize(struct targets *targets, int width, int height, trn_error *error) {
    if (targets->width == width && targets->height == height) {
        return true;
    }
    targets_destroy(targets);
    targets->width = width;
    targets->height = height;
    create_textures(targets);
    glGenFramebuffers(TARGET_COUNT, targets->framebuffers);
    attach(targets, TARGET_SURFACES, GL_COLOR_ATTACHMENT0, TEXTURE_ALBEDO);
    attach(targets, TARGET_SURFACES, GL_COLOR_ATTACHMENT1, TEXTURE_SURFACE);
    attach(targets, TARGET_SURFACES, GL_COLOR_ATTACHMENT2, TEXTURE_BLOCK_LIGHT);
    attach(targets, TARGET_SURFACES, GL_DEPTH_ATTACHMENT, TEXTURE_DEPTH);
    glDrawBuffers(3, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2});
    attach(targets, TARGET_LIGHT, GL_COLOR_ATTACHMENT0, TEXTURE_LIT);
    attach(targets, TARGET_SKY, GL_COLOR_ATTACHMENT0, TEXTURE_LIT);
    attach(targets, TARGET_SKY, GL_DEPTH_ATTACHMENT, TEXTURE_DEPTH);
    attach(targets, TARGET_WATER, GL_COLOR_ATTACHMENT0, TEXTURE_WITH_WATER);
    attach(targets, TARGET_WATER, GL_DEPTH_ATTACHMENT, TEXTURE_DEPTH);
    attach(targets, TARGET_SMALL, GL_COLOR_ATTACHMENT0, TEXTURE_ALBEDO);
    if (!graphics_check("make room for a picture of this size", error)) {
        targets_destroy(targets);
        return false;
    }
    return true;
}

void targets_bind(const struct targets *targets, enum target target) {
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffers[target]);
    glViewport(0, 0, targets->width, targets->height);
}
