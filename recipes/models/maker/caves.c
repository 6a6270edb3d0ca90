// The built-in models that stand in caves.
#include "clay.h"

// ---- Mushrooms: a stem of LOG, a cap of ROOF, and spots and gills of LAMP.

static void mushroom(struct clay *clay, struct point top, float stem, float width, float dome) {
    clay_blob(clay, top, (struct point){width, dome, width}, 0, ROOF);
    clay_weather(clay, ROOF, LAMP, 0.14f);
    int reach = (int)width + 2, rim = (int)top.y;
    clay_box(clay, (struct cell){-reach, 0, -reach}, (struct cell){reach, rim - 1, reach}, EMPTY);
    clay_blob(clay, (struct point){top.x, top.y + 1, top.z},
              (struct point){width - 2, 0.4f, width - 2}, 0, LAMP);
    clay_blob(clay, top, (struct point){width - 1.2f, 0.4f, width - 1.2f}, 0, EMPTY);
    clay_limb(clay, (const struct point[]){{0, 0, 0}, {-top.x / 2, top.y / 2, 0}, top}, stem,
              0.75f * stem, LOG);
    clay_drop_loose(clay);
}

void make_giant_mushroom(struct clay *clay) {
    mushroom(clay, (struct point){1, 9, 0}, 1.6f, 6.4f, 3.6f);
}

void make_mushroom(struct clay *clay) {
    mushroom(clay, (struct point){0, 4, 0}, 0.9f, 3.4f, 2.4f);
}

// ---- Prisms of GLASS that lean out from one root, around a tall one of LAMP.

void make_crystals(struct clay *clay) {
    enum { PRISMS = 6 };
    for (int i = 0; i < PRISMS; i++) {
        float turn = ((float)i + clay_between(clay, 0, 0.5f)) / PRISMS;
        float lean = clay_between(clay, 3, 5);
        struct point tip = {lean * cos_turns(turn), 0, lean * sin_turns(turn)};
        tip.y = clay_between(clay, 3.5f, 7);
        clay_limb(clay, (const struct point[]){{0, 0, 0}, {tip.x / 2, tip.y / 2, tip.z / 2}, tip},
                  1.3f, 0.7f, GLASS);
    }
    clay_limb(clay, (const struct point[]){{0, 0, 0}, {0, 6, 0}, {1, 10, 0}}, 1.6f, 0.7f, LAMP);
    clay_drop_loose(clay);
}

// ---- Four pillars and a stepped roof over a lamp.

void make_shrine(struct clay *clay) {
    clay_box(clay, (struct cell){-2, 0, -2}, (struct cell){2, 0, 2}, MASONRY);
    for (int corner = 0; corner < 4; corner++) {
        int x = corner & 1 ? 2 : -2, z = corner & 2 ? 2 : -2;
        clay_box(clay, (struct cell){x, 1, z}, (struct cell){x, 4, z}, MASONRY);
    }
    for (int step = 0; step < 3; step++) {
        int half = 3 - step - step / 2;
        clay_box(clay, (struct cell){-half, 5 + step, -half}, (struct cell){half, 5 + step, half},
                 MASONRY);
    }
    clay_weather(clay, MASONRY, MOSS, 0.3f);
    clay_put(clay, 0, 1, 0, RUBBLE);
    clay_put(clay, 0, 2, 0, LAMP);
}
