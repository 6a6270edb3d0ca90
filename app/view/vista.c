// Scores views on a coarse map. From each place, rays go out in all directions and note what they
// would show; a view is a run of neighbouring rays. The best few are then tried against the real
// blocks, since the coarse map knows nothing of trees.
#include "view/vista.h"

#include "view/coarse_map.h"
#include "view/errors.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    SIGHT = 4800,     // blocks that a ray follows
    FOREGROUND = 450, // blocks
    RAY_COUNT = 72,
    HALF_VIEW = 8, // rays on each side of the middle one
    PLACE_STEP = 96,
    FINALIST_COUNT = 14,
    FINALIST_SPACING = 250,
};

// The slope of the picture's lower edge, and room for the trees that the coarse map does not see.
#define LOWEST_SLOPE (-0.62f)
#define TREE_HEIGHT 10.0f

// What a ray shows. Each feature but the two slopes is how much of the picture's height it fills,
// measured as a difference between slopes from the camera.
enum feature {
    FEATURE_NEAR = COVER_COUNT, // each cover's own area comes first
    FEATURE_NEAR_SUNLIT,
    FEATURE_FAR,
    FEATURE_FAR_SUNLIT,
    FEATURE_SKYLINE, // the slope to the highest ground, if that is far away
    FEATURE_WALL,    // the slope by which near ground rises into the picture
    FEATURE_COUNT
};

struct ray {
    float features[FEATURE_COUNT];
};

struct view {
    struct camera camera;
    float score;
};

static struct ray cast(const struct coarse_map *map, trn_vector eye, double yaw) {
    trn_vector direction = camera_forward(&(struct camera){.yaw = yaw});
    struct ray ray = {0};
    float *shown = ray.features, highest = LOWEST_SLOPE;
    for (int blocks = COARSE_MAP_STEP; blocks < SIGHT; blocks += 18 + blocks / 30) {
        struct map_cell cell =
            coarse_map_at(map, eye.x + blocks * direction.x, eye.z + blocks * direction.z);
        float top = cell.height + (cell.cover == COVER_GROWTH ? TREE_HEIGHT : 0);
        float distance = (float)blocks, slope = (top - (float)eye.y) / distance;
        if (slope <= highest) {
            continue;
        }
        float area = slope - highest, far = glm_smoothstep(FOREGROUND, 1600, distance);
        float near = 1 - glm_smoothstep(0.5f * FOREGROUND, 2 * FOREGROUND, distance);
        shown[cell.cover] += area;
        shown[FEATURE_NEAR] += area * near;
        shown[FEATURE_NEAR_SUNLIT] += area * near * cell.sunlight;
        shown[FEATURE_FAR] += area * far;
        shown[FEATURE_FAR_SUNLIT] += area * far * cell.sunlight;
        shown[FEATURE_SKYLINE] = slope * far;
        shown[FEATURE_WALL] = fmaxf(shown[FEATURE_WALL], (slope + 0.05f) * near);
        highest = slope;
    }
    return ray;
}

// From 0 to 1, and a half at `enough`.
static float diminishing(float amount, float enough) {
    return fmaxf(amount, 0) / (fmaxf(amount, 0) + enough);
}

static float merit(const float *shown) {
    float water = shown[COVER_RIVER] + shown[COVER_STILL_WATER];
    float mountains = diminishing(shown[FEATURE_SKYLINE] - 0.02f, 0.13f);
    float waters = diminishing(shown[COVER_RIVER] + 0.06f * shown[COVER_STILL_WATER], 0.025f);
    float near_light = shown[FEATURE_NEAR_SUNLIT] / (shown[FEATURE_NEAR] + 0.01f);
    float far_light = shown[FEATURE_FAR_SUNLIT] / (shown[FEATURE_FAR] + 0.01f);
    return 4.5f * mountains + waters + 4 * mountains * waters +
           2 * diminishing(shown[FEATURE_FAR], 0.12f) +
           1.5f * diminishing(shown[COVER_GROWTH], 0.2f) + 1.5f * near_light +
           1.5f * fminf(far_light, 0.7f) - 4 * fmaxf(water - 0.3f, 0) - 6 * shown[FEATURE_WALL];
}

static struct view judge(const struct scene *scene, const struct ray *rays, int middle) {
    float mean[FEATURE_COUNT] = {0}, skyline = 0;
    for (int offset = -HALF_VIEW; offset <= HALF_VIEW; offset++) {
        const float *shown = rays[(middle + offset + RAY_COUNT) % RAY_COUNT].features;
        // The middle of the picture counts for more. The weights add up to 1.
        float weight = (float)(HALF_VIEW + 1 - abs(offset)) / ((HALF_VIEW + 1) * (HALF_VIEW + 1));
        for (int feature = 0; feature < FEATURE_COUNT; feature++) {
            mean[feature] += weight * shown[feature];
        }
        skyline = fmaxf(skyline, shown[FEATURE_SKYLINE]);
    }
    struct view view = {scene->camera, merit(mean)};
    view.camera.yaw = 360.0 * middle / RAY_COUNT;
    // The skyline goes in the upper part of the picture.
    double pitch = fmin(glm_deg(atanf(skyline)) - 0.3 * view.camera.field_of_view, 8);
    view.camera.pitch = (double)lround(pitch);
    // Light from the side shows the shape of the land best. The sun's bearing follows the hour.
    double across = sin((view.camera.yaw - 15 * scene->hour) * GLM_PI / 180);
    view.score += (float)(1.4 * across * across);
    return view;
}

