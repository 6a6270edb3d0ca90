// A world file's player: kept in memory, and written at a flush if it has changed.
#include "base/sized.h"
#include "io/world_file/file.h"

#include <math.h>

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

static bool read_player(void *context, sqlite3_stmt *row, trn_error *error) {
    (void)error;
    trn_player player = {.size = sizeof player,
                         .feet = {sqlite3_column_double(row, 0), sqlite3_column_double(row, 1),
                                  sqlite3_column_double(row, 2)},
                         .yaw = sqlite3_column_double(row, 3),
                         .pitch = sqlite3_column_double(row, 4),
                         .is_flying = sqlite3_column_int(row, 5) != 0};
    if (is_valid_player(&player)) {
        ((trn_world_file *)context)->player = player;
    }
    return true;
}

bool player_load(trn_world_file *file, trn_error *error) {
    return database_each(&file->reading.database, "SELECT x, y, z, yaw, pitch, flying FROM player",
                         read_player, file, error);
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

bool player_save(trn_world_file *file, trn_error *error) {
    mutex_lock(&file->mutex);
    trn_player player = file->player;
    bool is_wanted = file->is_player_unsaved && file->access == TRN_ACCESS_WRITE;
    mutex_unlock(&file->mutex);
    if (!is_wanted) {
        return true;
    }
    mutex_lock(&file->writing.mutex);
    bool is_saved = transaction_begin(&file->transactions, error) &&
                    write_player(&file->writing.database, &player, error) &&
                    transaction_commit(&file->transactions, error);
    if (!is_saved) {
        transaction_roll_back(&file->transactions);
    }
    mutex_unlock(&file->writing.mutex);

    mutex_lock(&file->mutex);
    file->is_player_unsaved = !is_saved || !is_same_player(&player, &file->player);
    mutex_unlock(&file->mutex);
    return is_saved;
}
