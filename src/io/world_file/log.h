// Telling whether the write-ahead log beside a world file was written for that file.
//
// SQLite replays any log that it finds under a database's name, so the log of a killed writer would
// ruin a backup that is copied over the world. Every transaction therefore leaves a random stamp in
// the database, and notes the stamp that the main file had at the time. The layouts that are read
// here are those of sqlite.org/fileformat2.html and sqlite.org/walformat.html.
#ifndef TERRANE_IO_WORLD_FILE_LOG_H
#define TERRANE_IO_WORLD_FILE_LOG_H

#include "io/world_file/disk.h"

#include <sqlite3.h>

struct stamp {
    uint64_t id;   // 0 for no stamp
    uint64_t base; // the id in the main file when this stamp was made
    uint32_t page; // the page that it ends; a copy on any other page does not count
};

enum { STAMP_BYTES = sizeof "terrane 0123456789abcdef 0123456789abcdef 01234567" - 1 };

struct stamp_text {
    char text[STAMP_BYTES + 1];
};
struct stamp_text stamp_format(struct stamp stamp);

// The id of the stamp at the end of a page of the main file itself, whatever the log holds.
uint64_t stamp_in_file(sqlite3_file *file, uint32_t page, int64_t page_bytes);

enum log_verdict {
    LOG_IS_EMPTY, // it is missing, or holds no whole transaction
    LOG_BELONGS,
    LOG_IS_FOREIGN,
    LOG_IS_UNREADABLE,
    LOG_IS_UNSTAMPED, // Terrane 0.1 and database tools leave no stamps
};

// While another process writes, a log that belongs may seem foreign for a moment.
enum log_verdict log_judge(const struct disk_path *path, sqlite3_file *file);

// How many pages SQLite's index of the log says it has copied to the main file. Call it only while
// no connection uses the log: closing the index drops this process's locks on it.
uint32_t log_folded_frames(const struct disk_path *path);

// Whether the main file has all that the log's first `frame_count` frames would put there.
enum log_likeness { LOG_MATCHES, LOG_DIFFERS, LOG_CANNOT_BE_COMPARED };
enum log_likeness log_compare(const struct disk_path *path, sqlite3_file *file,
                              uint32_t frame_count);

uint32_t read_big_endian(const uint8_t *bytes);

#endif
