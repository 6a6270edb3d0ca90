#include "io/world_file/file.h"

#include "base/error.h"
#include "base/sized.h"
#include "io/world_file/sources.h"

#include <math.h>
#include <terrane/records.h>

// Half of the second within which an edit is to be on the disk. The rest is for the writing.
#define SAVE_INTERVAL_SECONDS 0.5

static bool is_valid_player(const trn_player *player) {
    return fabs(player->feet.x) <= (double)TRN_HORIZONTAL_LIMIT &&
           fabs(player->feet.z) <= (double)TRN_HORIZONTAL_LIMIT &&
           fabs(player->feet.y) <= TRN_VERTICAL_LIMIT && isfinite(player->yaw) &&
           isfinite(player->pitch);
}

static bool is_same_player(const trn_player *a, const trn_player *b) {
    return a->size == b->size && a->feet.x == b->feet.x && a->feet.y == b->feet.y &&
           a->feet.z == b->feet.z && a->yaw == b->yaw && a->pitch == b->pitch &&
           a->is_flying == b->is_flying;
}

bool trn_world_file_player(trn_world_file *file, trn_player *player) {
    mutex_lock(&file->mutex);
    bool has_player = file->player.size > 0;
    sized_return(player, &file->player, sizeof file->player);
    mutex_unlock(&file->mutex);
    return has_player;
}

void trn_world_file_set_player(trn_world_file *file, const trn_player *player) {
    trn_player ours;
    if (!memory_copy_sized(&ours, sizeof ours, player, "trn_player", NULL) ||
        !is_valid_player(&ours)) {
        return;
    }
    ours.size = sizeof ours;
    mutex_lock(&file->mutex);
    file->is_player_unsaved |= !is_same_player(&ours, &file->player);
    file->player = ours;
    mutex_unlock(&file->mutex);
}

static bool load_player(trn_world_file *file, trn_error *error) {
    trn_player player = {0};
    bool is_loaded = store_load_player(&file->store, &player, error);
    file->player = is_valid_player(&player) ? player : (trn_player){0};
    return is_loaded;
}

static bool save_player(trn_world_file *file, trn_error *error) {
    mutex_lock(&file->mutex);
    trn_player player = file->player;
    bool is_wanted = file->is_player_unsaved && file->access == TRN_ACCESS_WRITE;
    mutex_unlock(&file->mutex);
    if (!is_wanted) {
        return true;
    }
    bool is_saved = store_save_player(&file->store, &player, error);
    mutex_lock(&file->mutex);
    file->is_player_unsaved = !is_saved || !is_same_player(&player, &file->player);
    mutex_unlock(&file->mutex);
    return is_saved;
}

bool trn_world_file_flush(trn_world_file *file, trn_error *error) {
    trn_error outcome = {.status = TRN_OK};
    mutex_lock(&file->flushing);
    bool is_saved = trn_world_flush(file->world, &outcome) && save_player(file, &outcome);
    mutex_lock(&file->mutex);
    file->last_failure = outcome;
    mutex_unlock(&file->mutex);
    mutex_unlock(&file->flushing);
    return is_saved || error_set(error, outcome.status, "%s", outcome.message);
}

bool trn_world_file_can_save(trn_world_file *file, trn_error *error) {
    mutex_lock(&file->mutex);
    const trn_error *last = &file->last_failure;
    bool is_saving = last->status == TRN_OK || error_set(error, last->status, "%s", last->message);
    mutex_unlock(&file->mutex);
    return is_saving;
}

static void keep_saving(void *argument) {
    trn_world_file *file = argument;
    mutex_lock(&file->mutex);
    while (!file->is_closing) {
        double deadline = platform_seconds() + SAVE_INTERVAL_SECONDS;
        condition_wait_until(&file->closing, &file->mutex, deadline);
        if (!file->is_closing) {
            mutex_unlock(&file->mutex);
            trn_world_file_flush(file, NULL);
            mutex_lock(&file->mutex);
        }
    }
    mutex_unlock(&file->mutex);
}

static void stop_saver(trn_world_file *file) {
    mutex_lock(&file->mutex);
    file->is_closing = true;
    condition_wake_all(&file->closing);
    mutex_unlock(&file->mutex);
    if (file->has_saver) {
        thread_join(&file->saver);
    }
}

