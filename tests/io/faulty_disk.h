// A disk that fails, fills up or ends the process at a chosen one of SQLite's writes.
#ifndef TERRANE_TESTS_FAULTY_DISK_H
#define TERRANE_TESTS_FAULTY_DISK_H

#include "support/system.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

enum fault {
    FAULT_KILL,      // the process dies halfway through the write
    FAULT_ONCE,      // that one write fails
    FAULT_FOR_GOOD,  // it and every later one fail
    FAULT_FULL_DISK, // from then on, no file can grow
    FAULT_COUNT,
};

// Writes, syncs, truncations and allocations all count as writes.
static struct {
    enum fault fault;
    long writes, faulty_write; // the first is 1; 0 for no fault
    sqlite3_vfs vfs, *real_vfs;
    sqlite3_io_methods methods[2], real;
} disk;

static inline int meet_fault(sqlite3_file *file, sqlite3_int64 end) {
    long write = ++disk.writes;
    if (disk.faulty_write == 0 || write < disk.faulty_write) {
        return SQLITE_OK;
    }
    sqlite3_int64 size = 0;
    disk.real.xFileSize(file, &size);
    switch (disk.fault) {
    case FAULT_KILL:
        child_kill_self();
        return SQLITE_IOERR_WRITE;
    case FAULT_ONCE:
        return write == disk.faulty_write ? SQLITE_IOERR_WRITE : SQLITE_OK;
    case FAULT_FULL_DISK:
        return end > size ? SQLITE_FULL : SQLITE_OK;
    default:
        return SQLITE_IOERR_WRITE;
    }
}

static inline int faulty_write(sqlite3_file *file, const void *bytes, int count, sqlite3_int64 at) {
    if (disk.fault == FAULT_KILL && disk.writes + 1 == disk.faulty_write) {
        disk.real.xWrite(file, bytes, count / 1024 * 512, at);
    }
    int result = meet_fault(file, at + count);
    return result ? result : disk.real.xWrite(file, bytes, count, at);
}

// The system's cache outlives a killed process, so the tests need not wait for a real sync.
static inline int faulty_sync(sqlite3_file *file, int flags) {
    (void)flags;
    return meet_fault(file, 0);
}

static inline int faulty_truncate(sqlite3_file *file, sqlite3_int64 size) {
    int result = meet_fault(file, size);
    return result ? result : disk.real.xTruncate(file, size);
}

static inline int faulty_control(sqlite3_file *file, int request, void *argument) {
    int result =
        request == SQLITE_FCNTL_SIZE_HINT ? meet_fault(file, *(sqlite3_int64 *)argument) : 0;
    return result ? result : disk.real.xFileControl(file, request, argument);
}

// A database and its log differ only in how they lock.
static inline int faulty_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                              int *granted) {
    (void)vfs;
    int result = disk.real_vfs->xOpen(disk.real_vfs, name, file, flags, granted);
    if (result == SQLITE_OK) {
        sqlite3_io_methods *methods = &disk.methods[(flags & SQLITE_OPEN_MAIN_DB) != 0];
        disk.real = *methods = *file->pMethods;
        methods->xWrite = faulty_write;
        methods->xSync = faulty_sync;
        methods->xTruncate = faulty_truncate;
        methods->xFileControl = faulty_control;
        file->pMethods = methods;
    }
    return result;
}

static inline void plan_fault(enum fault fault, long write) {
    if (!disk.real_vfs) {
        disk.real_vfs = sqlite3_vfs_find(NULL);
        disk.vfs = *disk.real_vfs;
        disk.vfs.zName = "faulty";
        disk.vfs.xOpen = faulty_open;
        sqlite3_vfs_register(&disk.vfs, true);
    }
    disk.fault = fault;
    disk.writes = 0;
    disk.faulty_write = write;
}

#endif
