// Works out the camera's matrix and the colours of the hour. Colours are linear, on a scale where
// a white floor under the noon sun is about 3.
#include "view/frame.h"

// As in shaders/frame.glsl.
#define NEAR_PLANE 0.05f
#define WIDE_PERIOD 65536.0
#define CLOSE_PERIOD 256.0

static const trn_color usual_sky = {120, 170, 235, 255}, usual_water = {48, 112, 150, 255};

trn_vector camera_forward(const struct camera *camera) {
    double yaw = camera->yaw * GLM_PI / 180, pitch = camera->pitch * GLM_PI / 180;
    return (trn_vector){sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)};
}

static float wrap(double value, double period) {
    return (float)(value - period * floor(value / period));
}

// Depth is NEAR_PLANE over the distance ahead. In a float buffer that has the same relative
// precision at every distance, so there is no far plane.
static void describe_camera(struct frame *frame, const struct camera *camera) {
    trn_vector ahead = camera_forward(camera);
    double yaw = camera->yaw * GLM_PI / 180;
    vec3 forward = {(float)ahead.x, (float)ahead.y, (float)ahead.z};
    vec3 right = {(float)cos(yaw), 0, (float)sin(yaw)}, up;
    glm_vec3_cross(right, forward, up);

    double degrees = camera->field_of_view > 0 ? camera->field_of_view : DEFAULT_FIELD_OF_VIEW;
    float half_height = (float)tan(degrees * GLM_PI / 360);
    float half_width = half_height * frame->width / frame->height;
    glm_mat4_zero(frame->camera_matrix);
    for (int axis = 0; axis < 3; axis++) {
        frame->camera_matrix[axis][0] = right[axis] / half_width;
        frame->camera_matrix[axis][1] = up[axis] / half_height;
        frame->camera_matrix[axis][3] = forward[axis];
    }
    frame->camera_matrix[3][2] = NEAR_PLANE;
    glm_vec3_copy(forward, frame->camera_forward);
    glm_vec3_scale(right, half_width, frame->camera_right);
    glm_vec3_scale(up, half_height, frame->camera_up);
    frame->pixel_angle = 2 * half_height / frame->height;
}

// No float ever holds a world coordinate: only differences from the camera, and remainders.
static void describe_place(struct frame *frame, trn_vector eye, int sea_level) {
    const double place[3] = {eye.x, eye.y, eye.z};
    for (int axis = 0; axis < 3; axis++) {
        frame->camera_block[axis] = (uint32_t)(int64_t)floor(place[axis]);
        frame->camera_fraction[axis] = wrap(place[axis], 1);
        frame->wide_place[axis] = wrap(place[axis], WIDE_PERIOD);
        frame->close_place[axis] = wrap(place[axis], CLOSE_PERIOD);
    }
    frame->wide_place[1] = (float)(eye.y - sea_level);
    frame->cloud_base = fmaxf(1900, frame->wide_place[1] + 700);
}

static void linear_color(trn_color color, vec3 linear) {
    linear[0] = powf((float)color.red / 255, 2.2f);
    linear[1] = powf((float)color.green / 255, 2.2f);
    linear[2] = powf((float)color.blue / 255, 2.2f);
}

void sun_direction(double hour, vec3 toward_sun) {
    float angle = (float)((hour - 6) / 12 * GLM_PI), tilt = glm_rad(32);
    glm_vec3_copy((vec3){cosf(angle), sinf(angle) * cosf(tilt), sinf(angle) * sinf(tilt)},
                  toward_sun);
}

static void describe_light(struct frame *frame, double hour) {
    sun_direction(hour, frame->toward_sun);
    float height = frame->toward_sun[1];
    frame->night = 1 - glm_smoothstep(-0.22f, 0.02f, height);
    if (height > -0.03f) {
        static const vec3 absorption = {0.03f, 0.11f, 0.26f};
        float air = 1 / (fmaxf(height, 0) + 0.07f);
        for (int i = 0; i < 3; i++) {
            frame->light_color[i] =
                3.3f * expf(-absorption[i] * air) * glm_smoothstep(-0.03f, 0.03f, height);
        }
        glm_vec3_copy(frame->toward_sun, frame->toward_light);
    } else {
        glm_vec3_scale((vec3){0.07f, 0.1f, 0.17f}, glm_smoothstep(0.03f, 0.25f, -height),
                       frame->light_color);
        glm_vec3_negate_to(frame->toward_sun, frame->toward_light);
    }
}

// The sky by day is the biome's colour, deeper overhead and paler at the horizon.
static void describe_sky(struct frame *frame, trn_color biome_color) {
    static const vec3 deepening = {0.27f, 0.5f, 0.85f}, pale = {0.78f, 0.95f, 1.2f};
    static const vec3 dusk_zenith = {0.04f, 0.075f, 0.2f}, dusk_horizon = {0.36f, 0.29f, 0.36f};
    static const vec3 night_zenith = {0.002f, 0.004f, 0.013f};
    static const vec3 night_horizon = {0.011f, 0.018f, 0.036f};
    static const vec3 day_sunward = {0.5f, 0.4f, 0.24f}, dusk_sunward = {1.7f, 0.55f, 0.1f};
    vec3 sky;
    linear_color(biome_color, sky);
    float day = glm_smoothstep(-0.04f, 0.4f, frame->toward_sun[1]), night = frame->night;
    for (int i = 0; i < 3; i++) {
        float zenith = glm_lerp(dusk_zenith[i], sky[i] * deepening[i], day);
        float horizon = glm_lerp(dusk_horizon[i], glm_lerp(sky[i], pale[i], 0.62f), day);
        frame->zenith_color[i] = glm_lerp(zenith, night_zenith[i], night);
        frame->horizon_color[i] = glm_lerp(horizon, night_horizon[i], night);
        frame->sunward_color[i] = glm_lerp(dusk_sunward[i], day_sunward[i], day) * (1 - night);
        frame->ambient_color[i] = 0.45f * frame->zenith_color[i] + 0.33f * frame->horizon_color[i] +
                                  0.08f * frame->sunward_color[i];
    }
    // With the sun behind the camera all that shows is lit, so the exposure is lowered.
    float front_lit = fmaxf(-glm_vec3_dot(frame->camera_forward, frame->toward_sun), 0);
    frame->exposure = glm_lerp(glm_lerp(1.55f, 1.16f - 0.36f * front_lit, day), 2.6f, night);
}

void frame_describe(struct frame *frame, const struct scene *scene, const trn_world *world,
                    int width, int height) {
    frame->width = (float)width;
    frame->height = (float)height;
    describe_camera(frame, &scene->camera);
    describe_place(frame, scene->camera.position, trn_world_describe(world)->sea_level);
    describe_light(frame, scene->hour);
    describe_sky(frame, scene->sky_color.alpha ? scene->sky_color : usual_sky);
    linear_color(scene->water_color.alpha ? scene->water_color : usual_water, frame->water_color);
    frame->seconds = wrap(scene->seconds, 1024);
    frame->cloud_drift = wrap(6 * scene->seconds, WIDE_PERIOD);
    frame->reach = scene->reach > 0 ? (float)scene->reach : INFINITY;
    frame->underwater = scene->underwater;
    frame->lamp = scene->lamp;
}
