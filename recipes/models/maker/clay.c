#include "clay.h"

enum { JOINED = 0x80 };

static bool contains(int x, int y, int z) {
    return x >= -CLAY_REACH && x < CLAY_REACH && z >= -CLAY_REACH && z < CLAY_REACH && y >= 0 &&
           y < CLAY_HEIGHT;
}

enum paint clay_get(const struct clay *clay, int x, int y, int z) {
    return contains(x, y, z) ? clay->cells[y][z + CLAY_REACH][x + CLAY_REACH] : EMPTY;
}

void clay_put(struct clay *clay, int x, int y, int z, enum paint paint) {
    if (contains(x, y, z)) {
        clay->cells[y][z + CLAY_REACH][x + CLAY_REACH] = (uint8_t)paint;
    }
}

void clay_box(struct clay *clay, struct cell from, struct cell to, enum paint paint) {
    for (int y = min_int(from.y, to.y); y <= max_int(from.y, to.y); y++) {
        for (int z = min_int(from.z, to.z); z <= max_int(from.z, to.z); z++) {
            for (int x = min_int(from.x, to.x); x <= max_int(from.x, to.x); x++) {
                clay_put(clay, x, y, z, paint);
            }
        }
    }
}

float clay_noise(float x, float y, float z, float size) {
    const float at[3] = {x / size, y / size, z / size};
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int cell[3];
        float weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            cell[axis] = floor_to_int(at[axis]) + (corner >> axis & 1);
            weight *= smoothstep(0, 1, 1 - fabsf(at[axis] - (float)cell[axis]));
        }
        sum += weight * hash_unit(hash_cell3(1, cell[0], cell[1], cell[2]));
    }
    return 2 * sum - 1;
}

float clay_between(struct clay *clay, float low, float high) {
    return random_between(&clay->random, low, high);
}

void clay_blob(struct clay *clay, struct point centre, struct point radii, float rough,
               enum paint paint) {
    float most = 1 + rough;
    for (int y = floor_to_int(centre.y - most * radii.y); (float)y <= centre.y + most * radii.y;
         y++) {
        for (int z = floor_to_int(centre.z - most * radii.z); (float)z <= centre.z + most * radii.z;
             z++) {
            for (int x = floor_to_int(centre.x - most * radii.x);
                 (float)x <= centre.x + most * radii.x; x++) {
                struct point from = {((float)x - centre.x) / radii.x,
                                     ((float)y - centre.y) / radii.y,
                                     ((float)z - centre.z) / radii.z};
                float limit =
                    rough > 0 ? 1 + rough * clay_noise((float)x, (float)y, (float)z, 2.3f) : 1;
                if (from.x * from.x + from.y * from.y + from.z * from.z <= limit * limit &&
                    (paint != LEAF || !clay_get(clay, x, y, z))) {
                    clay_put(clay, x, y, z, paint);
                }
            }
        }
    }
}

static float along_curve(float from, float bend, float to, float share) {
    return mix_float(mix_float(from, bend, share), mix_float(bend, to, share), share);
}

void clay_limb(struct clay *clay, const struct point *path, float from_radius, float to_radius,
               enum paint paint) {
    enum { STEPS = 80 };
    for (int step = 0; step <= STEPS; step++) {
        float share = (float)step / STEPS;
        struct point at = {along_curve(path[0].x, path[1].x, path[2].x, share),
                           along_curve(path[0].y, path[1].y, path[2].y, share),
                           along_curve(path[0].z, path[1].z, path[2].z, share)};
        float radius = mix_float(from_radius, to_radius, share);
        clay_blob(clay, at, (struct point){radius, radius, radius}, 0, paint);
    }
}

void clay_weather(struct clay *clay, enum paint from, enum paint to, float share) {
    float shift = clay_between(clay, 0, 500);
    for (int y = 0; y < CLAY_HEIGHT; y++) {
        for (int z = -CLAY_REACH; z < CLAY_REACH; z++) {
            for (int x = -CLAY_REACH; x < CLAY_REACH; x++) {
                if (clay_get(clay, x, y, z) == from &&
                    clay_noise((float)x + shift, (float)y, (float)z, 2.5f) < 1.3f * share - 0.65f) {
                    clay_put(clay, x, y, z, to);
                }
            }
        }
    }
}

static bool touches_joined(const struct clay *clay, int x, int y, int z) {
    return y == 0 || ((clay_get(clay, x - 1, y, z) | clay_get(clay, x + 1, y, z) |
                       clay_get(clay, x, y - 1, z) | clay_get(clay, x, y + 1, z) |
                       clay_get(clay, x, y, z - 1) | clay_get(clay, x, y, z + 1)) &
                      JOINED);
}

void clay_drop_loose(struct clay *clay) {
    enum { VOLUME = sizeof clay->cells };
    uint8_t *cells = (uint8_t *)clay->cells;
    // Sweeps go up and down in turn until one changes nothing.
    for (int sweep = 0, joined = 1; joined; sweep++) {
        joined = 0;
        for (int step = 0; step < VOLUME; step++) {
            int i = sweep % 2 ? VOLUME - 1 - step : step;
            if (cells[i] && !(cells[i] & JOINED) &&
                touches_joined(clay, i % CLAY_SIDE - CLAY_REACH, i / (CLAY_SIDE * CLAY_SIDE),
                               i / CLAY_SIDE % CLAY_SIDE - CLAY_REACH)) {
                cells[i] |= JOINED;
                joined++;
            }
        }
    }
    for (int i = 0; i < VOLUME; i++) {
        cells[i] = cells[i] & JOINED ? cells[i] ^ JOINED : EMPTY;
    }
}
