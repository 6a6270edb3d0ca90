#include "play/atlas.h"

#include "view/errors.h"

#include <SDL.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <terrane/map.h>

struct atlas {
    trn_world *world;
    struct atlas_view shown, asked;

    SDL_Thread *thread; // while there is one, the rest is its own
    atomic_bool is_finished, is_cancelled;
    trn_error error;
    trn_color pixels[ATLAS_PIXELS * ATLAS_PIXELS];
};

struct atlas *atlas_create(trn_world *world) {
    struct atlas *atlas = calloc(1, sizeof *atlas);
    if (atlas) {
        atlas->world = world;
    }
    return atlas;
}

void atlas_destroy(struct atlas *atlas) {
    if (atlas) {
        atlas->is_cancelled = true;
        SDL_WaitThread(atlas->thread, NULL);
        free(atlas);
    }
}

static bool goes_on(void *context, double done) {
    (void)done;
    return !((struct atlas *)context)->is_cancelled;
}

static int draw(void *context) {
    struct atlas *atlas = context;
    trn_map_options options = {.size = sizeof options,
                               .center = {atlas->asked.x, 0, atlas->asked.z},
                               .width = ATLAS_PIXELS,
                               .height = ATLAS_PIXELS,
                               .blocks_per_pixel = atlas->asked.blocks_per_pixel,
                               .no_legend = true,
                               .progress = {goes_on, atlas}};
    bool is_drawn = trn_map_draw(atlas->world, &options, atlas->pixels, &atlas->error);
    atlas->is_finished = true;
    return is_drawn;
}

// The nearest middle that keeps the whole map within the world.
static int64_t middle_near(double coordinate, int blocks_per_pixel) {
    double limit = (double)TRN_HORIZONTAL_LIMIT - (double)ATLAS_PIXELS * blocks_per_pixel;
    return (int64_t)fmax(-limit, fmin(limit, floor(coordinate)));
}

static bool suits(struct atlas_view view, struct atlas_view wanted) {
    int64_t slack = ATLAS_PIXELS / 5 * wanted.blocks_per_pixel;
    return view.blocks_per_pixel == wanted.blocks_per_pixel && llabs(view.x - wanted.x) < slack &&
           llabs(view.z - wanted.z) < slack;
}

static bool collect(struct atlas *atlas, struct overlay *overlay, trn_error *error) {
    int is_drawn;
    SDL_WaitThread(atlas->thread, &is_drawn);
    atlas->thread = NULL;
    if (is_drawn) {
        overlay_set_image(overlay, atlas->pixels, ATLAS_PIXELS, ATLAS_PIXELS);
        atlas->shown = atlas->asked;
    } else if (atlas->is_cancelled) {
        atlas->asked = atlas->shown;
    } else {
        *error = atlas->error;
        return false;
    }
    return true;
}

bool atlas_update(struct atlas *atlas, struct overlay *overlay, trn_vector player,
                  int blocks_per_pixel, trn_error *error) {
    struct atlas_view wanted = {middle_near(player.x, blocks_per_pixel),
                                middle_near(player.z, blocks_per_pixel), blocks_per_pixel};
    if (atlas->thread) {
        if (atlas->asked.blocks_per_pixel != blocks_per_pixel) {
            atlas->is_cancelled = true;
        }
        return !atlas->is_finished || collect(atlas, overlay, error);
    }
    if (!suits(atlas->asked, wanted)) {
        atlas->asked = wanted;
        atlas->is_finished = atlas->is_cancelled = false;
        atlas->thread = SDL_CreateThread(draw, "map", atlas);
        if (!atlas->thread) {
            return view_fail(error, TRN_OUT_OF_MEMORY, "cannot start a thread for the map");
        }
    }
    return true;
}

struct atlas_view atlas_shown(const struct atlas *atlas) {
    return atlas->shown;
}

bool atlas_is_drawing(const struct atlas *atlas) {
    return atlas->thread != NULL;
}
