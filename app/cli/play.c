// terrane play: finds or makes the world file, opens the window, and starts the game.
#include "play/play.h"
#include "cli/frame/command.h"
#include "play/saves.h"
#include "view/vista.h"

#include <math.h>
#include <string.h>

// For a processor that has to do the drawing too.
enum { SOFTWARE_RANGE = 128, SOFTWARE_HORIZON = 4096 };
enum { USUAL_RANGE = 384, USUAL_HORIZON = 16384 };

static const struct command_option options[] = {
    {"at", "X,Y,Z", VALUE_NUMBERS, .help = "the player's feet (default: as saved, or the spawn)"},
    {"look", "YAW,PITCH", VALUE_NUMBERS, "degrees; yaw 0 is north (-z) and 90 east (+x)",
     .least = -360, .most = 360},
    {"fly", .help = "start in flight"},
    {"range", "BLOCKS", VALUE_INTEGERS,
     "how far chunks reach (default: 384, or 128 with no graphics card)", .least = TRN_CHUNK_SIZE,
     .most = TRN_RANGE_LIMIT},
    {"horizon", "BLOCKS", VALUE_INTEGERS,
     "how far distant terrain reaches; 0 for none (default: 16384, or 4096 with no graphics card)",
     .least = 0, .most = TRN_HORIZON_LIMIT},
    {"quality", "low|medium|high", VALUE_CHOICE,
     .help = "of the picture (default: medium, or low with no graphics card)"},
    {"size", "WxH", VALUE_INTEGERS, "of the window", "1280x720", .least = 64, .most = 16384},
    {"time", "HOUR", VALUE_NUMBERS, "the time of day", "10", .least = 0, .most = 24},
    {0},
};

struct play_session {
    struct call *call;
    const char *path;
    struct save_place place; // if no file was named
    trn_world *draft;        // made from the options, if there may be no file yet
    trn_world_file *file;
    trn_world_file *own_file; // the same, if it is not the call's to close
    struct window *window;
};

static bool fail(const struct play_session *session, const trn_error *error) {
    call_fail(session->call, error);
    return false;
}

static bool exists(const char *path) {
    struct file_status status;
    return platform_name_status(path, &status);
}

// A world in the data folder keeps the recipe that it began with, though the preset of that name
// may have changed since, so the options are not held against it.
static bool open_file(struct play_session *session) {
    if (session->path != session->place.path) {
        session->file = call_open_world_file(session->call, session->path, TRN_ACCESS_WRITE);
        return session->file != NULL;
    }
    trn_world_options world_options = call_world_options(session->call);
    trn_error error;
    session->file = session->own_file =
        trn_world_file_open(session->path, TRN_ACCESS_WRITE, &world_options, &error);
    if (!session->file) {
        return fail(session, &error);
    }
    if (trn_world_file_notice(session->file)) {
        call_notice(session->call, "%s", trn_world_file_notice(session->file));
    }
    call_notice_dud(session->call, trn_world_file_world(session->file));
    return true;
}

static bool draft_world(struct play_session *session) {
    trn_world_options world_options = call_world_options(session->call);
    trn_error error;
    session->draft = trn_world_create(&world_options, &error);
    if (!session->draft) {
        call_fail_to_create(session->call, &world_options, &error);
    }
    return session->draft;
}

static bool open_window(struct play_session *session) {
    const int64_t *size = call_value(session->call, "size")->integers;
    trn_error error;
    session->window = window_open(
        &(struct window_options){"Terrane", (int)size[0], (int)size[1], .offscreen = false},
        &error);
    return session->window || fail(session, &error);
}

static void pass_on_notice(void *call, const char *text) {
    call_notice(call, "%s", text);
}

// A wrong file or recipe is reported before a window appears, and nothing is made without one.
static bool open_session(struct play_session *session) {
    if (session->path && (exists(session->path) || call_value(session->call, "world")->given)) {
        return open_file(session) && open_window(session);
    }
    if (!draft_world(session) || !open_window(session)) {
        return false;
    }
    trn_error error;
    if (!session->path) {
        trn_world_options world_options = call_world_options(session->call);
        session->path = session->place.path;
        if (!saves_find(session->draft, &world_options,
                        (struct save_listener){pass_on_notice, session->call}, &session->place,
                        &error)) {
            return fail(session, &error);
        }
    }
    bool is_new = session->path != session->place.path || session->place.is_new;
    if (is_new && !trn_world_file_create(session->path, session->draft, &error)) {
        return fail(session, &error);
    }
    call_notice(session->call, "this world is kept in %s", session->path);
    return open_file(session);
}

