// Changing files and folders on Windows. An open file's number is its handle, of which Windows
// promises that only the lower 32 bits count.
#include "base/platform/windows.h"
#include "io/platform.h"

#include <errno.h>
#include <stddef.h>

// A virus scanner or an indexer opens each new file for a moment, and meanwhile it can be neither
// replaced nor removed.
enum { TRIES = 100, PAUSE_MILLISECONDS = 10 };

// After a failure: waits and returns true if another try may succeed. Otherwise sets errno.
static bool may_try_again(int *tries) {
    DWORD code = GetLastError();
    if ((code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION) || ++*tries >= TRIES) {
        return windows_fail();
    }
    Sleep(PAUSE_MILLISECONDS);
    return true;
}

// ---- Open files

int platform_create(const char *path) {
    DWORD access = GENERIC_READ | GENERIC_WRITE | DELETE;
    // Not every folder lets the maker of a file set its permissions.
    HANDLE file = windows_open(path, access | WRITE_DAC, SHARE_ALL, CREATE_NEW, 0);
    if (file == INVALID_HANDLE_VALUE && errno == EACCES) {
        file = windows_open(path, access, SHARE_ALL, CREATE_NEW, 0);
    }
    return HandleToLong(file);
}

static bool set_removal(int file, bool is_removed_at_close) {
    FILE_DISPOSITION_INFO disposition = {is_removed_at_close};
    return SetFileInformationByHandle(LongToHandle(file), FileDispositionInfo, &disposition,
                                      sizeof disposition) ||
           windows_fail();
}

// The file is listed in its folder, but nobody can open it. FILE_FLAG_DELETE_ON_CLOSE would do the
// same, except that it cannot be taken back.
int platform_create_unnamed(const char *folder) {
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    char path[PATH_BYTES + 64];
    snprintf(path, sizeof path, "%s.terrane-%lu-%llx.partial", folder, GetCurrentThreadId(),
             ticks.QuadPart);
    int file = platform_create(path);
    if (file >= 0 && !set_removal(file, true)) {
        platform_close(file);
        platform_remove(path);
        return -1;
    }
    return file;
}

bool platform_give_name(int file, const char *path) {
    union {
        FILE_RENAME_INFO rename;
        char room[sizeof(FILE_RENAME_INFO) + PATH_BYTES * sizeof(wchar_t)];
    } request = {.room = {0}};
    wchar_t wide[PATH_BYTES],
        *name = (wchar_t *)&request.room[offsetof(FILE_RENAME_INFO, FileName)];
    if (!windows_widen(path, wide) || !set_removal(file, false)) {
        return false;
    }
    request.rename.FileNameLength = GetFullPathNameW(wide, PATH_BYTES, name, NULL) * sizeof *name;
    if (SetFileInformationByHandle(LongToHandle(file), FileRenameInfo, &request, sizeof request)) {
        return true;
    }
    DWORD code = GetLastError();
    set_removal(file, true);
    SetLastError(code);
    return windows_fail();
}

int platform_open(const char *path) {
    return HandleToLong(windows_open(path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, 0));
}

int platform_open_device(const char *path) {
    struct file_status status;
    if (platform_file_status(path, &status) && status.kind == FILE_KIND_FOLDER) {
        errno = EISDIR;
        return -1;
    }
    return HandleToLong(windows_open(path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0));
}

void platform_copy_permissions(int file, const char *from) {
    wchar_t wide[PATH_BYTES];
    uint64_t permissions[1024];
    DWORD bytes;
    if (windows_widen(from, wide) && GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, permissions,
                                                      sizeof permissions, &bytes)) {
        SetKernelObjectSecurity(LongToHandle(file), DACL_SECURITY_INFORMATION, permissions);
    }
}

static OVERLAPPED place_at(int64_t offset) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    return place;
}

static DWORD at_most_one_call(size_t count) {
    return count < 1 << 24 ? (DWORD)count : 1 << 24;
}

int64_t platform_write(int file, int64_t offset, const void *bytes, size_t count) {
    // A pipe would ignore the offset, and deliver the bytes out of order.
    if (offset >= 0 && GetFileType(LongToHandle(file)) == FILE_TYPE_PIPE) {
        errno = ESPIPE;
        return -1;
    }
    OVERLAPPED place = place_at(offset);
    DWORD written;
    bool is_written = WriteFile(LongToHandle(file), bytes, at_most_one_call(count), &written,
                                offset < 0 ? NULL : &place) ||
                      windows_fail();
    return is_written ? (int64_t)written : -1;
}

int64_t platform_read(int file, int64_t offset, void *bytes, size_t count) {
    OVERLAPPED place = place_at(offset);
    DWORD read;
    bool is_read = ReadFile(LongToHandle(file), bytes, at_most_one_call(count), &read, &place) ||
                   windows_fail();
    return is_read ? (int64_t)read : -1;
}

