// The built-in models that nobody built.
#include "clay.h"

static struct point outward(struct point from, float turns, float distance, float climb) {
    return (struct point){from.x + distance * cos_turns(turns), from.y + climb,
                          from.z + distance * sin_turns(turns)};
}

void make_boulder(struct clay *clay) {
    clay_blob(clay, (struct point){0, 2.2f, 0}, (struct point){3.6f, 3.3f, 2.9f}, 0.22f, ROCK);
    clay_blob(clay, (struct point){2.8f, 1, 1.8f}, (struct point){2.2f, 2, 2}, 0.2f, ROCK);
    clay_weather(clay, ROCK, MOSS, 0.3f);
}

void make_rocks(struct clay *clay) {
    clay_blob(clay, (struct point){0, 1, 0}, (struct point){2.1f, 2.2f, 1.7f}, 0.2f, ROCK);
    clay_blob(clay, (struct point){3.4f, 0.5f, 1.5f}, (struct point){1.3f, 1.3f, 1.3f}, 0.2f, ROCK);
    clay_blob(clay, (struct point){-1.5f, 0.5f, 3}, (struct point){1, 1.1f, 1}, 0, ROCK);
    clay_weather(clay, ROCK, MOSS, 0.3f);
}

void make_fallen_log(struct clay *clay) {
    clay_box(clay, (struct cell){0, 0, -4}, (struct cell){0, 0, 2}, LOG);
    clay_box(clay, (struct cell){1, 0, -2}, (struct cell){1, 1, -2}, LOG);
    clay_box(clay, (struct cell){0, 0, 4}, (struct cell){0, 1, 4}, LOG);
    clay_box(clay, (struct cell){-1, 0, -5}, (struct cell){0, 0, -5}, LEAF);
    clay_put(clay, -1, 0, -4, LEAF);
}

// ---- A tree sixty blocks tall, with a lit hollow between its roots. The lowest layers are meant
// to lie under the ground.

enum { GROUND = 4 };

static void leaf_cloud(struct clay *clay, struct point tip, float radius) {
    tip.y += 1;
    clay_blob(clay, tip, (struct point){radius, 0.5f * radius, radius}, 0.3f, LEAF);
    for (int strand = 0; strand < 4; strand++) {
        float turns = clay_between(clay, 0, 1);
        struct point at = outward(tip, turns, 0.7f * radius, 0);
        int length = (int)clay_between(clay, 3, 8);
        for (int down = 0; down < length; down++) {
            clay_blob(clay, (struct point){floorf(at.x), floorf(at.y) - (float)down, floorf(at.z)},
                      (struct point){0.5f, 0.5f, 0.5f}, 0, LEAF);
        }
    }
}

// A bough arches out to its tip, and puts out a branch to each side on the way.
static void grow_bough(struct clay *clay, struct point from, float turns, float run, float climb) {
    struct point fork = outward(from, turns, 0.55f * run, 0.65f * climb);
    clay_limb(clay, (struct point[]){from, outward(from, turns, 0.25f * run, 0.5f * climb), fork},
              2.3f, 1.3f, LOG);
    for (int branch = -1; branch <= 1; branch++) {
        float heading = turns + (float)branch * clay_between(clay, 0.12f, 0.2f);
        float length = run * (branch ? 0.36f : 0.45f);
        float rise = 0.35f * climb + clay_between(clay, -2, 3);
        struct point tip = outward(fork, heading, length, rise);
        clay_limb(clay,
                  (struct point[]){fork, outward(fork, heading, 0.7f * length, 0.2f * rise), tip},
                  1.3f, 0.8f, LOG);
        leaf_cloud(clay, tip, clay_between(clay, 5, 6.8f));
    }
}

void make_great_tree(struct clay *clay) {
    const struct point trunk[] = {{0, 0, 0}, {-2, 22, 2}, {1, 46, 0}};
    clay_limb(clay, trunk, 5.6f, 2, LOG);
    for (int root = 0; root < 7; root++) {
        float turns = ((float)root + 0.5f + clay_between(clay, -0.15f, 0.15f)) / 7;
        float length = clay_between(clay, 12, 17);
        struct point foot = {0, GROUND, 0};
        struct point path[] = {outward(foot, turns - 0.04f, 2.5f, 11),
                               outward(foot, turns, 4.5f, -1),
                               outward(foot, turns + 0.03f, length, -2)};
        clay_limb(clay, path, 2.5f, 1.4f, LOG);
    }
    enum { BOUGHS = 15 };
    for (int bough = 0; bough < BOUGHS; bough++) {
        float share = (float)bough / (BOUGHS - 1);
        struct point from = {0, mix_float(20, 42, share), 1};
        float run = mix_float(33, 13, share * share) * clay_between(clay, 0.9f, 1.05f);
        grow_bough(clay, from, 0.382f * (float)bough, run, mix_float(8, 15, share));
    }
    leaf_cloud(clay, (struct point){1, 57, 0}, 7);
    clay_limb(clay, (struct point[]){{1, 46, 0}, {0, 52, 1}, {1, 57, 0}}, 2, 0.8f, LOG);

    clay_blob(clay, (struct point){0, GROUND + 2, 0}, (struct point){3, 4.5f, 3}, 0, EMPTY);
    clay_box(clay, (struct cell){0, GROUND, -1}, (struct cell){8, GROUND + 3, 1}, EMPTY);
    clay_box(clay, (struct cell){0, GROUND, 0}, (struct cell){8, GROUND + 4, 0}, EMPTY);
    clay_box(clay, (struct cell){-3, 0, -3}, (struct cell){3, GROUND - 1, 3}, LOG);
    clay_put(clay, 0, GROUND + 6, 0, LAMP);
    clay_drop_loose(clay);
}
