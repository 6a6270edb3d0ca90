#include "world/stream/work.h"

#include "base/error.h"
#include "base/platform.h"
#include "mesh/storage.h"
#include "world/edits.h"

#include <string.h>

enum { CHUNK_Y_LIMIT = TRN_VERTICAL_LIMIT / CHUNK_SIZE };

// A host's job system may call a pump long after the stream has gone, so whichever of them is last
// frees this.
struct work {
    trn_world *world;
    struct mesh_source *source;
    const trn_allocator *allocator;

    struct mutex mutex;
    struct condition task_ended;
    struct task *queued, *finished, *finished_urgent;
    int running_count, running_urgent_count;
    int pump_count;       // submitted to the jobs, and not ended
    bool has_urgent_pump; // likewise
    bool is_abandoned;
    trn_error failure;
};

struct work *work_create(trn_world *world, struct mesh_source *source,
                         const trn_allocator *allocator) {
    struct work *work = MEMORY_NEW(&world->allocator, struct work, 1);
    if (work) {
        work->world = world;
        work->source = source;
        work->allocator = allocator;
        mutex_init(&work->mutex);
        condition_init(&work->task_ended);
    }
    return work;
}

static void unlock_and_free_if_unused(struct work *work) {
    bool is_unused = work->is_abandoned && work->pump_count == 0 && !work->has_urgent_pump;
    mutex_unlock(&work->mutex);
    if (is_unused) {
        mutex_destroy(&work->mutex);
        condition_destroy(&work->task_ended);
        memory_release(&work->world->allocator, work);
    }
}

void work_destroy(struct work *work) {
    if (!work) {
        return;
    }
    mutex_lock(&work->mutex);
    work->queued = NULL;
    while (work->running_count > 0) {
        condition_wait(&work->task_ended, &work->mutex);
    }
    work->is_abandoned = true;
    unlock_and_free_if_unused(work);
}

void work_fail(struct work *work, const trn_error *error) {
    mutex_lock(&work->mutex);
    if (work->failure.status == TRN_OK) {
        work->failure = *error;
    }
    mutex_unlock(&work->mutex);
}

bool work_take_failure(struct work *work, trn_error *error) {
    mutex_lock(&work->mutex);
    bool has_failed = work->failure.status != TRN_OK;
    if (has_failed && error) {
        *error = work->failure;
    }
    work->failure.status = TRN_OK;
    mutex_unlock(&work->mutex);
    return has_failed;
}

void task_discard_parts(struct task *task, const trn_allocator *allocator) {
    for (int i = 0; i < task->part_count; i++) {
        trn_mesh_destroy(task->parts[i].mesh);
    }
    memory_release(allocator, task->parts);
    task->parts = NULL;
    task->part_count = 0;
}

static void add_part(struct task *task, int y, trn_mesh *mesh) {
    struct built_part *part = &task->parts[task->part_count++];
    *part = (struct built_part){.y = y, .has_failed = !mesh, .mesh = mesh};
    if (mesh) {
        memcpy(part->sight, mesh->sight, sizeof part->sight);
        if (mesh_is_empty(mesh)) {
            trn_mesh_destroy(mesh);
            part->mesh = NULL;
        }
    }
}

static bool build_tile(struct work *work, struct task *task, struct arena *scratch,
                       trn_error *error) {
    struct tile_place place = {task->level, task->x, task->z};
    trn_mesh *mesh = mesh_source_tile(work->source, place, scratch, error);
    task->parts = mesh ? MEMORY_NEW(work->allocator, struct built_part, 1) : NULL;
    if (!task->parts) {
        trn_mesh_destroy(mesh);
        return error_out_of_memory(error);
    }
    add_part(task, 0, mesh);
    return true;
}

// A stack is laid bare as far down as the lowest ground beside it.
static bool find_surface_low(const struct generator *generator, struct task *task,
                             struct arena *scratch) {
    static const int sides[][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int low = INT32_MAX;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        struct stack_span span;
        if (!chunk_stack_span(generator, task->x + sides[i][0], task->z + sides[i][1], &span,
                              scratch)) {
            return false;
        }
        low = min_int(low, span.low);
    }
    task->surface.low = clamp_int((int)chunk_of(low - 1), -CHUNK_Y_LIMIT, CHUNK_Y_LIMIT - 1);
    return true;
}

// Edits can raise its top. Those under the ground are met as caves are.
static bool find_surface(trn_world *world, struct task *task, struct arena *scratch,
                         trn_error *error) {
    bool is_new = task->surface.low == task->surface.high;
    if (is_new && !find_surface_low(&world->generator, task, scratch)) {
        return error_out_of_memory(error);
    }
    struct stack_span span;
    if (!world_stack_span(world, task->x, task->z, &span, scratch, error)) {
        return false;
    }
    task->surface.high =
        clamp_int((int)chunk_of(span.high - 1) + 1, task->surface.low + 1, CHUNK_Y_LIMIT);
    return true;
}

static void mesh_chunk(struct work *work, struct task *task, int y, struct arena *scratch) {
    trn_error error;
    trn_mesh *mesh = mesh_source_chunk(work->source, (trn_position){task->x, y, task->z},
                                       task->has_occlusion, scratch, &error);
    if (!mesh) {
        work_fail(work, &error);
    }
    add_part(task, y, mesh);
}

