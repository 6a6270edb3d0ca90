// The table of chunks: the world's edit store, and the calls that count and check it.
#include "base/coordinates.h"
#include "base/error.h"
#include "base/sized.h"
#include "io/world_file/file.h"

#include <inttypes.h>
#include <string.h>

// Room for what a chunk's row holds beside its data.
enum { ROW_HEAD_BYTES = 64 };

static trn_position position_in(sqlite3_stmt *row) {
    return (trn_position){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                          sqlite3_column_int64(row, 2)};
}

static void bind_position(sqlite3_stmt *statement, trn_position position) {
    sqlite3_bind_int64(statement, 1, position.x);
    sqlite3_bind_int64(statement, 2, position.y);
    sqlite3_bind_int64(statement, 3, position.z);
}

// In blocks, wrapping around rather than overflowing if a damaged file gives a wild position.
static int64_t corner_of(int64_t chunk) {
    return (int64_t)((uint64_t)chunk * CHUNK_SIZE);
}

static bool list_row(void *context, sqlite3_stmt *row, trn_error *error) {
    trn_world_file *file = context;
    trn_position *listed = memory_reserve(&file->allocator, file->listed, &file->listed_capacity,
                                          file->listed_count + 1, sizeof *listed);
    if (!listed) {
        return error_out_of_memory(error);
    }
    file->listed = listed;
    listed[file->listed_count++] = position_in(row);
    return true;
}

// Both the index and the rows are asked, so that a chunk that one of them has lost is reported when
// it is needed, and not generated afresh. Rows that cannot be read are reported then too.
static bool list_chunks(void *context, const trn_position **chunks, size_t *count,
                        trn_error *error) {
    trn_world_file *file = context;
    const struct database *database = &file->reading.database;
    if (!database_each(database, "SELECT x, y, z FROM chunks ORDER BY x, z, y", list_row, file,
                       error) ||
        (!database_each(database, "SELECT x, y, z FROM chunks NOT INDEXED", list_row, file,
                        error) &&
         error->status != TRN_DAMAGED)) {
        return false;
    }
    *chunks = file->listed;
    *count = file->listed_count;
    return true;
}

// Called with the reading channel locked.
static bool read_chunk(trn_world_file *file, trn_position position, trn_block *blocks,
                       trn_error *error) {
    sqlite3_stmt *statement = file->reading.chunk_statement;
    bind_position(statement, position);
    int result = sqlite3_step(statement);
    const char *fault = result == SQLITE_DONE ? "its row is missing" : "its row cannot be read";
    if (result == SQLITE_ROW) {
        struct stored_chunk stored = {position, sqlite3_column_int64(statement, 0),
                                      sqlite3_column_blob(statement, 1), 0};
        stored.byte_count = stored.data ? (size_t)sqlite3_column_bytes(statement, 1) : 0;
        fault = codec_decode(file->reading.codec, &stored, blocks);
    }
    if (result != SQLITE_ROW && result != SQLITE_DONE && result != SQLITE_CORRUPT &&
        result != SQLITE_TOOBIG) {
        database_fail(&file->reading.database, error);
    } else if (fault) {
        error_write(error, TRN_DAMAGED,
                    "%s: chunk %" PRId64 ",%" PRId64 ",%" PRId64 " (the blocks from %" PRId64
                    ",%" PRId64 ",%" PRId64 ") is damaged: %s",
                    file->path.shown, position.x, position.y, position.z, corner_of(position.x),
                    corner_of(position.y), corner_of(position.z), fault);
    }
    sqlite3_reset(statement);
    return !fault;
}

static bool load_chunk(void *context, trn_position position, trn_block *blocks, trn_error *error) {
    trn_world_file *file = context;
    mutex_lock(&file->reading.mutex);
    bool is_loaded = read_chunk(file, position, blocks, error);
    mutex_unlock(&file->reading.mutex);
    return is_loaded;
}

// The first change of a flush begins its transaction.
static bool begin_saving(trn_world_file *file, trn_error *error) {
    if (file->is_saving_chunks) {
        return true;
    }
    mutex_lock(&file->writing.mutex);
    file->is_saving_chunks = true;
    return transaction_begin(&file->transactions, error);
}

