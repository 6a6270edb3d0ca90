// Editing `earth`: scattered edits saved and reopened, a large fill, rays and moves.
#include "report.h"

#include "base/hash.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <terrane/world_file.h>
#include <unistd.h>

enum { SIDE = 1024, HEIGHT = 128 };

// Counts what the library holds. SQLite's and zstd's own few megabytes do not pass through it.
struct meter {
    atomic_size_t bytes, most_bytes;
};

static void *allocate(void *context, size_t bytes) {
    struct meter *meter = context;
    max_align_t *header = malloc(sizeof *header + bytes);
    if (!header) {
        return NULL;
    }
    *(size_t *)header = bytes;
    size_t now = atomic_fetch_add(&meter->bytes, bytes) + bytes;
    size_t most = atomic_load(&meter->most_bytes);
    while (now > most && !atomic_compare_exchange_weak(&meter->most_bytes, &most, now)) {
    }
    return header + 1;
}

static void release(void *context, void *memory) {
    max_align_t *header = (max_align_t *)memory - 1;
    ((struct meter *)context)->bytes -= *(size_t *)header;
    free(header);
}

struct site {
    trn_world *world;
    trn_position spawn;
    trn_box box; // around the spawn
    trn_block stone;
    char path[4096];
};

// Each step is a permutation of the box's 2^27 places, so no edit hides another.
static trn_position scattered(const struct site *site, int index) {
    uint64_t place = (uint64_t)index;
    for (int round = 0; round < 3; round++) {
        place = place * 0x4f1bbcd % (SIDE * SIDE * HEIGHT);
        place ^= place >> 13;
    }
    return (trn_position){site->box.x + (int64_t)(place % SIDE),
                          site->box.y + (int64_t)(place / SIDE / SIDE),
                          site->box.z + (int64_t)(place / SIDE % SIDE)};
}

static trn_world_file *open_site(const struct site *site, trn_file_access access,
                                 const trn_allocator *allocator) {
    trn_error error;
    trn_world_file *file = trn_world_file_open(
        site->path, access, &(trn_world_options){sizeof(trn_world_options), .allocator = allocator},
        &error);
    require(file, &error);
    return file;
}

static void expect_edits(const struct site *site, trn_world *world, int count) {
    trn_block *blocks = malloc(sizeof *blocks * SIDE * SIDE * HEIGHT);
    trn_error error = {.message = "out of memory"};
    require(blocks && trn_world_read(world, &site->box, blocks, &error), &error);
    for (int i = 0; blocks && i < count; i++) {
        trn_position at = scattered(site, i);
        int64_t index =
            ((at.y - site->box.y) * SIDE + at.z - site->box.z) * SIDE + at.x - site->box.x;
        require(blocks[index] == (i % 2 ? site->stone : 0),
                &(trn_error){.message = "lost an edit"});
    }
    free(blocks);
}

struct cost {
    double seconds, megabytes, file_megabytes;
};

// From opening a new file to having read every edit back from it.
static struct cost scatter(const struct site *site, int count) {
    trn_error error;
    require(trn_world_file_create(site->path, site->world, &error), &error);
    struct meter meter = {0};
    trn_allocator allocator = {allocate, release, &meter};
    double start = wall_seconds();
    trn_world_file *file = open_site(site, TRN_ACCESS_WRITE, &allocator);
    for (int i = 0; i < count; i++) {
        require(trn_world_set(trn_world_file_world(file), scattered(site, i),
                              i % 2 ? site->stone : 0, &error),
                &error);
    }
    require(trn_world_file_close(file, &error), &error);
    file = open_site(site, TRN_ACCESS_READ, &allocator);
    expect_edits(site, trn_world_file_world(file), count);
    trn_world_file_close(file, NULL);

    struct stat status = {0};
    stat(site->path, &status);
    struct cost cost = {wall_seconds() - start, (double)meter.most_bytes / 1e6,
                        (double)status.st_size / 1e6};
    unlink(site->path);
    return cost;
}

static void time_scattering(const struct site *site) {
    struct cost tenth = scatter(site, 100000), whole = scatter(site, 1000000);
    const char *peer = "ten times 100,000 edits", *target = "1x or more";
    report((struct row){"a million scattered edits, saved and reopened", "s", whole.seconds, peer,
                        10 * tenth.seconds, target});
    report((struct row){"a million scattered edits: most memory", "MB", whole.megabytes, peer,
                        10 * tenth.megabytes, target});
    report((struct row){"a million scattered edits: file", "MB", whole.file_megabytes, peer,
                        10 * tenth.file_megabytes, target});
}

static void time_fill(const struct site *site) {
    trn_error error;
    require(trn_world_file_create(site->path, site->world, &error), &error);
    double start = wall_seconds();
    trn_world_file *file = open_site(site, TRN_ACCESS_WRITE, NULL);
    require(trn_world_fill(trn_world_file_world(file), &site->box, site->stone, NULL, &error) &&
                trn_world_file_close(file, &error),
            &error);
    report((struct row){"fill 1024 x 128 x 1024 blocks and save", "s",
                        .value = wall_seconds() - start});
    unlink(site->path);
}

static trn_vector random_direction(struct random *random) {
    float x = random_between(random, -1, 1);
    float y = random_between(random, -1, 1);
    return (trn_vector){x, y, random_between(random, -1, 1)};
}

static void time_physics(const struct site *site) {
    enum { COUNT = 1000000 };
    trn_vector feet = {(double)site->spawn.x, (double)site->spawn.y, (double)site->spawn.z};
    struct random random = {1};
    trn_error error;
    double start = processor_seconds();
    for (int i = 0; i < COUNT; i++) {
        trn_ray ray = {sizeof ray, {feet.x, feet.y + 2, feet.z}, random_direction(&random), 32, 0};
        require(trn_world_raycast(site->world, &ray, &(trn_hit){.size = sizeof(trn_hit)}, &error),
                &error);
    }
    report((struct row){"a ray of up to 32 blocks", "ns",
                        .value = (processor_seconds() - start) * 1e9 / COUNT});

    trn_body body = {sizeof body, feet, .width = 0.6, .height = 1.8, .eye_height = 1.6};
    start = processor_seconds();
    for (int i = 0; i < COUNT; i++) {
        trn_vector way = random_direction(&random);
        require(
            trn_world_move(site->world, &body, (trn_vector){way.x / 16, -0.01, way.z / 16}, &error),
            &error);
    }
    report((struct row){"one step of a walking body", "ns",
                        .value = (processor_seconds() - start) * 1e9 / COUNT});
}

int main(void) {
    trn_error error;
    struct site site = {
        trn_world_create(&(trn_world_options){sizeof(trn_world_options), 1, .preset = "earth"},
                         &error),
        .stone = 0};
    require(site.world && trn_world_spawn(site.world, &site.spawn, &error) &&
                trn_world_block_named(site.world, "stone", &site.stone, &error),
            &error);
    site.box = (trn_box){site.spawn.x - SIDE / 2,
                         site.spawn.y - HEIGHT / 2,
                         site.spawn.z - SIDE / 2,
                         SIDE,
                         HEIGHT,
                         SIDE};
    const char *folder = getenv("TMPDIR");
    snprintf(site.path, sizeof site.path, "%s/edit_bench-%d.terrane", folder ? folder : "/tmp",
             (int)getpid());
    time_scattering(&site);
    time_fill(&site);
    time_physics(&site);
    trn_world_destroy(site.world);
    return 0;
}
