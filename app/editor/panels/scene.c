// The 3D view is drawn into a texture, and only when it has changed. After an edit the old picture
// stays until the new terrain is worth seeing.
#include "editor/panels/panels.h"
#include "editor/screen/screen.h"
#include "view/graphics.h"

#include <stdlib.h>

static const double LONGEST_WAIT_SECONDS = 1.5, QUIET_SECONDS = 0.5;
static const double NEAREST = 4, FURTHEST = 6000, CLEARANCE = 3;

static trn_stream_options stream_options(const struct scene_panel *panel) {
    return (trn_stream_options){.size = sizeof(trn_stream_options),
                                .range = panel->is_software ? 96 : 256,
                                .horizon = panel->is_software ? 6144 : 16384,
                                .detail = panel->is_software ? 0.5f : 1};
}

void scene_panel_start(struct scene_panel *panel, const struct session *session, bool is_software) {
    panel->x = session->options->x;
    panel->z = session->options->z;
    panel->seeks_spawn = !session->options->has_place;
    panel->yaw = 30;
    panel->pitch = -20;
    panel->distance = 300;
    panel->is_software = is_software;
    panel->scene = (struct scene){.hour = DEFAULT_HOUR, .reach = stream_options(panel).horizon};
}

// ---- Changing worlds

static void retire(void *argument) {
    struct retirement *retirement = argument;
    trn_stream_destroy(retirement->stream);
    build_release(retirement->build);
    retirement->is_done = true;
}

static bool finish_retirement(struct retirement *retirement, bool waits) {
    if (retirement->build && (waits || retirement->is_done)) {
        thread_join(&retirement->thread);
        retirement->build = NULL;
    }
    return !retirement->build;
}

static void retire_stream(struct scene_panel *panel) {
    struct retirement *retirement = &panel->retirement;
    retirement->stream = panel->stream;
    retirement->build = panel->build;
    retirement->is_done = false;
    if (retirement->build && !thread_start(&retirement->thread, retire, retirement)) {
        retire(retirement);
        retirement->build = NULL;
    }
    panel->stream = NULL;
    panel->build = NULL;
}

static void take_build(struct scene_panel *panel, struct build *build) {
    trn_error *error = &panel->failure;
    *error = (trn_error){0};
    if (panel->renderer && !renderer_set_world(panel->renderer, build->world, error)) {
        renderer_destroy(panel->renderer);
        panel->renderer = NULL;
    } else if (!panel->renderer) {
        panel->renderer =
            renderer_create(build->world, panel->is_software ? QUALITY_LOW : QUALITY_MEDIUM, error);
    }
    retire_stream(panel);
    trn_stream_options options = stream_options(panel);
    panel->build = build_hold(build);
    panel->stream = panel->renderer ? trn_stream_create(build->world, &options, error) : NULL;
    panel->has_eye = panel->is_loaded = false;
    panel->start_time = clock_seconds();
}

void scene_panel_stop(struct scene_panel *panel) {
    renderer_destroy(panel->renderer);
    finish_retirement(&panel->retirement, true);
    build_cancel(panel->build);
    trn_stream_destroy(panel->stream);
    build_release(panel->build);
    glDeleteFramebuffers(1, &panel->framebuffer);
    texture_destroy(&panel->texture);
}

// ---- The camera

static double within_world(double coordinate) {
    return clamp(coordinate, 1 - (double)TRN_HORIZONTAL_LIMIT, (double)TRN_HORIZONTAL_LIMIT - 1);
}

static struct camera camera_over(const struct scene_panel *panel, double target_y) {
    struct camera camera = {
        .yaw = panel->yaw, .pitch = panel->pitch, .field_of_view = DEFAULT_FIELD_OF_VIEW};
    trn_vector forward = camera_forward(&camera);
    camera.position = (trn_vector){within_world(panel->x - forward.x * panel->distance),
                                   target_y - forward.y * panel->distance,
                                   within_world(panel->z - forward.z * panel->distance)};
    return camera;
}