static bool build_stack(struct work *work, struct task *task, struct arena *scratch,
                        trn_error *error) {
    struct chunk_span known = task->surface;
    if (task->wants_surface && !find_surface(work->world, task, scratch, error)) {
        return false;
    }
    struct chunk_span surface = task->surface;
    task->parts = MEMORY_NEW(work->allocator, struct built_part,
                             task->chunk_count + surface.high - surface.low);
    if (!task->parts) {
        return error_out_of_memory(error);
    }
    for (int i = 0; i < task->chunk_count; i++) {
        mesh_chunk(work, task, task->chunks[i], scratch);
    }
    for (int y = surface.high - 1; y >= surface.low; y--) {
        if (!chunk_span_has(known, y)) {
            mesh_chunk(work, task, y, scratch);
        }
    }
    return true;
}

static void run_task(struct work *work, struct task *task) {
    trn_error error;
    struct arena *scratch = jobs_enter(work->world->generator.jobs);
    bool succeeded = !scratch           ? error_out_of_memory(&error)
                     : task->level == 0 ? build_stack(work, task, scratch, &error)
                                        : build_tile(work, task, scratch, &error);
    if (scratch) {
        jobs_leave(work->world->generator.jobs, scratch);
    }
    if (!succeeded) {
        work_fail(work, &error);
    }
}

// Called with the lock held, which it lets go of meanwhile.
static void run_first(struct work *work) {
    struct task *task = work->queued;
    work->queued = task->next;
    work->running_count++;
    work->running_urgent_count += task->is_urgent;
    mutex_unlock(&work->mutex);

    run_task(work, task);

    mutex_lock(&work->mutex);
    work->running_count--;
    work->running_urgent_count -= task->is_urgent;
    struct task **list = task->is_urgent ? &work->finished_urgent : &work->finished;
    task->next = *list;
    *list = task;
    condition_wake_all(&work->task_ended);
}

// Runs one task and then joins the back of the jobs' queue, so that the world's other work, and the
// host's, gets its turn.
static void pump(void *argument) {
    struct work *work = argument;
    mutex_lock(&work->mutex);
    while (work->queued) {
        run_first(work);
        if (work->queued) {
            mutex_unlock(&work->mutex);
            if (jobs_submit(work->world->generator.jobs, pump, work)) {
                return;
            }
            mutex_lock(&work->mutex);
        }
    }
    work->pump_count--;
    unlock_and_free_if_unused(work);
}

static void pump_urgent(void *argument) {
    struct work *work = argument;
    mutex_lock(&work->mutex);
    while (work->queued && work->queued->is_urgent) {
        run_first(work);
    }
    work->has_urgent_pump = false;
    unlock_and_free_if_unused(work);
}

// The workers may all be deep in watersheds. If this fails, they come to the edit in time.
static void hurry_urgent_tasks(struct work *work) {
    mutex_lock(&work->mutex);
    bool is_needed = work->queued && work->queued->is_urgent && !work->has_urgent_pump;
    work->has_urgent_pump |= is_needed;
    mutex_unlock(&work->mutex);
    if (is_needed && !jobs_submit(work->world->edit_jobs, pump_urgent, work)) {
        mutex_lock(&work->mutex);
        work->has_urgent_pump = false;
        mutex_unlock(&work->mutex);
    }
}

void work_give(struct work *work, struct task *tasks) {
    struct jobs *jobs = work->world->generator.jobs;
    int task_count = 0;
    for (const struct task *task = tasks; task; task = task->next) {
        task_count++;
    }
    mutex_lock(&work->mutex);
    work->queued = tasks;
    int new_pumps = min_int(task_count, jobs_worker_count(jobs) - work->pump_count);
    work->pump_count += new_pumps;
    mutex_unlock(&work->mutex);

    hurry_urgent_tasks(work);
    for (; new_pumps > 0; new_pumps--) {
        if (!jobs_submit(jobs, pump, work)) {
            trn_error error;
            error_write(&error, TRN_OUT_OF_MEMORY, "could not start a worker");
            work_fail(work, &error);
            mutex_lock(&work->mutex);
            work->pump_count--;
            mutex_unlock(&work->mutex);
        }
    }
}

struct task *work_recall(struct work *work) {
    mutex_lock(&work->mutex);
    struct task *tasks = work->queued;
    work->queued = NULL;
    mutex_unlock(&work->mutex);
    return tasks;
}

static bool has_urgent_results(const struct work *work) {
    return work->finished_urgent && work->running_urgent_count == 0 &&
           !(work->queued && work->queued->is_urgent);
}

struct task *work_collect(struct work *work, bool only_urgent) {
    struct task *urgent = NULL, *others = NULL;
    mutex_lock(&work->mutex);
    if (has_urgent_results(work)) {
        urgent = work->finished_urgent;
        work->finished_urgent = NULL;
    }
    if (!only_urgent) {
        others = work->finished;
        work->finished = NULL;
    }
    mutex_unlock(&work->mutex);

    struct task **end = &urgent;
    while (*end) {
        end = &(*end)->next;
    }
    *end = others;
    return urgent;
}

bool work_help(struct work *work) {
    mutex_lock(&work->mutex);
    bool helps = work->queued && work->running_count == 0;
    if (helps) {
        run_first(work);
    }
    mutex_unlock(&work->mutex);
    return helps;
}

void work_wait(struct work *work) {
    mutex_lock(&work->mutex);
    while (work->running_count > 0 && !work->finished && !has_urgent_results(work)) {
        condition_wait(&work->task_ended, &work->mutex);
    }
    mutex_unlock(&work->mutex);
}
