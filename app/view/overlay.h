// Flat drawing on top of a frame: rectangles, text, blocks and one image. Positions are in pixels
// from the viewport's top left corner, and later shapes cover earlier ones.
#ifndef TERRANE_VIEW_OVERLAY_H
#define TERRANE_VIEW_OVERLAY_H

#include "view/window.h"

#include <terrane/world.h>

struct overlay;

struct rectangle {
    float x, y, width, height;
};

// The height of a line of text at a scale of 1.
enum { OVERLAY_LINE_HEIGHT = 12 };

// Needs a current context. The world, whose blocks it can draw, must outlive it.
struct overlay *overlay_create(trn_world *world, trn_error *error);
// Accepts NULL.
void overlay_destroy(struct overlay *overlay);

// Shapes are drawn between these two calls.
void overlay_begin(struct overlay *overlay, struct viewport viewport);
void overlay_end(struct overlay *overlay);

void overlay_rectangle(struct overlay *overlay, struct rectangle where, trn_color color);

// One line of UTF-8 with a shadow, from its top left corner.
void overlay_text(struct overlay *overlay, float x, float y, float scale, trn_color color,
                  const char *text);
float overlay_text_width(float scale, const char *text);

// A block as a small cube, or a plant as its picture.
void overlay_block(struct overlay *overlay, struct rectangle where, trn_block block);

// Replaces the image with a copy of these pixels, top row first.
void overlay_set_image(struct overlay *overlay, const trn_color *pixels, int width, int height);
void overlay_image(struct overlay *overlay, struct rectangle where);

#endif