void scene_panel_ask(const struct scene_panel *panel, struct probe_request *request) {
    trn_vector eye = camera_over(panel, 0).position;
    request->wants_spawn = panel->seeks_spawn;
    request->wanted[PLACE_TARGET] = request->wanted[PLACE_EYE] =
        panel->size.x > 0 && !panel->seeks_spawn;
    request->x[PLACE_TARGET] = (int64_t)floor(within_world(panel->x));
    request->z[PLACE_TARGET] = (int64_t)floor(within_world(panel->z));
    request->x[PLACE_EYE] = (int64_t)floor(eye.x);
    request->z[PLACE_EYE] = (int64_t)floor(eye.z);
}

static double top_of(const trn_column *column) {
    return column->has_water ? (double)column->water_level : column->height;
}

// The ground's height is known a moment late, which is near enough unless the place has jumped.
static void place_camera(struct scene_panel *panel, const struct probe *probe) {
    if (!probe || probe->serial != panel->build->serial || !probe->request.wanted[PLACE_TARGET] ||
        hypot((double)probe->request.x[PLACE_TARGET] - panel->x,
              (double)probe->request.z[PLACE_TARGET] - panel->z) > panel->distance) {
        return;
    }
    const trn_column *under_eye = &probe->columns[PLACE_EYE];
    double target_y = top_of(&probe->columns[PLACE_TARGET]) + 1;
    struct camera camera = camera_over(panel, target_y), old = panel->scene.camera;
    double floor_y = top_of(under_eye) + fmax(CLEARANCE, panel->distance / 4);
    if (camera.position.y < floor_y) {
        camera.position.y = floor_y;
    }
    camera.position.y = fmin(camera.position.y, TRN_VERTICAL_LIMIT - 1);
    panel->is_stale |= !panel->has_eye || camera.position.x != old.position.x ||
                       camera.position.y != old.position.y || camera.position.z != old.position.z;
    panel->scene.camera = camera;
    panel->scene.sky_color = under_eye->sky_color;
    panel->scene.water_color = under_eye->water_color;
    panel->has_eye = true;
}

// ---- Drawing

static void load(struct scene_panel *panel) {
    const struct camera *camera = &panel->scene.camera;
    trn_stream_move(panel->stream, camera->position, camera_forward(camera));
    struct render_statistics before = renderer_statistics(panel->renderer);
    renderer_receive(panel->renderer, panel->stream, UPLOAD_BYTES_PER_FRAME, &panel->failure);
    trn_stream_statistics statistics = {.size = sizeof statistics};
    trn_stream_measure(panel->stream, &statistics);
    panel->is_stale |= statistics.is_loaded != panel->is_loaded ||
                       renderer_statistics(panel->renderer).meshes != before.meshes;
    panel->is_loaded = statistics.is_loaded;
}

static void draw(struct scene_panel *panel) {
    int width = (int)panel->size.x, height = (int)panel->size.y;
    if (panel->size.x != panel->drawn_size.x || panel->size.y != panel->drawn_size.y) {
        texture_fill(&panel->texture, width, height, NULL, true);
        if (!panel->framebuffer) {
            glGenFramebuffers(1, &panel->framebuffer);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, panel->framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, panel->texture,
                               0);
        panel->drawn_size = panel->size;
    }
    double start = clock_seconds();
    renderer_draw(panel->renderer, &panel->scene,
                  (struct viewport){panel->framebuffer, 0, 0, width, height}, &panel->failure);
    if (panel->is_software) {
        // Where the processor draws, most of its time is left for the terrain and the widgets.
        glFinish();
        panel->next_draw_time = clock_seconds() + 4 * (clock_seconds() - start);
    }
    panel->is_stale = false;
}

