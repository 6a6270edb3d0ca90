// An offscreen context for a program of tests.
#ifndef TERRANE_TESTS_VIEW_SUPPORT_H
#define TERRANE_TESTS_VIEW_SUPPORT_H

#include "support/worlds.h"
#include "view/window.h"

#include <stdio.h>

enum { WIDTH = 160, HEIGHT = 120, EXIT_SKIPPED = 77 };

// Ends the program as skipped where there is no OpenGL.
static inline struct window *window_for_tests(void) {
    trn_error error;
    struct window *window = window_open(
        &(struct window_options){.width = WIDTH, .height = HEIGHT, .offscreen = true}, &error);
    if (!window) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_SKIPPED);
    }
    return window;
}

#endif