static bool remove_chunk(void *context, trn_position position, trn_error *error) {
    trn_world_file *file = context;
    if (!begin_saving(file, error)) {
        return false;
    }
    bind_position(file->removal, position);
    return database_write(&file->writing.database, file->removal, error);
}

static bool save_chunk(void *context, trn_position position, const trn_block *blocks,
                       trn_error *error) {
    trn_world_file *file = context;
    struct channel *channel = &file->writing;
    if (!begin_saving(file, error)) {
        return false;
    }
    struct stored_chunk stored = {.position = position};
    if (!codec_encode(channel->codec, blocks, &stored)) {
        return error_out_of_memory(error);
    }
    bind_position(channel->chunk_statement, position);
    sqlite3_bind_int64(channel->chunk_statement, 4, stored.checksum);
    sqlite3_bind_blob64(channel->chunk_statement, 5, stored.data, stored.byte_count, SQLITE_STATIC);
    return database_write(&channel->database, channel->chunk_statement, error);
}

static void end_saving(trn_world_file *file) {
    file->is_saving_chunks = false;
    mutex_unlock(&file->writing.mutex);
}

static bool commit_chunks(void *context, trn_error *error) {
    trn_world_file *file = context;
    if (!transaction_commit(&file->transactions, error)) {
        return false;
    }
    end_saving(file);
    return true;
}

static void abandon_chunks(void *context) {
    trn_world_file *file = context;
    transaction_roll_back(&file->transactions);
    end_saving(file);
}

trn_edit_store store_for(trn_world_file *file) {
    return (trn_edit_store){.size = sizeof(trn_edit_store),
                            .context = file,
                            .list = list_chunks,
                            .load = load_chunk,
                            .save = file->access == TRN_ACCESS_WRITE ? save_chunk : NULL,
                            .commit = commit_chunks,
                            .abandon = abandon_chunks,
                            .remove = remove_chunk,
                            .takes_large_fills = true};
}

static bool start_channel(trn_world_file *file, struct channel *channel, const char *sql,
                          trn_error *error) {
    channel->chunk_statement = database_prepare(&channel->database, sql, error);
    channel->codec = codec_create(file->world, &file->arena);
    if (!channel->codec) {
        return error_out_of_memory(error);
    }
    database_limit_rows(&channel->database, (int)codec_byte_limit(channel->codec) + ROW_HEAD_BYTES);
    return channel->chunk_statement != NULL;
}

bool store_start(trn_world_file *file, trn_error *error) {
    memory_release(&file->allocator, file->listed);
    file->listed = NULL;
    if (file->access == TRN_ACCESS_WRITE) {
        file->removal = database_prepare(
            &file->writing.database, "DELETE FROM chunks WHERE x = ? AND y = ? AND z = ?", error);
        if (!file->removal) {
            return false;
        }
    }
    return start_channel(file, &file->reading,
                         "SELECT checksum, data FROM chunks WHERE x = ? AND y = ? AND z = ?",
                         error) &&
           (file->access != TRN_ACCESS_WRITE ||
            start_channel(file, &file->writing,
                          "INSERT INTO chunks (x, y, z, checksum, data) VALUES (?1, ?2, ?3, ?4, ?5)"
                          " ON CONFLICT (x, z, y) DO UPDATE SET checksum = ?4, data = ?5",
                          error));
}

static bool describe_row(void *context, sqlite3_stmt *row, trn_error *error) {
    (void)error;
    trn_world_file_info *info = context;
    info->chunk_count = (uint64_t)sqlite3_column_int64(row, 6);
    info->chunk_bytes = (uint64_t)sqlite3_column_int64(row, 7);
    info->digest = (uint64_t)sqlite3_column_int64(row, 8);
    trn_position lowest = position_in(row);
    info->bounds = (trn_box){corner_of(lowest.x),
                             corner_of(lowest.y),
                             corner_of(lowest.z),
                             corner_of(sqlite3_column_int64(row, 3)),
                             corner_of(sqlite3_column_int64(row, 4)),
                             corner_of(sqlite3_column_int64(row, 5))};
    return true;
}

