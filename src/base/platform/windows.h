// What the Windows files of both libraries and the program share.
#ifndef TERRANE_BASE_PLATFORM_WINDOWS_H
#define TERRANE_BASE_PLATFORM_WINDOWS_H

#include "../platform.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Sets errno to the nearest match for GetLastError, and returns false.
bool windows_fail(void);

// Between UTF-8 and the UTF-16 that Windows takes.
bool windows_widen(const char *path, wchar_t wide[PATH_BYTES]);
bool windows_narrow(const wchar_t *wide, char path[PATH_BYTES]);

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// CreateFileW for a path in UTF-8. A failure sets errno, and leaves GetLastError as it was set.
HANDLE windows_open(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags);

#endif
