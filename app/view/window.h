// An OpenGL 3.3 context, in a window or with no display at all. Everything in app/view is called
// from the thread that opened it.
#ifndef TERRANE_VIEW_WINDOW_H
#define TERRANE_VIEW_WINDOW_H

#include <terrane/base.h>

struct window;
struct SDL_Window;

struct window_options {
    const char *title;
    int width, height; // in the desktop's units; in pixels when offscreen
    bool offscreen;    // draws into memory, and needs no display
};

// A rectangle of pixels in an OpenGL framebuffer, from its lower left corner.
struct viewport {
    unsigned framebuffer;
    int x, y, width, height;
};

// Starts SDL's video and makes the context current. A real window can be resized.
struct window *window_open(const struct window_options *options, trn_error *error);
// Accepts NULL.
void window_close(struct window *window);

// For events, the mouse and the title.
struct SDL_Window *window_handle(const struct window *window);

// The whole of the window as it is now.
struct viewport window_viewport(const struct window *window);

// Pixels to one of the desktop's units: 2 on a display of double density.
float window_scale(const struct window *window);

// Shows what has been drawn.
void window_present(struct window *window);

// The driver's name for what draws, and whether that is the processor.
const char *window_renderer_name(const struct window *window);
bool window_is_software(const struct window *window);

// A steady clock.
double clock_seconds(void);

// Reads width * height opaque pixels, top row first. Call it before window_present.
void viewport_read(struct viewport viewport, trn_color *pixels);

#endif