bool trn_world_file_describe(trn_world_file *file, trn_world_file_info *info, trn_error *error) {
    if (!sized_check(info, "trn_world_file_info", error)) {
        return false;
    }
    trn_world_file_info ours = {.format_version = FORMAT_VERSION};
    mutex_lock(&file->reading.mutex);
    bool is_read =
        database_each(&file->reading.database,
                      "SELECT min(x), min(y), min(z), max(x) - min(x) + 1, max(y) - min(y) + 1,"
                      " max(z) - min(z) + 1, count(*), sum(length(data)),"
                      " sum(checksum & 0xffffffff) FROM chunks",
                      describe_row, &ours, error);
    mutex_unlock(&file->reading.mutex);
    sized_return(info, &ours, sizeof ours);
    return is_read;
}

struct checker {
    trn_world_file *file;
    trn_fault_listener *listener;
    void *context;
    trn_block *blocks;
    uint64_t fault_count;
};

// Damage is noted, and checking goes on. Any other failure ends it.
static bool note_fault(struct checker *checker, const trn_position *chunk, const trn_error *fault) {
    if (fault->status != TRN_DAMAGED) {
        return false;
    }
    checker->fault_count++;
    if (checker->listener) {
        checker->listener(checker->context, chunk, fault->message);
    }
    return true;
}

static bool check_integrity_row(void *context, sqlite3_stmt *row, trn_error *error) {
    struct checker *checker = context;
    const char *finding = (const char *)sqlite3_column_text(row, 0);
    if (!finding || strcmp(finding, "ok") == 0) {
        return true;
    }
    error_write(error, TRN_DAMAGED, "%s: the database is damaged: %s", checker->file->path.shown,
                finding);
    return note_fault(checker, NULL, error);
}

static bool check_chunk_row(void *context, sqlite3_stmt *row, trn_error *error) {
    struct checker *checker = context;
    trn_position position = position_in(row);
    return read_chunk(checker->file, position, checker->blocks, error) ||
           note_fault(checker, &position, error);
}

static bool check_rows(struct checker *checker, const char *sql, row_visitor *visit,
                       trn_error *error) {
    trn_error cause;
    return database_each(&checker->file->reading.database, sql, visit, checker, &cause) ||
           note_fault(checker, NULL, &cause) || error_set(error, cause.status, "%s", cause.message);
}

bool trn_world_file_check(trn_world_file *file, trn_fault_listener *listener, void *context,
                          trn_error *error) {
    struct checker checker = {file, listener, context,
                              MEMORY_NEW(&file->allocator, trn_block, CHUNK_VOLUME), 0};
    if (!checker.blocks) {
        return error_out_of_memory(error);
    }
    // First, since a writer's later commits cannot be folded in while this reader is open.
    trn_error unfolded;
    mutex_lock(&file->writing.mutex);
    mutex_lock(&file->reading.mutex);
    bool is_whole = file->recovery.must_skip_log || recovery_fold_log(&file->path, &unfolded);
    mutex_unlock(&file->writing.mutex);
    int usual_limit = database_limit_rows(&file->reading.database, SOURCE_ROW_LIMIT);
    bool is_read = check_rows(&checker, "PRAGMA integrity_check", check_integrity_row, error);
    database_limit_rows(&file->reading.database, usual_limit);
    is_read = is_read && check_rows(&checker, "SELECT x, y, z FROM chunks ORDER BY x, z, y",
                                    check_chunk_row, error);
    mutex_unlock(&file->reading.mutex);
    memory_release(&file->allocator, checker.blocks);
    if (is_read && checker.fault_count > 0) {
        return error_set(error, TRN_DAMAGED, "%s: the world has %" PRIu64 " fault%s",
                         file->path.shown, checker.fault_count,
                         checker.fault_count == 1 ? "" : "s");
    }
    return is_read && (is_whole || error_set(error, unfolded.status, "%s", unfolded.message));
}
