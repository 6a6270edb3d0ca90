// Everything at once, for ThreadSanitizer: streams that teleport, are configured and are destroyed,
// edits, saving, readers of the file, and worlds that come and go. TERRANE_SEED varies what is
// done.
#include "io/world_file_support.h"
#include "support/job_queue.h"
#include "world/stream_host.h"

#include "base/coordinates.h"

#include <stdatomic.h>

enum { ROUND_COUNT = 2, FRAME_COUNT = 40, BUILDER_COUNT = 2, HOST_WORKER_COUNT = 2 };

// Its watersheds are small, and so quick to make.
static const char island[] =
    "terrane: 1\n"
    "fields: {height: 40 - distance() / 8 + 6 * perlin(wavelength=60)}\n"
    "sea: {block: water}\n"
    "water: {falling_block: fall, rain: 30}\n"
    "blocks: {stone: {}, log: {}, leaves: {class: clear}, water: {class: liquid},\n"
    "         fall: {class: liquid, falling: true}}\n"
    "trees: {oak: {wood: log, leaves: leaves, height: [5, 9]}}\n"
    "structures: {rock: {model: \"builtin:boulder\", spacing: 60, colors: {others: stone}}}\n"
    "caves: {worms: {kind: worm, spacing: 90, length: 60, depth: [0, 30]}}\n"
    "biomes: {land: {ground: stone, trees: {kinds: oak, density: 1}}}\n";

enum { PLOT_SIZE = 6, PLOT_VOLUME = PLOT_SIZE * PLOT_SIZE * PLOT_SIZE };

// Each builder has a plot of its own, in chunks that it shares with the other.
static trn_box plot_of(int builder) {
    return (trn_box){
        -PLOT_SIZE / 2, CHUNK_SIZE - PLOT_SIZE / 2, (builder - 1) * PLOT_SIZE, PLOT_SIZE, PLOT_SIZE,
        PLOT_SIZE};
}

static const trn_vector home = {0, 40, 0};

struct game {
    trn_world_options options;
    trn_world_file *file;
    trn_world *world;
    struct job_queue queue;
    trn_block plots[BUILDER_COUNT][PLOT_VOLUME]; // what they should hold
    atomic_int frame;                            // the player's, which paces the others
    atomic_bool is_closed;
};

struct actor {
    struct game *game;
    struct random random;
    int number;
    void (*step)(struct actor *actor);
    int frames_apart;
    struct thread thread;
};

#define expect_done(call) expect(call, "%s: %s", #call, error.message)

static trn_stream_options any_options(struct random *random) {
    trn_stream_options options = {sizeof options, .detail = 0.25f, .memory_bytes = 16 << 20};
    options.range = 16 + random_below(random, 24);
    options.horizon = random_below(random, 2) ? TRN_NO_HORIZON : 150;
    options.no_occlusion = random_below(random, 4) == 0;
    return options;
}

static void teleport(trn_stream *stream, struct random *random) {
    float reach = random_below(random, 3) ? 30 : 300;
    trn_vector place = home;
    place.x += random_between(random, -reach, reach);
    place.z += random_between(random, -reach, reach);
    trn_stream_move(stream, place, (trn_vector){place.z, 0, place.x});
}

static void restart_stream(struct host *host, trn_stream_options options) {
    trn_error error;
    trn_stream_destroy(host->stream);
    host_forget(host);
    expect_done(host->stream = trn_stream_create(host->world, &options, &error));
}

static void play_a_frame(struct host *host, struct random *random) {
    trn_error error;
    trn_stream_options options = any_options(random);
    int choice = random_below(random, 16);
    if (choice == 0) {
        restart_stream(host, options);
    } else if (choice == 1) {
        expect_done(trn_stream_configure(host->stream, &options, &error));
    }
    if (choice < 4) {
        teleport(host->stream, random);
    } else if (choice < 12) {
        trn_stream_wait(host->stream);
    }
    host_poll(host);
    expect_done(trn_stream_check(host->stream, &error));
}

static void expect_plot(const struct game *game, int builder) {
    trn_block *blocks = test_read(game->world, plot_of(builder));
    expect(memcmp(blocks, game->plots[builder], sizeof game->plots[builder]) == 0,
           "plot %d is not as it was left", builder);
    free(blocks);
}

static void build(struct actor *actor) {
    trn_error error;
    struct game *game = actor->game;
    trn_box plot = plot_of(actor->number);
    trn_block block = (trn_block)random_below(&actor->random, 4);
    int index = random_below(&actor->random, PLOT_VOLUME), count = 1;
    trn_position at = {plot.x + index % PLOT_SIZE, plot.y + index / PLOT_SIZE / PLOT_SIZE,
                       plot.z + index / PLOT_SIZE % PLOT_SIZE};
    if (index % PLOT_SIZE == 0) {
        count = PLOT_SIZE;
        trn_box row = {at.x, at.y, at.z, count, 1, 1};
        expect_done(trn_world_fill(game->world, &row, block, NULL, &error));
    } else {
        expect_done(trn_world_set(game->world, at, block, &error));
    }
    for (int i = 0; i < count; i++) {
        game->plots[actor->number][index + i] = block;
    }
    expect_plot(game, actor->number);
}