static struct view best_view(const struct coarse_map *map, const struct scene *scene) {
    struct ray rays[RAY_COUNT];
    for (int i = 0; i < RAY_COUNT; i++) {
        rays[i] = cast(map, scene->camera.position, 360.0 * i / RAY_COUNT);
    }
    struct view best = judge(scene, rays, 0);
    for (int i = 1; i < RAY_COUNT; i++) {
        struct view view = judge(scene, rays, i);
        best = view.score > best.score ? view : best;
    }
    return best;
}

bool vista_turn(trn_world *world, struct scene *scene, trn_error *error) {
    struct coarse_map map;
    bool surveyed =
        coarse_map_create(&map, world, scene->camera.position, SIGHT, scene->hour, error);
    if (surveyed) {
        scene->camera = best_view(&map, scene).camera;
    }
    coarse_map_destroy(&map);
    return surveyed;
}

// Adds to the score for water that really shows, and takes from it for whatever is in the way.
static bool try_on_blocks(trn_world *world, struct view *view, trn_error *error) {
    enum { COLUMNS = 15, ROWS = 8, TOO_CLOSE = 55 };
    float water = 0, obstacles = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        struct camera aimed = view->camera;
        aimed.yaw += 60 * ((i % COLUMNS + 0.5) / COLUMNS - 0.5);
        aimed.pitch -= aimed.field_of_view / 2 * (i + 0.5) / (COLUMNS * ROWS);
        trn_ray ray = {sizeof ray, aimed.position, camera_forward(&aimed), FOREGROUND,
                       1 << TRN_CLASS_SOLID | 1 << TRN_CLASS_CLEAR | 1 << TRN_CLASS_LIQUID};
        trn_hit hit = {.size = sizeof hit};
        if (!trn_world_raycast(world, &ray, &hit, error)) {
            return false;
        }
        water += hit.is_found && trn_world_block_info(world, hit.block)->liquid ? 1.0f : 0.0f;
        obstacles += hit.is_found && hit.distance < TOO_CLOSE ? 1.0f : 0.0f;
    }
    view->score += 2.5f * diminishing(fminf(water / (COLUMNS * ROWS), 0.2f), 0.07f) -
                   6 * obstacles / (COLUMNS * ROWS);
    return true;
}

// Takes the best view out of the list, and those near it.
static struct view take_best(struct view *views, int count) {
    struct view best = views[0];
    for (int i = 1; i < count; i++) {
        best = views[i].score > best.score ? views[i] : best;
    }
    for (int i = 0; i < count; i++) {
        trn_vector a = views[i].camera.position, b = best.camera.position;
        if (hypot(a.x - b.x, a.z - b.z) < FINALIST_SPACING) {
            views[i].score = -INFINITY;
        }
    }
    return best;
}

static bool choose(trn_world *world, struct view *views, int count, struct camera *camera,
                   trn_error *error) {
    float best_score = -INFINITY;
    for (int i = 0; i < FINALIST_COUNT; i++) {
        struct view view = take_best(views, count);
        if (!try_on_blocks(world, &view, error)) {
            return false;
        }
        if (view.score > best_score) {
            best_score = view.score;
            *camera = view.camera;
        }
    }
    return true;
}

bool vista_search(trn_world *world, struct scene *scene, double radius, double above,
                  trn_error *error) {
    int across = 2 * (int)(radius / PLACE_STEP) + 1, count = across * across;
    struct view *views = calloc((size_t)count, sizeof *views);
    if (!views) {
        return view_out_of_memory(error);
    }
    struct coarse_map map;
    bool found =
        coarse_map_create(&map, world, scene->camera.position, radius + SIGHT, scene->hour, error);
    for (int i = 0; found && i < count; i++) {
        int east = SIGHT + i % across * PLACE_STEP, south = SIGHT + i / across * PLACE_STEP;
        struct scene trial = *scene;
        trn_vector *eye = &trial.camera.position;
        *eye = (trn_vector){(double)(map.x + east), 0, (double)(map.z + south)};
        eye->y = round(coarse_map_at(&map, eye->x, eye->z).height + above);
        views[i] = best_view(&map, &trial);
    }
    found = found && choose(world, views, count, &scene->camera, error);
    coarse_map_destroy(&map);
    free(views);
    return found;
}
