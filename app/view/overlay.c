// Gathers flat shapes as triangles, and draws them in as few calls as fit its buffer.
#include "view/overlay.h"

#include "view/block_textures.h"

#include <stdlib.h>
#include <terrane/materials.h>
#include <terrane/tools_picture.h>

enum { CORNER_LIMIT = 6 * 4096 };

// What fills a shape: a block's id, or one of these.
enum { FILL_COLOR = -1, FILL_IMAGE = -2 };

struct point {
    float x, y;
};

struct corner {
    struct point at, uv;
    float fill, facing;
    trn_color color;
};

struct overlay {
    const trn_world *world;
    struct block_textures textures;
    GLuint program, vertex_array, buffer, image;
    struct viewport viewport;
    int corner_count;
    struct corner corners[CORNER_LIMIT];
};

struct overlay *overlay_create(trn_world *world, trn_error *error) {
    struct overlay *overlay = calloc(1, sizeof *overlay);
    if (!overlay) {
        view_out_of_memory(error);
        return NULL;
    }
    overlay->world = world;
    overlay->program = program_create("overlay", "", error);
    if (!overlay->program || !block_textures_create(&overlay->textures, world, error)) {
        overlay_destroy(overlay);
        return NULL;
    }
    overlay->image = texture_create(UNIT_PICTURE, GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glGenVertexArrays(1, &overlay->vertex_array);
    glBindVertexArray(overlay->vertex_array);
    glGenBuffers(1, &overlay->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    GLsizei stride = sizeof(struct corner);
    vertex_attribute(0, 4, GL_FLOAT, stride, offsetof(struct corner, at));
    vertex_attribute(1, 2, GL_FLOAT, stride, offsetof(struct corner, fill));
    vertex_attribute(2, 4, GL_UNSIGNED_BYTE, stride, offsetof(struct corner, color));
    return overlay;
}

void overlay_destroy(struct overlay *overlay) {
    if (overlay) {
        block_textures_destroy(&overlay->textures);
        glDeleteProgram(overlay->program);
        glDeleteVertexArrays(1, &overlay->vertex_array);
        glDeleteBuffers(1, &overlay->buffer);
        glDeleteTextures(1, &overlay->image);
        free(overlay);
    }
}

static void flush(struct overlay *overlay) {
    if (overlay->corner_count == 0) {
        return;
    }
    struct viewport viewport = overlay->viewport;
    glBindFramebuffer(GL_FRAMEBUFFER, viewport.framebuffer);
    glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    glUseProgram(overlay->program);
    glUniform2f(glGetUniformLocation(overlay->program, "size"), (float)viewport.width,
                (float)viewport.height);
    block_textures_bind(&overlay->textures);
    texture_bind(UNIT_PICTURE, GL_TEXTURE_2D, overlay->image);
    glBindVertexArray(overlay->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    glBufferData(GL_ARRAY_BUFFER, overlay->corner_count * (GLsizeiptr)sizeof(struct corner),
                 overlay->corners, GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, overlay->corner_count);
    glDisable(GL_BLEND);
    overlay->corner_count = 0;
}

void overlay_begin(struct overlay *overlay, struct viewport viewport) {
    overlay->viewport = viewport;
}

void overlay_end(struct overlay *overlay) {
    flush(overlay);
}

// `style` is the top left corner of the fill, whose edges are `across` and `down`.
static void add_parallelogram(struct overlay *overlay, struct corner style, struct point across,
                              struct point down) {
    static const struct point uvs[] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    if (overlay->corner_count == CORNER_LIMIT) {
        flush(overlay);
    }
    for (int i = 0; i < 6; i++) {
        struct corner corner = style;
        corner.uv = uvs[i];
        corner.at.x += uvs[i].x * across.x + uvs[i].y * down.x;
        corner.at.y += uvs[i].x * across.y + uvs[i].y * down.y;
        overlay->corners[overlay->corner_count++] = corner;
    }
}

static void add_rectangle(struct overlay *overlay, struct rectangle where, int fill,
                          trn_color color) {
    struct corner style = {{where.x, where.y}, {0, 0}, (float)fill, TRN_FACING_SIDEWAYS, color};
    add_parallelogram(overlay, style, (struct point){where.width, 0},
                      (struct point){0, where.height});
}

void overlay_rectangle(struct overlay *overlay, struct rectangle where, trn_color color) {
    add_rectangle(overlay, where, FILL_COLOR, color);
}

static void add_glyph(struct overlay *overlay, struct point at, float scale, trn_color color,
                      const struct glyph *glyph) {
    for (int row = 0; row < FONT_HEIGHT; row++) {
        for (int column = 0; column < glyph->width; column++) {
            int first = column;
            while (glyph->rows[row] >> column & 1) {
                column++;
            }
            if (column > first) {
                struct rectangle run = {at.x + (float)first * scale, at.y + (float)row * scale,
                                        (float)(column - first) * scale, scale};
                overlay_rectangle(overlay, run, color);
            }
        }
    }
}

// Returns the width of the longest line. With no overlay it only measures.
static float lay_out(struct overlay *overlay, struct point origin, float scale, trn_color color,
                     const char *text) {
    struct point pen = origin;
    float widest = 0;
    while (*text) {
        if (*text == '\n') {
            pen = (struct point){origin.x, pen.y + OVERLAY_LINE_HEIGHT * scale};
            text++;
            continue;
        }
        struct glyph glyph = font_next_glyph(&text);
        if (overlay) {
            add_glyph(overlay, pen, scale, color, &glyph);
        }
        pen.x += (float)(glyph.width + 1) * scale;
        widest = pen.x - origin.x > widest ? pen.x - origin.x : widest;
    }
    return widest;
}

void overlay_text(struct overlay *overlay, float x, float y, float scale, trn_color color,
                  const char *text) {
    trn_color shadow = {.alpha = (uint8_t)(color.alpha * 2 / 3)};
    lay_out(overlay, (struct point){x + scale, y + 2 * scale}, scale, shadow, text);
    lay_out(overlay, (struct point){x, y + scale}, scale, color, text);
}

float overlay_text_width(float scale, const char *text) {
    return lay_out(NULL, (struct point){0, 0}, scale, (trn_color){0}, text);
}

static trn_color grey(uint8_t level) {
    return (trn_color){level, level, level, 255};
}

void overlay_block(struct overlay *overlay, struct rectangle where, trn_block block) {
    const trn_block_info *info = trn_world_block_info(overlay->world, block);
    if (!info || info->block_class == TRN_CLASS_AIR) {
        return;
    }
    if (info->block_class == TRN_CLASS_PLANT) {
        add_rectangle(overlay, where, block, grey(255));
        return;
    }
    float half = 0.45f * where.width, rise = 0.23f * where.height;
    struct point falling = {half, rise}, rising = {half, -rise}, down = {0, 0.54f * where.height};
    struct point left = {where.x + where.width / 2 - half, where.y + rise};
    struct point middle = {left.x + half, left.y + rise};
    struct corner top = {left, {0, 0}, block, TRN_FACING_UP, grey(255)};
    struct corner lit_side = {left, {0, 0}, block, TRN_FACING_SIDEWAYS, grey(215)};
    struct corner dark_side = {middle, {0, 0}, block, TRN_FACING_SIDEWAYS, grey(165)};
    add_parallelogram(overlay, top, rising, falling);
    add_parallelogram(overlay, lit_side, falling, down);
    add_parallelogram(overlay, dark_side, rising, down);
}

void overlay_set_image(struct overlay *overlay, const trn_color *pixels, int width, int height) {
    flush(overlay);
    texture_bind(UNIT_PICTURE, GL_TEXTURE_2D, overlay->image);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void overlay_image(struct overlay *overlay, struct rectangle where) {
    add_rectangle(overlay, where, FILL_IMAGE, grey(255));
}
