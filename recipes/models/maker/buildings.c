// The built-in models that people might have built.
#include "clay.h"

#define BOX(x0, y0, z0, x1, y1, z1, paint)                                                         \
    clay_box(clay, (struct cell){x0, y0, z0}, (struct cell){x1, y1, z1}, paint)

// ---- A log cabin with a porch, a loft window and a stone chimney. Its door faces -z.

static void cabin_walls(struct clay *clay) {
    BOX(-4, 0, -3, 4, 0, 6, RUBBLE);
    BOX(-3, 0, -2, 3, 0, 5, PLANK);
    BOX(-4, 1, -3, 4, 4, 6, PLANK);
    for (int y = 5; y <= 8; y++) {
        BOX(y - 8, y, -3, 8 - y, y, 6, PLANK);
        BOX(y - 8, y, -2, 8 - y, y, 5, EMPTY);
    }
    BOX(-3, 1, -2, 3, 4, 5, EMPTY);
    BOX(-4, 4, -3, 4, 4, -3, LOG);
    BOX(-4, 4, 6, 4, 4, 6, LOG);
    for (int side = -1; side <= 1; side += 2) {
        BOX(4 * side, 1, -3, 4 * side, 4, -3, LOG);
        BOX(4 * side, 1, 6, 4 * side, 4, 6, LOG);
        BOX(2 * side, 2, -3, 2 * side, 2, -3, GLASS);
        BOX(4 * side, 2, -1, 4 * side, 2, 0, GLASS);
    }
    BOX(-4, 2, 3, -4, 2, 4, GLASS);
    BOX(-1, 2, 6, 1, 2, 6, GLASS);
    BOX(0, 6, -3, 0, 6, -3, GLASS);
    BOX(0, 1, -3, 0, 2, -3, EMPTY);
}

void make_cabin(struct clay *clay) {
    cabin_walls(clay);
    BOX(-4, 0, -6, 4, 0, -4, PLANK);
    BOX(-1, 0, -7, 1, 0, -7, RUBBLE);
    BOX(-4, 4, -6, 4, 4, -6, LOG);
    for (int side = -1; side <= 1; side += 2) {
        BOX(4 * side, 1, -6, 4 * side, 3, -6, LOG);
        for (int x = 0; x <= 5; x++) {
            BOX(x * side, 9 - x, -6, x * side, 9 - x, 7, ROOF);
            BOX(x * side, 9 - x, -7, x * side, 8 - x, -7, ROOF);
            BOX(x * side, 9 - x, 7, x * side, 8 - x, 7, ROOF);
        }
    }
    BOX(2, 3, -6, 2, 3, -6, LAMP);

    BOX(4, 0, 2, 6, 3, 4, RUBBLE);
    BOX(4, 4, 3, 5, 10, 4, RUBBLE);
    BOX(4, 1, 3, 4, 2, 3, EMPTY);
    BOX(5, 1, 3, 5, 1, 3, LAMP);   // the fire
    BOX(-5, 0, 0, -5, 1, 2, LOG);  // and wood for it
    BOX(-3, 1, 3, -2, 1, 5, ROOF); // a bed
    BOX(3, 1, -2, 3, 1, -1, LOG);  // a table
}

// The same cabin for recipes that have shapes, with a door, panes, a stepped roof and a railing.
void make_cottage(struct clay *clay) {
    make_cabin(clay);
    clay_weather(clay, GLASS, PANE, 2);
    BOX(0, 1, -3, 0, 1, -3, DOOR_LOWER);
    BOX(0, 2, -3, 0, 2, -3, DOOR_UPPER);
    BOX(-3, 4, -6, 3, 4, -6, LOG_X);
    BOX(-3, 4, -3, 3, 4, -3, LOG_X);
    BOX(-3, 4, 6, 3, 4, 6, LOG_X);
    BOX(-5, 0, 0, -5, 1, 2, LOG_Z);
    BOX(2, 3, -6, 2, 3, -6, EMPTY);
    for (int side = -1; side <= 1; side += 2) {
        for (int x = 1; x <= 5; x++) {
            BOX(x * side, 8 - x, -7, x * side, 8 - x, -7, EMPTY);
            BOX(x * side, 8 - x, 7, x * side, 8 - x, 7, EMPTY);
            BOX(x * side, 9 - x, -7, x * side, 9 - x, 7, side < 0 ? ROOF_EAST : ROOF_WEST);
        }
        BOX(4 * side, 1, -5, 4 * side, 1, -4, FENCE);
        BOX(2 * side, 1, -6, 2 * side, 1, -6, FENCE);
        BOX(3 * side, 1, -6, 3 * side, 1, -6, FENCE);
        BOX(side, 3, -4, side, 3, -4, TORCH_NORTH);
    }
    BOX(0, 8, -7, 0, 8, 7, LOG_Z);
    BOX(0, 9, -7, 0, 9, 7, ROOF_RIDGE);
    BOX(4, 4, 3, 5, 10, 4, RUBBLE); // the chimney, which the roof has cut
}