static void save(struct actor *actor) {
    trn_error error;
    trn_world_file *file = actor->game->file;
    trn_world_file_set_player(file, &(trn_player){sizeof(trn_player), home});
    expect_done(trn_world_file_flush(file, &error));
    // Another actor's reader may keep the log from being folded in.
    expect_done(trn_world_file_check(file, NULL, NULL, &error) || error.status == TRN_BUSY);
}

// Opens the file again or makes a new world, as the editor does, and drops it in mid-work.
static void reload(struct actor *actor) {
    trn_error error;
    const trn_world_options *options = &actor->game->options;
    trn_world_file *file = NULL;
    if (random_below(&actor->random, 2)) {
        expect_done(file = trn_world_file_open(PATH, TRN_ACCESS_READ, options, &error));
    }
    struct host *host =
        host_create(file ? trn_world_file_world(file) : test_world_with(island, *options),
                    any_options(&actor->random));
    teleport(host->stream, &actor->random);
    for (int frames = random_below(&actor->random, 6); frames > 0; frames--) {
        play_a_frame(host, &actor->random);
    }
    host->world = file ? NULL : host->world;
    host_destroy(host);
    expect_done(trn_world_file_close(file, &error));
}

// A second stream on the player's world.
static void watch(struct actor *actor) {
    struct host *host = host_create(actor->game->world, any_options(&actor->random));
    teleport(host->stream, &actor->random);
    for (int frames = 0; frames < 8; frames++) {
        play_a_frame(host, &actor->random);
    }
    host->world = NULL;
    host_destroy(host);
}

// The frame is read without ordering, or the sanitizer would take that for a lock.
static void act(void *argument) {
    struct actor *actor = argument;
    int frame = random_below(&actor->random, actor->frames_apart);
    for (; frame < FRAME_COUNT; frame += actor->frames_apart) {
        while (atomic_load_explicit(&actor->game->frame, memory_order_relaxed) < frame) {
            usleep(1000);
        }
        actor->step(actor);
    }
}

static void work_for_host(void *argument) {
    struct game *game = argument;
    while (!game->is_closed) {
        job_queue_run_all(&game->queue);
        usleep(500);
    }
}

static void play_among_others(struct game *game, struct random *random) {
    struct actor actors[] = {{.step = build, .frames_apart = 1},
                             {.step = build, .frames_apart = 2, .number = 1},
                             {.step = save, .frames_apart = 4},
                             {.step = reload, .frames_apart = 20},
                             {.step = watch, .frames_apart = 14}};
    game->frame = 0;
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        actors[i].game = game;
        actors[i].random.state = random_next(random);
        assert_true(thread_start(&actors[i].thread, act, &actors[i]));
    }
    struct host *host = host_create(game->world, any_options(random));
    teleport(host->stream, random);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        atomic_store_explicit(&game->frame, frame, memory_order_relaxed);
        // It ends among the builders, so that their last edits meet work that is under way.
        if (frame < FRAME_COUNT - 8) {
            play_a_frame(host, random);
        } else {
            trn_stream_move(host->stream, home, (trn_vector){0});
            trn_stream_wait(host->stream);
            host_poll(host);
        }
    }
    trn_stream_options settled = {sizeof settled, .range = 16, .horizon = TRN_NO_HORIZON};
    assert_true(trn_stream_configure(host->stream, &settled, NULL));
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        thread_join(&actors[i].thread);
    }

    host_go(host, home);
    for (int i = 0; i < 8; i++) {
        host_expect_current(host, (trn_position){-(i & 1), CHUNK_SIZE - (i >> 1 & 1), -(i >> 2)});
    }
    host->world = NULL;
    host_destroy(host);
}

static void play_a_round(struct game *game, int round, struct random *random) {
    trn_error error;
    // A cache that is too small, so that what one thread drops another is using.
    game->options = (trn_world_options){sizeof game->options, .threads = 3, .cache_bytes = 2 << 20,
                                        .job_system = round % 2 ? &game->queue.system : NULL};
    expect_done(game->file = trn_world_file_open(PATH, TRN_ACCESS_WRITE, &game->options, &error));
    game->world = trn_world_file_world(game->file);
    for (int builder = 0; builder < BUILDER_COUNT; builder++) {
        trn_box plot = plot_of(builder);
        expect_done(round > 0 || trn_world_fill(game->world, &plot, 0, NULL, &error));
        expect_plot(game, builder);
    }
    if (round < ROUND_COUNT) {
        play_among_others(game, random);
    }
    close_file(game->file);
}

TEST(no_edit_is_lost_and_no_mesh_is_stale_whatever_else_goes_on) {
    static struct game game;
    const char *seed = getenv("TERRANE_SEED");
    struct random random = {trn_seed_from_text(seed ? seed : "1")};
    trn_world *world = test_world(island, 0);
    assert_true(trn_world_file_create(PATH, world, NULL));
    trn_world_destroy(world);

    job_queue_init(&game.queue);
    struct thread workers[HOST_WORKER_COUNT];
    for (int i = 0; i < HOST_WORKER_COUNT; i++) {
        assert_true(thread_start(&workers[i], work_for_host, &game));
    }
    // The last only sees what the one before has saved.
    for (int round = 0; round <= ROUND_COUNT; round++) {
        play_a_round(&game, round, &random);
    }
    game.is_closed = true;
    for (int i = 0; i < HOST_WORKER_COUNT; i++) {
        thread_join(&workers[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_edit_is_lost_and_no_mesh_is_stale_whatever_else_goes_on,
                                        enter_folder, leave_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
