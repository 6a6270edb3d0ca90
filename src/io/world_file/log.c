#include "io/world_file/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A log is a header and then frames, each of which is a header and one page of the database. Frames
// that lack the log's salt are left over from before it was restarted.
enum { LOG_HEADER_BYTES = 32, LOG_PAGE_BYTES_AT = 8, LOG_SALT_AT = 16, SALT_BYTES = 8 };
enum { FRAME_HEADER_BYTES = 24, FRAME_PAGE_COUNT_AT = 4, FRAME_SALT_AT = 8 };
enum { INDEX_SALT_AT = 32, INDEX_FOLDED_AT = 96 };
enum { SMALLEST_PAGE = 512, LARGEST_PAGE = 65536 };

struct log_reader {
    FILE *stream;
    sqlite3_file *file; // the main one
    bool has_failed;    // to read either of them
    uint8_t header[LOG_HEADER_BYTES];
    int64_t page_bytes;
    uint32_t frame, page; // the number of the current frame, and of its page; both count from 1
    uint32_t page_count;  // of the database after the latest whole transaction; 0 before the first
};

uint32_t read_big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

struct stamp_text stamp_format(struct stamp stamp) {
    struct stamp_text result;
    snprintf(result.text, sizeof result.text, "terrane %016" PRIx64 " %016" PRIx64 " %08" PRIx32,
             stamp.id, stamp.base, stamp.page);
    return result;
}

static struct stamp parse_stamp(const struct stamp_text *found, uint32_t page) {
    char *end;
    struct stamp stamp = {.id = strtoull(found->text + strlen("terrane"), &end, 16), .page = page};
    stamp.base = strtoull(end, NULL, 16);
    return strcmp(stamp_format(stamp).text, found->text) == 0 ? stamp : (struct stamp){0};
}

// Beyond its end, the main file reads as zeros.
static void read_file(struct log_reader *log, void *bytes, size_t count, int64_t offset) {
    int result = log->file->pMethods->xRead(log->file, bytes, (int)count, offset);
    log->has_failed |= result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ;
}

static uint64_t read_file_stamp(struct log_reader *log, uint32_t page) {
    struct stamp_text found = {0};
    if (page > 0) {
        read_file(log, found.text, STAMP_BYTES, page * log->page_bytes - STAMP_BYTES);
    }
    return parse_stamp(&found, page).id;
}

uint64_t stamp_in_file(sqlite3_file *file, uint32_t page, int64_t page_bytes) {
    return read_file_stamp(&(struct log_reader){.file = file, .page_bytes = page_bytes}, page);
}

// False if there are no frames to read. Close it either way.
static bool open_log(struct log_reader *log, const struct disk_path *path, sqlite3_file *file) {
    *log = (struct log_reader){.stream = disk_read_beside(path, "-wal"), .file = file};
    log->has_failed = !log->stream && disk_has_log(path);
    if (log->stream && fread(log->header, sizeof log->header, 1, log->stream) == 1) {
        log->page_bytes = read_big_endian(log->header + LOG_PAGE_BYTES_AT);
    }
    return log->page_bytes >= SMALLEST_PAGE && log->page_bytes <= LARGEST_PAGE;
}

// False if any read has failed.
static bool close_log(struct log_reader *log) {
    if (log->stream) {
        log->has_failed |= ferror(log->stream) != 0;
        fclose(log->stream);
    }
    return !log->has_failed;
}

// Moves to the next frame, and reads the last `tail_bytes` of its page. False at the log's end.
static bool read_frame(struct log_reader *log, void *tail, size_t tail_bytes) {
    uint8_t header[FRAME_HEADER_BYTES];
    if (fread(header, sizeof header, 1, log->stream) != 1 ||
        memcmp(header + FRAME_SALT_AT, log->header + LOG_SALT_AT, SALT_BYTES) != 0 ||
        fseek(log->stream, (long)(log->page_bytes - (int64_t)tail_bytes), SEEK_CUR) != 0 ||
        fread(tail, tail_bytes, 1, log->stream) != 1) {
        return false;
    }
    uint32_t page_count = read_big_endian(header + FRAME_PAGE_COUNT_AT);
    log->page_count = page_count ? page_count : log->page_count;
    log->page = read_big_endian(header);
    log->frame++;
    return true;
}

enum log_verdict log_judge(const struct disk_path *path, sqlite3_file *file) {
    struct log_reader log;
    bool has_frames = open_log(&log, path, file), is_partly_folded = false;
    struct stamp last = {0};
    for (struct stamp_text found = {0}; has_frames && read_frame(&log, found.text, STAMP_BYTES);) {
        struct stamp stamp = parse_stamp(&found, log.page);
        if (stamp.id || log.page == last.page) {
            last = stamp;
        }
        is_partly_folded |= stamp.id && stamp.id == read_file_stamp(&log, log.page);
    }
    uint64_t in_file = read_file_stamp(&log, last.page);
    if (!close_log(&log)) {
        return LOG_IS_UNREADABLE;
    }
    if (log.page_count == 0) {
        return LOG_IS_EMPTY;
    }
    if (is_partly_folded || (in_file && in_file == last.base)) {
        return LOG_BELONGS;
    }
    return in_file == last.base ? LOG_IS_UNSTAMPED : LOG_IS_FOREIGN;
}

uint32_t log_folded_frames(const struct disk_path *path) {
    struct log_reader log;
    FILE *stream = open_log(&log, path, NULL) ? disk_read_beside(path, "-shm") : NULL;
    close_log(&log);
    uint32_t count = 0;
    uint8_t index[INDEX_FOLDED_AT + sizeof count];
    if (stream) {
        if (fread(index, sizeof index, 1, stream) == 1 &&
            memcmp(index + INDEX_SALT_AT, log.header + LOG_SALT_AT, SALT_BYTES) == 0) {
            memcpy(&count, index + INDEX_FOLDED_AT, sizeof count);
        }
        fclose(stream);
    }
    return count;
}

// Only a page's last frame is ever copied, so each frame overrules the one before for its page.
static bool any_page_differs(struct log_reader *log, uint32_t frame_count, size_t page_limit) {
    size_t page_bytes = (size_t)log->page_bytes;
    uint8_t *logged = calloc(2 * page_bytes + page_limit, 1);
    if (!logged) {
        log->has_failed = true;
        return false;
    }
    uint8_t *kept = logged + page_bytes, *page_differs = kept + page_bytes;
    while (read_frame(log, logged, page_bytes) && log->page > 0 && log->page < page_limit) {
        read_file(log, kept, page_bytes, (log->page - 1) * log->page_bytes);
        page_differs[log->page] =
            log->frame <= frame_count && memcmp(logged, kept, page_bytes) != 0;
    }
    bool differs = false;
    for (size_t page = 1; page <= log->page_count && page < page_limit; page++) {
        differs |= page_differs[page];
    }
    free(logged);
    return differs;
}

enum log_likeness log_compare(const struct disk_path *path, sqlite3_file *file,
                              uint32_t frame_count) {
    struct log_reader log;
    bool differs =
        open_log(&log, path, file) && frame_count > 0 &&
        any_page_differs(&log, frame_count, (size_t)(disk_world_bytes(path) / log.page_bytes) + 1);
    return !close_log(&log) ? LOG_CANNOT_BE_COMPARED : differs ? LOG_DIFFERS : LOG_MATCHES;
}