// ---- What is left of an abbey: one gable with its window, and arcades that fall away from it.

// Whether a cell is in a pointed arch whose straight sides are `springing` high.
static bool in_arch(int across, int y, int half_width, int springing) {
    return y >= 0 && abs(across) <= min_int(half_width, half_width - (y - springing));
}

static bool abbey_has_wall(int x, int y, int z) {
    int bay = (z + 24) % 6 - 3;
    if (abs(z) == 12 && abs(x) <= 6) {
        int from_rose = x * x + (y - 13) * (y - 13);
        bool is_open =
            z > 0 ? in_arch(x, y - 3, 2, 9) && (x != 0 || y > 10) : in_arch(x, y - 1, 2, 2);
        return !is_open && from_rose > (z > 0 ? -1 : 5) && y <= 20 - abs(x) * 4 / 3;
    }
    if (abs(x) == 6 && abs(z) < 12) {
        return y <= 11 && !in_arch(bay, y - 2, 1, 5);
    }
    bool is_buttress = abs(x) > 6 && abs(z) <= 12 && bay == -3;
    return is_buttress && y <= 9 - 4 * (abs(x) - 7) && abs(x) <= 8;
}

static void grow_ivy(struct clay *clay, struct point foot, float height) {
    for (int y = 1; (float)y < height; y++) {
        for (int z = (int)foot.z - 4; z <= (int)foot.z + 4; z++) {
            for (int x = (int)foot.x - 4; x <= (int)foot.x + 4; x++) {
                float away = fabsf((float)x - foot.x) + fabsf((float)z - foot.z);
                float spread =
                    4 * (1 - (float)y / height) + 2 * clay_noise((float)x, (float)y, (float)z, 2);
                bool clings = clay_get(clay, x - 1, y, z) == MASONRY ||
                              clay_get(clay, x + 1, y, z) == MASONRY ||
                              clay_get(clay, x, y, z - 1) == MASONRY ||
                              clay_get(clay, x, y, z + 1) == MASONRY;
                if (away < spread && clings && !clay_get(clay, x, y, z)) {
                    clay_put(clay, x, y, z, LEAF);
                }
            }
        }
    }
}

void make_ruin(struct clay *clay) {
    for (int z = -12; z <= 12; z++) {
        for (int x = -8; x <= 8; x++) {
            float fallen = 2.5f * clay_noise((float)x, 0, (float)z, 2.5f);
            float standing = z == 12    ? 20 - (x < -2 ? 3 + fallen : 0)
                             : z == -12 ? 6.5f + 0.5f * (float)x + fallen
                                        : (x > 0 ? 11 : 5.5f) + 0.4f * (float)z + fallen;
            for (int y = 0; (float)y <= max_float(standing, 1); y++) {
                if (abbey_has_wall(x, y, z)) {
                    clay_put(clay, x, y, z, MASONRY);
                }
            }
            if (abs(x) <= 6) {
                clay_put(clay, x, 0, z, RUBBLE);
            }
        }
    }
    BOX(-3, 1, 9, 3, 1, 11, MASONRY);
    BOX(-1, 2, 10, 1, 2, 10, ROCK);
    clay_blob(clay, (struct point){-4, 0, -6}, (struct point){2.5f, 2.4f, 3.5f}, 0.4f, RUBBLE);
    clay_blob(clay, (struct point){3, 0, -1}, (struct point){1.6f, 1.6f, 2.2f}, 0.4f, RUBBLE);
    grow_ivy(clay, (struct point){-6, 0, 11}, 14);
    grow_ivy(clay, (struct point){6, 0, -6}, 9);
    clay_weather(clay, MASONRY, MOSS, 0.22f);
    clay_weather(clay, RUBBLE, MOSS, 0.5f);
    clay_drop_loose(clay);
}

