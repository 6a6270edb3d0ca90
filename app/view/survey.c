// Samples the world's columns, and casts the sun's rays over them.
#include "view/survey.h"

#include "view/frame.h"

#include <stdlib.h>

// In cubic metres a second. A lesser stream is too narrow to make a picture.
#define LEAST_DISCHARGE 4.0f

static struct spot spot_of(const trn_world *world, const trn_column *column) {
    bool flows = column->flow_x != 0 || column->flow_z != 0;
    if (column->has_water && (!flows || column->discharge >= LEAST_DISCHARGE)) {
        return (struct spot){(float)column->water_level, 0,
                             flows ? COVER_RIVER : COVER_STILL_WATER};
    }
    bool grows = trn_world_block_info(world, column->ground)->tint == TRN_TINT_FOLIAGE;
    return (struct spot){column->height, 0, grows || flows ? COVER_GROWTH : COVER_BARE};
}

static int64_t start_within_world(double middle, int size) {
    double limit = (double)TRN_HORIZONTAL_LIMIT, span = (double)size * SURVEY_STEP;
    double start = floor((middle - span / 2) / SURVEY_STEP) * SURVEY_STEP;
    return (int64_t)fmin(fmax(start, -limit), limit - span);
}

struct spot survey_at(const struct survey *survey, double x, double z) {
    int last = survey->size - 1;
    int column = (int)((x - (double)survey->x) / SURVEY_STEP + 0.5);
    int row = (int)((z - (double)survey->z) / SURVEY_STEP + 0.5);
    column = column < 0 ? 0 : column > last ? last : column;
    row = row < 0 ? 0 : row > last ? last : row;
    return survey->spots[row * survey->size + column];
}

static float sunlight_at(const struct survey *survey, double x, double z, vec3 toward_light) {
    enum { LONGEST_SHADOW = 3000 };
    float height = survey_at(survey, x, z).height;
    for (int blocks = 2 * SURVEY_STEP; blocks < LONGEST_SHADOW; blocks += blocks / 4) {
        float along = (float)blocks;
        if (survey_at(survey, x + along * toward_light[0], z + along * toward_light[2]).height >
            height + along * toward_light[1]) {
            return 0;
        }
    }
    vec3 normal = {height - survey_at(survey, x + SURVEY_STEP, z).height, SURVEY_STEP,
                   height - survey_at(survey, x, z + SURVEY_STEP).height};
    glm_vec3_normalize(normal);
    return glm_smoothstep(0, 0.4f, glm_vec3_dot(normal, toward_light));
}

static void shine(struct survey *survey, double hour) {
    vec3 toward_light;
    sun_direction(hour, toward_light);
    if (toward_light[1] < 0) {
        glm_vec3_negate(toward_light);
    }
    for (int row = 0; row < survey->size; row++) {
        for (int column = 0; column < survey->size; column++) {
            survey->spots[row * survey->size + column].sunlight =
                sunlight_at(survey, (double)(survey->x + column * SURVEY_STEP),
                            (double)(survey->z + row * SURVEY_STEP), toward_light);
        }
    }
}

bool survey_create(struct survey *survey, trn_world *world, trn_vector middle, double radius,
                   double hour, trn_error *error) {
    int size = 2 * (int)(radius / SURVEY_STEP) + 2;
    size_t count = (size_t)size * (size_t)size;
    *survey =
        (struct survey){start_within_world(middle.x, size), start_within_world(middle.z, size),
                        size, calloc(count, sizeof(struct spot))};
    trn_column *columns = calloc(count, sizeof *columns);
    if (!columns || !survey->spots) {
        free(columns);
        return view_out_of_memory(error);
    }
    columns->size = sizeof *columns;
    trn_grid grid = {survey->x, 0, survey->z, size, 1, size, SURVEY_STEP};
    bool was_read = trn_world_columns(world, &grid, columns, error);
    if (was_read) {
        for (size_t i = 0; i < count; i++) {
            survey->spots[i] = spot_of(world, &columns[i]);
        }
        shine(survey, hour);
    }
    free(columns);
    return was_read;
}

void survey_destroy(struct survey *survey) {
    free(survey->spots);
}
