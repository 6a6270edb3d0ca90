// What libterrane-io asks of the operating system beyond base/platform.h: changing files and
// folders. Each system answers with its files in platform/.
//
// An open file is a number. A call that fails returns false or -1, and sets errno.
#ifndef TERRANE_IO_PLATFORM_H
#define TERRANE_IO_PLATFORM_H

#include "../base/platform.h"

// ---- Open files

// Makes a file to read and write. Fails with EEXIST if the name is taken.
int platform_create(const char *path);
// Makes one in `folder`, which ends in a slash, that goes away when it is closed or its process
// dies, unless it is given a name first. Some systems and file systems have no such files.
int platform_create_unnamed(const char *folder);
// Fails with EEXIST if the name is taken.
bool platform_give_name(int file, const char *path);
// Opens a file to read.
int platform_open(const char *path);
// Opens a pipe or a device to write.
int platform_open_device(const char *path);
// Gives a file the permissions of another, where the file system has them.
void platform_copy_permissions(int file, const char *from);

// These return how many bytes they moved. Several threads may write at once. A pipe or a device is
// written in order, at the offset -1.
int64_t platform_write(int file, int64_t offset, const void *bytes, size_t count);
int64_t platform_read(int file, int64_t offset, void *bytes, size_t count);
// Sets the length of a file in `folder`. Fails with ENOSPC if the disk could not hold that much.
bool platform_reserve(int file, const char *folder, uint64_t bytes);
// Waits until the bytes are on the disk.
bool platform_sync(int file);
bool platform_close(int file);

// ---- Names

bool platform_may_read(const char *path);
// For a folder, whether files may be made in it.
bool platform_may_write(const char *path);

// Renames in one step, over a file or, for a folder, over an empty folder.
bool platform_replace(const char *from, const char *to);
// Renames in one step. Fails with EEXIST if the name is taken.
bool platform_move(const char *from, const char *to);
// Removes a file or a link, but never a folder.
bool platform_remove(const char *path);

// Fails with EEXIST if the name is taken.
bool platform_make_folder(const char *path);
// Removes a folder if it is empty.
bool platform_remove_folder(const char *path);
// Waits until the names in a folder are on the disk.
bool platform_sync_folder(const char *path);
// Calls `visit` with each name in a folder but "." and "..", in no order. If that returns false,
// this stops and returns false with errno at 0.
bool platform_list(const char *folder, bool (*visit)(void *context, const char *name),
                   void *context);

// The folder for temporary files.
bool platform_temporary_folder(char path[PATH_BYTES]);

// ---- Other processes

// No other running process has this number.
long platform_process_number(void);

// Makes a file and locks it, until it is unlocked or this process ends. Fails with EBUSY while
// another has the lock, in this process or any other.
int platform_lock(const char *path);
// Also removes the file.
void platform_unlock(const char *path, int lock);

// Fails with EBUSY if any process has this file open, and with another cause if there is no
// telling.
bool platform_check_unused(const char *path);

#endif