bool scene_panel_update(struct scene_panel *panel, struct session *session) {
    bool has_retired = finish_retirement(&panel->retirement, false);
    if (panel->size.x < 1 || panel->size.y < 1 || !session->build) {
        return false;
    }
    // Where the processor draws, a frame of terrain would hold up whatever the user is doing.
    double now = clock_seconds();
    bool may_work = !panel->is_software || now - panel->input_time > QUIET_SECONDS;
    bool is_behind = panel->build != session->build;
    if (is_behind && has_retired && may_work && !session->is_busy) {
        take_build(panel, session->build);
        return true;
    }
    if (is_behind || !panel->stream) {
        return false;
    }
    place_camera(panel, session->probe);
    if (!panel->has_eye) {
        return false;
    }
    load(panel);
    panel->is_stale |= panel->size.x != panel->drawn_size.x || panel->size.y != panel->drawn_size.y;
    bool is_due = panel->is_loaded ||
                  (now >= panel->next_draw_time && now - panel->start_time > LONGEST_WAIT_SECONDS);
    if (panel->is_stale && (panel->is_steered || (is_due && may_work))) {
        draw(panel);
        return true;
    }
    return false;
}

static void steer(struct scene_panel *panel, struct grip grip) {
    panel->is_steered = grip.is_held || grip.is_held_otherwise || grip.wheel != 0;
    if (grip.is_held) {
        panel->yaw = fmod(panel->yaw + 0.3 * grip.moved.x + 360, 360);
        panel->pitch = clamp(panel->pitch - 0.25 * grip.moved.y, -89, 10);
    } else if (grip.is_held_otherwise) {
        trn_vector forward = camera_forward(&(struct camera){.yaw = panel->yaw});
        double right = -grip.moved.x * panel->distance / 400;
        double ahead = grip.moved.y * panel->distance / 200;
        panel->x = within_world(panel->x + ahead * forward.x - right * forward.z);
        panel->z = within_world(panel->z + ahead * forward.z + right * forward.x);
    }
    panel->distance = clamp(panel->distance * pow(0.8, grip.wheel), NEAREST, FURTHEST);
}

static void show_bar(struct scene_panel *panel, struct rect rect) {
    begin_bar("3D bar", rect);
    ui_label(COLOR_DIM, "Hour");
    ui_same_line(8);
    struct numeral hour;
    if (edit_number("##hour", panel->scene.hour, 0, 24, 60, &hour)) {
        panel->scene.hour = strtod(hour.text, NULL);
        panel->is_stale = true;
    }
    ui_same_line(8);
    panel->seeks_spawn |= ui_button("Go to spawn", 0, COLOR_CONTROL);
    ui_same_line(12);
    ui_label(COLOR_DIM, "%.0f, %.0f", floor(panel->x), floor(panel->z));
    ui_end_panel();
}

void scene_panel_show(struct scene_panel *panel, struct session *session, struct rect rect,
                      float pixels_per_unit) {
    show_bar(panel, cut_top(&rect, BAR_HEIGHT));
    ui_begin_panel("3D", rect, panel->texture ? 0 : COLOR_WELL, (struct point){0, 0}, PANEL_FIXED);
    steer(panel, ui_grip("view", rect));
    panel->size =
        (struct point){floorf(rect.width * pixels_per_unit), floorf(rect.height * pixels_per_unit)};
    if (panel->texture) {
        draw_image(panel->texture, rect, (struct rect){0, 1, 1, -1});
    }
    struct point corner = {rect.x + 8, rect.y + 8};
    if (panel->failure.status != TRN_OK && panel->build == session->build) {
        draw_tag(corner, (struct point){0, 0}, COLOR_MISTAKE, panel->failure.message);
    } else if (session->build && (panel->build != session->build || !panel->is_loaded)) {
        draw_tag(corner, (struct point){0, 0}, COLOR_TEXT, "Loading terrain...");
    }
    ui_end_panel();
}