// ---- A round watchtower, with a stair inside that climbs to a beacon.

enum { TOWER_DECK = 20 };

static void tower_column(struct clay *clay, int x, int z) {
    int squared = x * x + z * z;
    if (squared <= 27) {
        BOX(x, 0, z, x, squared > 18 ? 2 : 0, z, RUBBLE);
    }
    if (squared > 10 && squared <= 20) {
        BOX(x, 1, z, x, TOWER_DECK, z, MASONRY);
    }
    if (squared <= 10) {
        clay_put(clay, x, TOWER_DECK, z, PLANK);
    }
    if (squared > 18 && squared <= 30) {
        bool is_merlon = x == 0 || z == 0 || (min_int(abs(x), abs(z)) >= 3);
        bool is_corbel = (x + z) % 2 == 0;
        BOX(x, TOWER_DECK - 1 - is_corbel, z, x, TOWER_DECK + 1 + is_merlon, z, MASONRY);
    }
}

void make_tower(struct clay *clay) {
    for (int z = -6; z <= 6; z++) {
        for (int x = -6; x <= 6; x++) {
            tower_column(clay, x, z);
        }
    }
    // The steps go round the sides of a 5 x 5 square, and need headroom where they meet the deck.
    struct cell step = {1, 1, -2};
    for (; step.y <= TOWER_DECK; step.y++) {
        BOX(step.x, step.y + 1, step.z, step.x, step.y + 3, step.z, EMPTY);
        BOX(step.x, step.y - 1, step.z, step.x, step.y, step.z, PLANK);
        int east = step.z == -2 && step.x < 2 ? 1 : step.z == 2 && step.x > -2 ? -1 : 0;
        step.z += east ? 0 : step.x / 2;
        step.x += east;
    }
    BOX(0, 1, -5, 0, 3, -3, EMPTY);
    BOX(4, 7, 0, 4, 8, 0, EMPTY);
    BOX(0, 10, 4, 0, 11, 4, EMPTY);
    BOX(-4, 13, 0, -4, 14, 0, EMPTY);
    BOX(0, 13, -4, 0, 15, -4, EMPTY);
    BOX(0, TOWER_DECK + 1, 0, 0, TOWER_DECK + 2, 0, RUBBLE);
    clay_put(clay, 0, TOWER_DECK + 3, 0, LAMP);
    grow_ivy(clay, (struct point){-3, 0, -3}, 13);
    clay_weather(clay, MASONRY, RUBBLE, 0.25f);
    clay_weather(clay, RUBBLE, MOSS, 0.35f);
}

// ---- A stepped temple, with a stair on each side, a shrine on top and a lit chamber within.

void make_temple(struct clay *clay) {
    enum { TERRACES = 4, RISE = 3, TOP = TERRACES * RISE, BASE = 14 };
    for (int terrace = 0; terrace < TERRACES; terrace++) {
        int half = BASE - terrace * RISE;
        int y = terrace * RISE;
        BOX(-half, y, -half, half, y + RISE - 1, half, MASONRY);
        BOX(-half, y + RISE - 1, -half, half, y + RISE - 1, half, ROCK);
    }
    for (int y = 0; y < TOP; y++) {
        int reach = BASE + 3 - y;
        BOX(-2, y, -reach, 2, y, reach, RUBBLE);
        BOX(-reach, y, -2, reach, y, 2, RUBBLE);
        for (int side = -2; side <= 2; side += 4) {
            BOX(side, y + 1, -reach, side, y + 1, reach, y + 1 < TOP ? MASONRY : EMPTY);
            BOX(-reach, y + 1, side, reach, y + 1, side, y + 1 < TOP ? MASONRY : EMPTY);
        }
    }
    BOX(-3, TOP, -3, 3, TOP + 3, 3, MASONRY);
    BOX(-2, TOP, -2, 2, TOP + 3, 2, EMPTY);
    BOX(-1, TOP, -3, 1, TOP + 2, 3, EMPTY);
    BOX(-3, TOP, -1, 3, TOP + 2, 1, EMPTY);
    BOX(-4, TOP + 4, -4, 4, TOP + 4, 4, ROCK);
    BOX(-2, TOP + 5, -2, 2, TOP + 5, 2, MASONRY);
    BOX(-1, TOP + 6, -1, 1, TOP + 6, 1, ROCK);
    clay_put(clay, 0, TOP, 0, LAMP);

    BOX(-6, 1, -6, 6, 5, 6, EMPTY);
    BOX(5, 1, -BASE, 6, 2, -6, EMPTY);
    BOX(-1, 1, -1, 1, 1, 1, ROCK);
    clay_put(clay, 0, 2, 0, LAMP);
    for (int corner = 0; corner < 4; corner++) {
        int x = corner % 2 ? 3 : -3;
        int z = corner / 2 ? 3 : -3;
        BOX(x, 1, z, x, 5, z, ROCK);
    }
    clay_weather(clay, MASONRY, MOSS, 0.3f);
    clay_weather(clay, ROCK, MOSS, 0.2f);
}

