// Opening and closing a world file, and the thread that saves.
#include "io/world_file/file.h"

#include "base/error.h"
#include "io/world_file/sources.h"

// Half of the second within which an edit is to be on the disk. The rest is for the writing.
#define SAVE_INTERVAL_SECONDS 0.5

bool trn_world_file_flush(trn_world_file *file, trn_error *error) {
    trn_error outcome = {.status = TRN_OK};
    mutex_lock(&file->flushing);
    bool is_saved = trn_world_flush(file->world, &outcome) && player_save(file, &outcome);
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

static void close_channel(struct channel *channel) {
    codec_destroy(channel->codec);
    database_close(&channel->database);
    mutex_destroy(&channel->mutex);
}

static void destroy(trn_world_file *file) {
    trn_world_destroy(file->world);
    close_channel(&file->reading);
    close_channel(&file->writing);
    disk_unlock(&file->path, file->lock);
    mutex_destroy(&file->flushing);
    mutex_destroy(&file->mutex);
    condition_destroy(&file->closing);
    arena_destroy(&file->arena);
    trn_allocator allocator = file->allocator;
    memory_release(&allocator, file->listed);
    memory_release(&allocator, file);
}

static bool connect_channels(trn_world_file *file, trn_error *error) {
    const struct disk_path *path = &file->path;
    if (file->access != TRN_ACCESS_WRITE) {
        return recovery_start(&file->recovery, path, error) &&
               database_open(
                   &file->reading.database, path,
                   file->recovery.must_skip_log ? DATABASE_WITHOUT_LOG : DATABASE_SNAPSHOT, error);
    }
    file->lock = disk_check_writable(path, error) ? disk_lock(path, error) : -1;
    if (file->lock < 0) {
        return false;
    }
    // A process that was killed while it made the world may have left the draft as a hard link.
    disk_remove_draft(path);
    return disk_check_one_name(path, error) && recovery_start(&file->recovery, path, error) &&
           database_open(&file->writing.database, path, DATABASE_WRITE, error) &&
           transactions_start(&file->transactions, &file->writing.database, error) &&
           database_open(&file->reading.database, path, DATABASE_READ, error);
}

static bool make_world(trn_world_file *file, trn_world_options options, trn_error *error) {
    struct arena sources = arena_make(&file->allocator, 4096);
    trn_edit_store store = store_for(file);
    options.size = sizeof options;
    options.edit_store = &store;
    if (sources_read(&file->reading.database, &sources, &options, error)) {
        file->world = trn_world_create(&options, error);
    }
    arena_destroy(&sources);
    return file->world && store_start(file, error) && player_load(file, error);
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
    trn_world_file *file = MEMORY_NEW(allocator, trn_world_file, 1);
    if (!file) {
        error_out_of_memory(error);
        return NULL;
    }
    file->allocator = *allocator;
    file->arena = arena_make(&file->allocator, 0);
    file->access = access;
    file->lock = -1;
    mutex_init(&file->reading.mutex);
    mutex_init(&file->writing.mutex);
    mutex_init(&file->flushing);
    mutex_init(&file->mutex);
    condition_init(&file->closing);
    if (!disk_find(&file->path, path, error) || !connect_channels(file, error) ||
        !make_world(file, ours, error) || !start_saver(file, &ours, error)) {
        destroy(file);
        return NULL;
    }
    return file;
}

trn_world *trn_world_file_world(const trn_world_file *file) {
    return file->world;
}

const char *trn_world_file_notice(const trn_world_file *file) {
    return file->recovery.notice.message[0] ? file->recovery.notice.message : NULL;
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