bool platform_reserve(int file, const char *folder, uint64_t bytes) {
    wchar_t wide[PATH_BYTES];
    ULARGE_INTEGER room;
    if (windows_widen(folder, wide) && GetDiskFreeSpaceExW(wide, &room, NULL, NULL) &&
        bytes > room.QuadPart) {
        errno = ENOSPC;
        return false;
    }
    LARGE_INTEGER end = {.QuadPart = (LONGLONG)bytes};
    return (SetFilePointerEx(LongToHandle(file), end, NULL, FILE_BEGIN) &&
            SetEndOfFile(LongToHandle(file))) ||
           windows_fail();
}

bool platform_sync(int file) {
    return FlushFileBuffers(LongToHandle(file)) || windows_fail();
}

bool platform_close(int file) {
    return CloseHandle(LongToHandle(file)) || windows_fail();
}

// ---- Names

static bool may_open(const char *path, DWORD access, DWORD sharing) {
    HANDLE file = windows_open(path, access, sharing, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

bool platform_may_read(const char *path) {
    return may_open(path, FILE_READ_DATA, SHARE_ALL);
}

// For a folder, FILE_WRITE_DATA is the right to add a file. One that is merely in use is permitted.
bool platform_may_write(const char *path) {
    return may_open(path, FILE_WRITE_DATA, SHARE_ALL) || errno == EBUSY;
}

static bool move(const char *from, const char *to, DWORD flags) {
    wchar_t old_name[PATH_BYTES], new_name[PATH_BYTES];
    if (!windows_widen(from, old_name) || !windows_widen(to, new_name)) {
        return false;
    }
    for (int tries = 0; !MoveFileExW(old_name, new_name, flags | MOVEFILE_WRITE_THROUGH);) {
        if (!may_try_again(&tries)) {
            return false;
        }
    }
    return true;
}

bool platform_replace(const char *from, const char *to) {
    struct file_status status;
    if (platform_name_status(from, &status) && status.kind == FILE_KIND_FOLDER) {
        // Windows never renames over a folder.
        return (platform_remove_folder(to) || errno == ENOENT) && move(from, to, 0);
    }
    return move(from, to, MOVEFILE_REPLACE_EXISTING);
}

bool platform_move(const char *from, const char *to) {
    return move(from, to, 0);
}

bool platform_remove(const char *path) {
    wchar_t wide[PATH_BYTES];
    if (!windows_widen(path, wide)) {
        return false;
    }
    for (int tries = 0; !DeleteFileW(wide);) {
        if (GetLastError() == ERROR_SHARING_VIOLATION ? !may_try_again(&tries) : !windows_fail()) {
            return false;
        }
    }
    return true;
}

bool platform_make_folder(const char *path) {
    wchar_t wide[PATH_BYTES];
    return windows_widen(path, wide) && (CreateDirectoryW(wide, NULL) || windows_fail());
}

bool platform_remove_folder(const char *path) {
    wchar_t wide[PATH_BYTES];
    return windows_widen(path, wide) && (RemoveDirectoryW(wide) || windows_fail());
}

// Not every file system syncs a folder. Each rename has been written through already.
bool platform_sync_folder(const char *path) {
    HANDLE folder =
        windows_open(path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (folder == INVALID_HANDLE_VALUE) {
        return errno != ENOENT;
    }
    FlushFileBuffers(folder);
    CloseHandle(folder);
    return true;
}

bool platform_list(const char *folder, bool (*visit)(void *context, const char *name),
                   void *context) {
    char name[PATH_BYTES + 2];
    wchar_t pattern[PATH_BYTES];
    snprintf(name, sizeof name, "%s/*", folder);
    struct file_status status;
    if (!platform_file_status(folder, &status) || !windows_widen(name, pattern)) {
        return false;
    }
    if (status.kind != FILE_KIND_FOLDER) {
        errno = ENOTDIR;
        return false;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_FILE_NOT_FOUND || windows_fail(); // as in an empty drive
    }
    bool goes_on;
    do {
        windows_narrow(entry.cFileName, name);
        goes_on = strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || visit(context, name);
    } while (goes_on && FindNextFileW(search, &entry));
    FindClose(search);
    errno = 0;
    return goes_on;
}

bool platform_temporary_folder(char path[PATH_BYTES]) {
    wchar_t wide[PATH_BYTES];
    return GetTempPathW(PATH_BYTES, wide) > 0 ? windows_narrow(wide, path) : windows_fail();
}

// ---- Other processes

long platform_process_number(void) {
    return (long)GetCurrentProcessId();
}

// The lock is a handle that shares no writing. Windows removes the file when that closes, even by a
// kill, and denies access to it while it does so.
int platform_lock(const char *path) {
    HANDLE lock;
    int tries = 0;
    do {
        lock = windows_open(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, OPEN_ALWAYS,
                            FILE_FLAG_DELETE_ON_CLOSE);
    } while (lock == INVALID_HANDLE_VALUE && errno == EACCES && may_try_again(&tries));
    return HandleToLong(lock);
}

void platform_unlock(const char *path, int lock) {
    (void)path;
    CloseHandle(LongToHandle(lock));
}

bool platform_check_unused(const char *path) {
    return may_open(path, GENERIC_READ, 0);
}