// ---- A sunken ship, holed on one side, with one mast still up. Its bow points to -z.

static bool in_hull(int x, int y, int z) {
    float along = (float)z / (z < 0 ? 14.5f + 0.3f * (float)y : 15);
    float beam = 4.6f * (1 - along * along) * sqrtf(((float)y + 0.7f) / 5);
    return y >= 0 && z <= 11 && (float)abs(x) <= min_float(beam, 4.4f);
}

void make_wreck(struct clay *clay) {
    for (int z = -17; z <= 11; z++) {
        int deck = z >= 6 ? 7 : z <= -10 ? 6 : 4;
        for (int x = -5; x <= 5; x++) {
            for (int y = 0; y <= deck + 1; y++) {
                bool is_skin = !in_hull(x - 1, y, z) || !in_hull(x + 1, y, z) ||
                               !in_hull(x, y - 1, z) || !in_hull(x, y, z + 1) ||
                               !in_hull(x, y, z - 1);
                bool is_rib = z % 3 == 0 && is_skin;
                float decay = clay_noise((float)x, (float)y, (float)z, 3) +
                              (x < 0 && abs(z + 2) < 6 && y > 1 ? 0.9f : 0);
                if (in_hull(x, y, z) && (is_rib || ((is_skin || y == deck) && decay < 0.5f))) {
                    clay_put(clay, x, y, z, is_rib ? LOG : PLANK);
                }
            }
        }
    }
    BOX(0, 0, -3, 0, 16, -3, LOG);
    BOX(-4, 12, -3, 3, 12, -3, LOG);
    BOX(0, 0, 4, 0, 8, 4, LOG);
    BOX(0, 7, -19, 0, 7, -14, LOG);
    BOX(-1, 5, 11, 1, 5, 11, GLASS);
    clay_put(clay, 0, 1, 8, LAMP);
    clay_drop_loose(clay);
}

// ---- Standing stones, some still under their lintels.

void make_stone_circle(struct clay *clay) {
    enum { STONES = 12 };
    struct point last = {0};
    for (int stone = 0; stone < STONES; stone++) {
        float turns = ((float)stone + 0.5f) / STONES;
        struct point top = {floorf(9.5f * cos_turns(turns)), 6, floorf(9.5f * sin_turns(turns))};
        bool has_lintel = stone > 1 && stone < 10 && stone % 3 != 1;
        int height = has_lintel ? 5 : 2 + stone % 3;
        int x = (int)top.x;
        int z = (int)top.z;
        bool runs_along_x = abs(z) > abs(x);
        BOX(x, 0, z, x + 1, height - !has_lintel, z + 1, ROCK);
        BOX(x, height, z, x + runs_along_x, height, z + !runs_along_x, ROCK);
        for (int part = 0; part <= 8 && has_lintel && stone % 3 == 0; part++) {
            int across = round_to_int(mix_float(last.x, top.x, (float)part / 8));
            int down = round_to_int(mix_float(last.z, top.z, (float)part / 8));
            BOX(across, 6, down, across + 1, 6, down + 1, ROCK);
        }
        last = top;
    }
    BOX(-1, 0, -1, 1, 1, 0, ROCK);
    clay_weather(clay, ROCK, MOSS, 0.3f);
}