// Facing the best view from there.
static bool start_at_spawn(const struct play_session *session, trn_player *start,
                           trn_error *error) {
    trn_world *world = trn_world_file_world(session->file);
    trn_position spawn;
    if (!trn_world_spawn(world, &spawn, error)) {
        return false;
    }
    start->feet = (trn_vector){(double)spawn.x + 0.5, (double)spawn.y, (double)spawn.z + 0.5};
    struct scene scene = {.camera = {start->feet, .field_of_view = DEFAULT_FIELD_OF_VIEW},
                          .hour = call_value(session->call, "time")->numbers[0],
                          .reach = USUAL_HORIZON};
    scene.camera.position.y += 2;
    if (!vista_turn(world, &scene, error)) {
        return false;
    }
    start->yaw = scene.camera.yaw;
    return true;
}

static bool choose_start(const struct play_session *session, trn_player *start, trn_error *error) {
    const struct value *at = call_value(session->call, "at");
    const struct value *look = call_value(session->call, "look");
    *start = (trn_player){.size = sizeof *start};
    bool was_saved = trn_world_file_player(session->file, start);
    if (at->given) {
        start->feet = (trn_vector){at->numbers[0], at->numbers[1], at->numbers[2]};
    } else if (!was_saved && !start_at_spawn(session, start, error)) {
        return false;
    }
    if (look->given) {
        start->yaw = look->numbers[0];
        start->pitch = look->numbers[1];
    }
    start->is_flying |= call_value(session->call, "fly")->given;
    return true;
}

static int integer_or(const struct call *call, const char *name, int fallback) {
    const struct value *value = call_value(call, name);
    return value->given ? (int)value->integers[0] : fallback;
}

static bool play_session(const struct play_session *session) {
    const struct call *call = session->call;
    bool is_software = window_is_software(session->window);
    const struct value *quality = call_value(call, "quality");
    int horizon = integer_or(call, "horizon", is_software ? SOFTWARE_HORIZON : USUAL_HORIZON);
    struct play_options play_options = {
        .range = integer_or(call, "range", is_software ? SOFTWARE_RANGE : USUAL_RANGE),
        .horizon = horizon ? horizon : TRN_NO_HORIZON,
        .quality = quality->given ? (enum quality)quality->choice
                   : is_software  ? QUALITY_LOW
                                  : QUALITY_MEDIUM,
        .hour = call_value(call, "time")->numbers[0],
    };
    trn_error error;
    return (choose_start(session, &play_options.start, &error) &&
            play(session->window, session->file, &play_options, &error)) ||
           fail(session, &error);
}

static int run(struct call *call) {
    const struct value *world = call_value(call, "world"), *at = call_value(call, "at");
    const char *operand = call_operand(call, 0);
    if (world->given && operand && strcmp(world->text, operand) != 0) {
        return call_misuse(call, "name the world once: as FILE or with --world");
    }
    if (fabs(call_value(call, "look")->numbers[1]) > 90) {
        return call_misuse(call, "the pitch in --look is from -90 to 90 degrees");
    }
    if (operand && looks_like_recipe(operand)) {
        return call_misuse(
            call, "FILE is where the world is kept; to play a recipe, use --recipe %s", operand);
    }
    // The whole of the player must be within the world.
    if (fmax(fabs(at->numbers[0]), fabs(at->numbers[2])) > (double)TRN_HORIZONTAL_LIMIT - 1 ||
        fabs(at->numbers[1]) > TRN_VERTICAL_LIMIT - 2) {
        return call_misuse(call, "--at %s is outside the world, where x and z reach %lld and y %d",
                           at->text, (long long)TRN_HORIZONTAL_LIMIT - 1, TRN_VERTICAL_LIMIT - 2);
    }
    struct play_session session = {.call = call, .path = world->given ? world->text : operand};
    bool is_open = open_session(&session);
    trn_world_destroy(session.draft);
    bool is_played = is_open && play_session(&session);
    window_close(session.window);
    // The game has flushed, and reported any failure.
    trn_world_file_close(session.own_file, NULL);
    if (is_played && call_wants_json(call)) {
        return call_print_json(call, json_pack("{so}", "file", json_from_text(session.path)));
    }
    return is_played ? EXIT_DONE : EXIT_FAILED;
}

const struct command play_commands[] = {
    {
        .name = "play",
        .operands = "[FILE]",
        .summary = "walk, swim, fly and build in a world",
        .details = "FILE is made if it is new. With no file, there is one world for each recipe "
                   "and seed in the user's data folder. F1 shows the keys.",
        .example = "home.terrane --seed 7",
        .options = options,
        .takes_world = true,
        .run = run,
    },
    {0},
};