static void destroy(trn_world_file *file) {
    trn_world_destroy(file->world);
    store_close(&file->store);
    mutex_destroy(&file->flushing);
    mutex_destroy(&file->mutex);
    condition_destroy(&file->closing);
    trn_allocator allocator = file->allocator;
    memory_release(&allocator, file);
}

static bool make_world(trn_world_file *file, trn_world_options options, trn_error *error) {
    struct arena sources = arena_make(&file->allocator, 4096);
    trn_edit_store store = store_callbacks(&file->store);
    options.size = sizeof options;
    options.edit_store = &store;
    if (sources_read(&file->store.reading.database, &sources, &options, error)) {
        file->world = trn_world_create(&options, error);
    }
    arena_destroy(&sources);
    return file->world && store_start(&file->store, file->world, error) && load_player(file, error);
}

bool file_demand_decorator(const trn_world_options *options, const char *path, trn_error *error) {
    return (options->decorator && options->decorator->decorate) ||
           error_set(
               error, TRN_MISMATCH,
               "%s belongs to a game that decorates its chunks, so only that game can edit it",
               path);
}

static bool check_decorator(trn_world_file *file, const trn_world_options *options,
                            const char *path, trn_error *error) {
    static const trn_record mark = {.name = DECORATED_RECORD, .bytes = "1", .byte_count = 1};
    if (file->access != TRN_ACCESS_WRITE) {
        return true;
    }
    size_t marked;
    if (!trn_world_named_record(file->world, mark.name, NULL, 0, &marked, error)) {
        return false;
    }
    if (options->decorator && options->decorator->decorate) {
        trn_edit edit = {.size = sizeof edit, .records = &mark, .record_count = 1};
        return marked || trn_world_edit(file->world, &edit, error);
    }
    return !marked || file_demand_decorator(options, path, error);
}

static bool start_saver(trn_world_file *file, const trn_world_options *options, trn_error *error) {
    if (file->access != TRN_ACCESS_WRITE || options->threads == TRN_NO_THREADS) {
        return true;
    }
    file->has_saver = thread_start(&file->saver, keep_saving, file);
    return file->has_saver ||
           error_set(error, TRN_OUT_OF_MEMORY, "cannot start the thread that saves the world");
}

trn_world_file *trn_world_file_open(const char *path, trn_file_access access,
                                    const trn_world_options *options, trn_error *error) {
    trn_world_options ours;
    if (!memory_copy_sized(&ours, sizeof ours, options, "trn_world_options", error)) {
        return NULL;
    }
    const trn_allocator *allocator = ours.allocator ? ours.allocator : &memory_default;
    struct disk_path found;
    if (!disk_find(&found, path, error)) {
        return NULL;
    }
    trn_world_file *file = MEMORY_NEW(allocator, trn_world_file, 1);
    if (!file) {
        error_out_of_memory(error);
        return NULL;
    }
    file->allocator = *allocator;
    file->access = access;
    file->path = found;
    mutex_init(&file->flushing);
    mutex_init(&file->mutex);
    condition_init(&file->closing);
    if (!store_open(&file->store, &file->path, access, &file->allocator, error) ||
        !make_world(file, ours, error) || !check_decorator(file, &ours, path, error) ||
        !start_saver(file, &ours, error)) {
        destroy(file);
        return NULL;
    }
    return file;
}

trn_world *trn_world_file_world(const trn_world_file *file) {
    return file->world;
}

const char *trn_world_file_notice(const trn_world_file *file) {
    const char *notice = file->store.recovery.notice.message;
    return notice[0] ? notice : NULL;
}

bool trn_world_file_describe(trn_world_file *file, trn_world_file_info *info, trn_error *error) {
    if (!sized_check(info, "trn_world_file_info", error)) {
        return false;
    }
    trn_world_file_info ours = {0};
    bool is_read = store_describe(&file->store, &ours, error);
    sized_return(info, &ours, sizeof ours);
    return is_read;
}

bool trn_world_file_check(trn_world_file *file, trn_fault_listener *listener, void *context,
                          trn_error *error) {
    return store_check(&file->store, listener, context, error);
}

bool trn_world_file_close(trn_world_file *file, trn_error *error) {
    if (!file) {
        return true;
    }
    stop_saver(file);
    bool is_saved = file->access != TRN_ACCESS_WRITE || trn_world_file_flush(file, error);
    destroy(file);
    return is_saved;
}
