#include "io/world_file/store.h"

#include "base/coordinates.h"
#include "base/error.h"
#include "io/world_file/records.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

// Room for what a chunk's row holds beside its data.
enum { ROW_HEAD_BYTES = 64 };
enum { LIST_PAGE_BYTES = 16 << 10 };

bool store_open(struct file_store *store, const struct disk_path *path, trn_file_access access,
                const trn_allocator *allocator, trn_error *error) {
    store->allocator = allocator;
    store->arena = arena_make(allocator, 0);
    store->listed_records = arena_make(allocator, LIST_PAGE_BYTES);
    store->lock = -1;
    mutex_init(&store->reading.mutex);
    mutex_init(&store->writing.mutex);
    store->path = path;
    if (access != TRN_ACCESS_WRITE) {
        return recovery_start(&store->recovery, path, error) &&
               database_open(
                   &store->reading.database, path,
                   store->recovery.must_skip_log ? DATABASE_WITHOUT_LOG : DATABASE_SNAPSHOT, error);
    }
    store->lock = disk_check_writable(path, error) ? disk_lock(path, error) : -1;
    if (store->lock < 0) {
        return false;
    }
    // A process that was killed while it made the world may have left the draft as a hard link.
    disk_remove_draft(path);
    return disk_check_one_name(path, error) && recovery_start(&store->recovery, path, error) &&
           database_open(&store->writing.database, path, DATABASE_WRITE, error) &&
           transactions_start(&store->transactions, &store->writing.database, error) &&
           database_open(&store->reading.database, path, DATABASE_READ, error);
}

static void close_channel(struct channel *channel) {
    codec_destroy(channel->codec);
    database_close(&channel->database);
    mutex_destroy(&channel->mutex);
}

void store_close(struct file_store *store) {
    assert(!store->is_saving);
    close_channel(&store->reading);
    close_channel(&store->writing);
    disk_unlock(store->path, store->lock);
    arena_destroy(&store->arena);
    arena_destroy(&store->listed_records);
    memory_release(store->allocator, store->listed);
}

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
    struct file_store *store = context;
    trn_position *listed = memory_reserve(store->allocator, store->listed, &store->listed_capacity,
                                          store->listed_count + 1, sizeof *listed);
    if (!listed) {
        return error_out_of_memory(error);
    }
    store->listed = listed;
    listed[store->listed_count++] = position_in(row);
    return true;
}

// Both the index and the rows are asked, so that a chunk that one of them has lost is reported when
// it is needed, and not generated afresh. Rows that cannot be read are reported then too.
static bool list_chunks(void *context, const trn_position **chunks, size_t *count,
                        trn_error *error) {
    struct file_store *store = context;
    const struct database *database = &store->reading.database;
    if (!database_each(database, "SELECT x, y, z FROM chunks ORDER BY x, z, y", list_row, store,
                       error) ||
        (!database_each(database, "SELECT x, y, z FROM chunks NOT INDEXED", list_row, store,
                        error) &&
         error->status != TRN_DAMAGED)) {
        return false;
    }
    *chunks = store->listed;
    *count = store->listed_count;
    return true;
}

// Called with the reading channel locked.
static bool read_chunk(struct file_store *store, trn_position position, trn_block *blocks,
                       trn_error *error) {
    sqlite3_stmt *statement = store->reading.chunk_statement;
    bind_position(statement, position);
    int result = sqlite3_step(statement);
    const char *fault = result == SQLITE_DONE ? "its row is missing" : "its row cannot be read";
    if (result == SQLITE_ROW) {
        struct stored_chunk stored = {position, sqlite3_column_int64(statement, 0),
                                      sqlite3_column_blob(statement, 1), 0};
        stored.byte_count = stored.data ? (size_t)sqlite3_column_bytes(statement, 1) : 0;
        fault = codec_decode(store->reading.codec, &stored, blocks);
    }
    if (result != SQLITE_ROW && result != SQLITE_DONE && result != SQLITE_CORRUPT &&
        result != SQLITE_TOOBIG) {
        database_fail(&store->reading.database, error);
    } else if (fault) {
        error_write(error, TRN_DAMAGED,
                    "%s: chunk %" PRId64 ",%" PRId64 ",%" PRId64 " (the blocks from %" PRId64
                    ",%" PRId64 ",%" PRId64 ") is damaged: %s",
                    store->path->shown, position.x, position.y, position.z, corner_of(position.x),
                    corner_of(position.y), corner_of(position.z), fault);
    }
    sqlite3_reset(statement);
    return !fault;
}

static bool load_chunk(void *context, trn_position position, trn_block *blocks, trn_error *error) {
    struct file_store *store = context;
    mutex_lock(&store->reading.mutex);
    bool is_loaded = read_chunk(store, position, blocks, error);
    mutex_unlock(&store->reading.mutex);
    return is_loaded;
}

