// Scores views on a coarse heightmap. From each place, rays go out in all directions and note what
// they would show; a view is a run of neighbouring rays.
#include "view/vista.h"

#include "view/graphics.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    SURVEY_STEP = 32,
    SIGHT = 4800, // blocks that a ray follows
    RAY_COUNT = 72,
    HALF_VIEW = 7, // rays on each side of the middle one
    PLACE_STEP = 96,
};

// The slope of the picture's lower edge, and room for the trees that the survey does not see.
#define LOWEST_SLOPE (-0.6f)
#define TREE_HEIGHT 14.0f

enum cover { COVER_LAND, COVER_GROWTH, COVER_INLAND_WATER, COVER_SEA, COVER_COUNT };

struct spot {
    float height;
    enum cover cover;
};

struct survey {
    int64_t x, z; // of the first spot
    int size;
    struct spot *spots;
    double sun_bearing; // degrees
};

// Areas are spans of slope, which is close to height in the picture.
struct ray {
    float areas[COVER_COUNT];
    float near_water; // the area of rivers and lakes close enough to be made of blocks
    float blocked;    // the area of nearby ground that rises into the middle of the picture
    float depth;      // the area of distant ground
    float skyline;    // the slope to the highest distant ground
};

struct view {
    float score, skyline;
    double yaw;
};

static struct spot spot_of(const trn_world *world, const trn_column *column) {
    bool is_brook = (column->flow_x != 0 || column->flow_z != 0) && column->water_depth < 1.5f;
    if (column->has_water && !is_brook) {
        bool is_sea = column->water_level <= trn_world_describe(world)->sea_level &&
                      column->flow_x == 0 && column->flow_z == 0;
        return (struct spot){(float)column->water_level, is_sea ? COVER_SEA : COVER_INLAND_WATER};
    }
    bool grows = trn_world_block_info(world, column->ground)->tint == TRN_TINT_FOLIAGE;
    return (struct spot){column->height, grows ? COVER_GROWTH : COVER_LAND};
}

static int64_t survey_start(double middle, int size) {
    int64_t span = (int64_t)size * SURVEY_STEP;
    int64_t start = ((int64_t)floor(middle / SURVEY_STEP) - size / 2) * SURVEY_STEP;
    return start < -TRN_HORIZONTAL_LIMIT         ? -TRN_HORIZONTAL_LIMIT
           : start > TRN_HORIZONTAL_LIMIT - span ? TRN_HORIZONTAL_LIMIT - span
                                                 : start;
}

static bool survey_take(struct survey *survey, trn_world *world, const struct scene *scene,
                        double radius, trn_error *error) {
    int size = 2 * (int)((radius + SIGHT) / SURVEY_STEP) + 2;
    size_t count = (size_t)size * (size_t)size;
    *survey = (struct survey){
        .x = survey_start(scene->camera.position.x, size),
        .z = survey_start(scene->camera.position.z, size),
        .size = size,
        .spots = calloc(count, sizeof(struct spot)),
        .sun_bearing = 15 * scene->hour,
    };
    trn_column *columns = calloc(count, sizeof *columns);
    bool taken = columns && survey->spots;
    if (taken) {
        columns->size = sizeof *columns;
        trn_grid grid = {survey->x, 0, survey->z, size, 1, size, SURVEY_STEP};
        taken = trn_world_columns(world, &grid, columns, error);
    } else {
        view_out_of_memory(error);
    }
    for (size_t i = 0; taken && i < count; i++) {
        survey->spots[i] = spot_of(world, &columns[i]);
    }
    free(columns);
    return taken;
}

static struct spot spot_at(const struct survey *survey, double x, double z) {
    double last = survey->size - 1;
    int column = (int)fmin(fmax((x - (double)survey->x) / SURVEY_STEP + 0.5, 0), last);
    int row = (int)fmin(fmax((z - (double)survey->z) / SURVEY_STEP + 0.5, 0), last);
    return survey->spots[row * survey->size + column];
}

static struct ray cast(const struct survey *survey, trn_vector eye, double yaw) {
    trn_vector direction = camera_forward(&(struct camera){.yaw = yaw});
    struct ray ray = {.skyline = LOWEST_SLOPE};
    float highest = LOWEST_SLOPE;
    for (int blocks = SURVEY_STEP; blocks < SIGHT; blocks += 20 + blocks / 40) {
        struct spot spot =
            spot_at(survey, eye.x + blocks * direction.x, eye.z + blocks * direction.z);
        float distance = (float)blocks, far = glm_smoothstep(300, 1500, distance);
        float slope = (spot.height - (float)eye.y) / distance;
        float crowded =
            (slope + TREE_HEIGHT / distance + 0.12f) * (1 - glm_smoothstep(100, 450, distance));
        ray.blocked = fmaxf(ray.blocked, crowded);
        // Trees are taken to stand on all that is green, and to hide a stream behind them.
        slope += spot.cover == COVER_GROWTH ? TREE_HEIGHT / distance : 0;
        if (slope > highest) {
            float area = slope - highest;
            ray.areas[spot.cover] += area;
            ray.near_water += spot.cover == COVER_INLAND_WATER && blocks < 500 ? area : 0;
            ray.depth += area * far;
            ray.skyline = slope * far;
            highest = slope;
        }
    }
    return ray;
}

// From 0 to 1, and a half at `enough`.
static float diminishing(float amount, float enough) {
    return fmaxf(amount, 0) / (fmaxf(amount, 0) + enough);
}

static struct view judge(const struct survey *survey, const struct ray *rays, int middle) {
    struct ray mean = {0};
    float highest = 0, lowest = INFINITY;
    for (int offset = -HALF_VIEW; offset <= HALF_VIEW; offset++) {
        const struct ray *ray = &rays[(middle + offset + RAY_COUNT) % RAY_COUNT];
        // The middle of the picture counts for more. The weights add up to 1.
        float weight = (float)(HALF_VIEW + 1 - abs(offset)) / ((HALF_VIEW + 1) * (HALF_VIEW + 1));
        for (int cover = 0; cover < COVER_COUNT; cover++) {
            mean.areas[cover] += weight * ray->areas[cover];
        }
        mean.near_water += weight * ray->near_water;
        mean.blocked += weight * ray->blocked;
        mean.depth += weight * ray->depth;
        mean.skyline += weight * ray->skyline;
        highest = fmaxf(highest, ray->skyline);
        lowest = fminf(lowest, ray->skyline);
    }
    double yaw = 360.0 * middle / RAY_COUNT;
    // Light from the side and a little behind the camera shows the shape of the land best.
    float off_sun = (float)fabs(remainder(yaw - survey->sun_bearing, 360));
    float side_light = cosf(glm_rad(1.3f * (off_sun - 110)));
    float water = mean.areas[COVER_INLAND_WATER] + mean.areas[COVER_SEA];
    float score = 4 * diminishing(mean.skyline, 0.12f) + 2 * diminishing(mean.depth, 0.12f) +
                  0.5f * diminishing(highest - fmaxf(lowest, 0), 0.1f) +
                  1.5f * diminishing(mean.areas[COVER_INLAND_WATER], 0.03f) +
                  diminishing(mean.near_water, 0.04f) + 0.5f * diminishing(water, 0.03f) +
                  1.5f * diminishing(mean.areas[COVER_GROWTH], 0.2f) + 0.6f * side_light -
                  5 * fmaxf(water - 0.25f, 0) - 8 * mean.blocked;
    return (struct view){score, highest, yaw};
}

static struct view best_view(const struct survey *survey, trn_vector eye) {
    struct ray rays[RAY_COUNT];
    for (int i = 0; i < RAY_COUNT; i++) {
        rays[i] = cast(survey, eye, 360.0 * i / RAY_COUNT);
    }
    struct view best = {.score = -INFINITY};
    for (int i = 0; i < RAY_COUNT; i++) {
        struct view view = judge(survey, rays, i);
        best = view.score > best.score ? view : best;
    }
    return best;
}

// Puts the skyline in the upper part of the picture.
static void aim(struct camera *camera, struct view view) {
    camera->yaw = view.yaw;
    camera->pitch =
        round(fmin(atanf(view.skyline) * 180 / GLM_PI - 0.26 * camera->field_of_view, 8));
}

bool vista_turn(trn_world *world, struct scene *scene, trn_error *error) {
    struct survey survey;
    bool taken = survey_take(&survey, world, scene, 0, error);
    if (taken) {
        aim(&scene->camera, best_view(&survey, scene->camera.position));
    }
    free(survey.spots);
    return taken;
}

bool vista_search(trn_world *world, struct scene *scene, double radius, double above,
                  trn_error *error) {
    struct survey survey;
    bool taken = survey_take(&survey, world, scene, radius, error);
    int64_t middle_x = survey.x + survey.size / 2 * SURVEY_STEP;
    int64_t middle_z = survey.z + survey.size / 2 * SURVEY_STEP;
    int steps = (int)(radius / PLACE_STEP);
    struct view best = {.score = -INFINITY};
    for (int row = -steps; taken && row <= steps; row++) {
        for (int column = -steps; column <= steps; column++) {
            trn_vector eye = {(double)(middle_x + column * PLACE_STEP), 0,
                              (double)(middle_z + row * PLACE_STEP)};
            eye.y = round(spot_at(&survey, eye.x, eye.z).height + above);
            struct view view = best_view(&survey, eye);
            if (view.score > best.score) {
                best = view;
                scene->camera.position = eye;
                aim(&scene->camera, view);
            }
        }
    }
    free(survey.spots);
    return taken;
}