// The first change of a flush begins its transaction.
static bool begin_saving(struct file_store *store, trn_error *error) {
    if (store->is_saving) {
        return true;
    }
    mutex_lock(&store->writing.mutex);
    store->is_saving = true;
    return transaction_begin(&store->transactions, error);
}

static bool remove_chunk(void *context, trn_position position, trn_error *error) {
    struct file_store *store = context;
    if (!begin_saving(store, error)) {
        return false;
    }
    bind_position(store->removal, position);
    return database_write(&store->writing.database, store->removal, error);
}

static bool save_chunk(void *context, trn_position position, const trn_block *blocks,
                       trn_error *error) {
    struct file_store *store = context;
    struct channel *channel = &store->writing;
    if (!begin_saving(store, error)) {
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

static bool list_records(void *context, const trn_stored_record **records, size_t *count,
                         trn_error *error) {
    struct file_store *store = context;
    return record_rows_list(&store->reading.database, &store->listed_records, records, count,
                            error);
}

static bool load_record(void *context, const char *key, void *bytes, size_t byte_count,
                        trn_error *error) {
    struct file_store *store = context;
    mutex_lock(&store->reading.mutex);
    bool is_loaded = record_rows_load(&store->reading.database, key, bytes, byte_count, error);
    mutex_unlock(&store->reading.mutex);
    return is_loaded;
}

static bool save_record(void *context, const char *key, const void *bytes, size_t byte_count,
                        trn_error *error) {
    struct file_store *store = context;
    return begin_saving(store, error) &&
           record_rows_save(&store->writing.database, key, bytes, byte_count, error);
}

static void end_saving(struct file_store *store) {
    assert(store->is_saving);
    store->is_saving = false;
    mutex_unlock(&store->writing.mutex);
}

static bool commit_chunks(void *context, trn_error *error) {
    struct file_store *store = context;
    if (!transaction_commit(&store->transactions, error)) {
        return false;
    }
    end_saving(store);
    return true;
}

static void abandon_chunks(void *context) {
    struct file_store *store = context;
    transaction_roll_back(&store->transactions);
    end_saving(store);
}

trn_edit_store store_callbacks(struct file_store *store) {
    return (trn_edit_store){.size = sizeof(trn_edit_store),
                            .context = store,
                            .list = list_chunks,
                            .load = load_chunk,
                            .save = store->lock >= 0 ? save_chunk : NULL,
                            .commit = commit_chunks,
                            .abandon = abandon_chunks,
                            .remove = remove_chunk,
                            .takes_large_fills = true,
                            .list_records = list_records,
                            .load_record = load_record,
                            .save_record = store->lock >= 0 ? save_record : NULL};
}

static bool start_codec(struct file_store *store, struct channel *channel, const trn_world *world,
                        trn_error *error) {
    codec_destroy(channel->codec);
    channel->codec = codec_create(world, &store->arena);
    if (!channel->codec) {
        return error_out_of_memory(error);
    }
    int chunk_row_limit = (int)codec_byte_limit(channel->codec) + ROW_HEAD_BYTES;
    database_limit_rows(&channel->database, max_int(chunk_row_limit, RECORD_ROW_LIMIT));
    return true;
}

static bool start_channel(struct file_store *store, struct channel *channel, const trn_world *world,
                          const char *sql, trn_error *error) {
    channel->chunk_statement = database_prepare(&channel->database, sql, error);
    return channel->chunk_statement && start_codec(store, channel, world, error);
}

bool store_begin_saving_as(struct file_store *store, const trn_world *world, trn_error *error) {
    assert(!store->is_saving);
    return begin_saving(store, error) && start_codec(store, &store->writing, world, error);
}

bool store_start(struct file_store *store, const trn_world *world, trn_error *error) {
    static const char load[] = "SELECT checksum, data FROM chunks WHERE x = ? AND y = ? AND z = ?";
    static const char removal[] = "DELETE FROM chunks WHERE x = ? AND y = ? AND z = ?";
    static const char save[] =
        "INSERT INTO chunks (x, y, z, checksum, data) VALUES (?1, ?2, ?3, ?4, ?5)"
        " ON CONFLICT (x, z, y) DO UPDATE SET checksum = ?4, data = ?5";
    memory_release(store->allocator, store->listed);
    store->listed = NULL;
    arena_destroy(&store->listed_records);
    if (store->lock >= 0) {
        store->removal = database_prepare(&store->writing.database, removal, error);
        if (!store->removal || !start_channel(store, &store->writing, world, save, error)) {
            return false;
        }
    }
    return start_channel(store, &store->reading, world, load, error);
}

static bool read_player(void *player, sqlite3_stmt *row, trn_error *error) {
    (void)error;
    *(trn_player *)player =
        (trn_player){.size = sizeof(trn_player),
                     .feet = {sqlite3_column_double(row, 0), sqlite3_column_double(row, 1),
                              sqlite3_column_double(row, 2)},
                     .yaw = sqlite3_column_double(row, 3),
                     .pitch = sqlite3_column_double(row, 4),
                     .is_flying = sqlite3_column_int(row, 5) != 0};
    return true;
}

bool store_load_player(struct file_store *store, trn_player *player, trn_error *error) {
    return database_each(&store->reading.database, "SELECT x, y, z, yaw, pitch, flying FROM player",
                         read_player, player, error);
}

static bool write_player(const struct database *database, const trn_player *player,
                         trn_error *error) {
    sqlite3_stmt *statement =
        database_prepare(database, "REPLACE INTO player VALUES (1, ?, ?, ?, ?, ?, ?)", error);
    if (!statement) {
        return false;
    }
    const double values[] = {player->feet.x, player->feet.y, player->feet.z,
                             player->yaw,    player->pitch,  player->is_flying};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        sqlite3_bind_double(statement, (int)i + 1, values[i]);
    }
    bool is_written = database_write(database, statement, error);
    sqlite3_finalize(statement);
    return is_written;
}

bool store_save_player(struct file_store *store, const trn_player *player, trn_error *error) {
    mutex_lock(&store->writing.mutex);
    bool is_saved = transaction_begin(&store->transactions, error) &&
                    write_player(&store->writing.database, player, error) &&
                    transaction_commit(&store->transactions, error);
    if (!is_saved) {
        transaction_roll_back(&store->transactions);
    }
    mutex_unlock(&store->writing.mutex);
    return is_saved;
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

bool store_describe(struct file_store *store, trn_world_file_info *info, trn_error *error) {
    mutex_lock(&store->reading.mutex);
    bool is_read =
        database_each(&store->reading.database,
                      "SELECT min(x), min(y), min(z), max(x) - min(x) + 1, max(y) - min(y) + 1,"
                      " max(z) - min(z) + 1, count(*), sum(length(data)),"
                      " sum(checksum & 0xffffffff) FROM chunks",
                      describe_row, info, error) &&
        record_rows_describe(&store->reading.database, info, error) &&
        database_version(&store->reading.database, &info->format_version, error);
    mutex_unlock(&store->reading.mutex);
    return is_read;
}

struct checker {
    struct file_store *store;
    trn_fault_listener *listener;
    void *context;
    trn_block *blocks;
    uint64_t fault_count;
};

// Damage is noted, and checking goes on. Any other failure ends it.
static bool note_fault(void *context, const trn_position *chunk, const trn_error *fault) {
    struct checker *checker = context;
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
    error_write(error, TRN_DAMAGED, "%s: the database is damaged: %s", checker->store->path->shown,
                finding);
    return note_fault(checker, NULL, error);
}

static bool check_chunk_row(void *context, sqlite3_stmt *row, trn_error *error) {
    struct checker *checker = context;
    trn_position position = position_in(row);
    return read_chunk(checker->store, position, checker->blocks, error) ||
           note_fault(checker, &position, error);
}

static bool check_rows(struct checker *checker, const char *sql, row_visitor *visit,
                       trn_error *error) {
    trn_error cause;
    return database_each(&checker->store->reading.database, sql, visit, checker, &cause) ||
           note_fault(checker, NULL, &cause) || error_set(error, cause.status, "%s", cause.message);
}

static bool check_records(struct checker *checker, trn_error *error) {
    trn_error cause;
    return record_rows_check(&checker->store->reading.database, note_fault, checker, &cause) ||
           note_fault(checker, NULL, &cause) || error_set(error, cause.status, "%s", cause.message);
}

bool store_check(struct file_store *store, trn_fault_listener *listener, void *context,
                 trn_error *error) {
    struct checker checker = {store, listener, context,
                              MEMORY_NEW(store->allocator, trn_block, CHUNK_VOLUME), 0};
    if (!checker.blocks) {
        return error_out_of_memory(error);
    }
    // First, since a writer's later commits cannot be folded in while this reader is open.
    trn_error unfolded;
    mutex_lock(&store->writing.mutex);
    mutex_lock(&store->reading.mutex);
    bool is_whole = store->recovery.must_skip_log || recovery_fold_log(store->path, &unfolded);
    mutex_unlock(&store->writing.mutex);
    int usual_limit = database_limit_rows(&store->reading.database, SOURCE_ROW_LIMIT);
    bool is_read = check_rows(&checker, "PRAGMA integrity_check", check_integrity_row, error);
    database_limit_rows(&store->reading.database, usual_limit);
    is_read = is_read &&
              check_rows(&checker, "SELECT x, y, z FROM chunks ORDER BY x, z, y", check_chunk_row,
                         error) &&
              check_records(&checker, error);
    mutex_unlock(&store->reading.mutex);
    memory_release(store->allocator, checker.blocks);
    if (is_read && checker.fault_count > 0) {
        return error_set(error, TRN_DAMAGED, "%s: the world has %" PRIu64 " fault%s",
                         store->path->shown, checker.fault_count,
                         checker.fault_count == 1 ? "" : "s");
    }
    return is_read && (is_whole || error_set(error, unfolded.status, "%s", unfolded.message));
}
