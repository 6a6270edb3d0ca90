// The program's arguments, console, Ctrl-C and folders on Windows.
#include "../../src/base/platform/windows.h"
#include "platform.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdatomic.h>

// The program's only globals: neither of the handlers that use them is given a context.
static atomic_int interruptions;
static UINT shells_code_page;

// The console is shared with the shell, and outlives this program.
static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(shells_code_page);
}

// Those that main is given have passed through a code page, which may lack their letters.
static char **read_arguments(int *count) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    char **words = wide ? calloc((size_t)*count + 1, sizeof *words) : NULL;
    for (int i = 0; words && i < *count; i++) {
        int bytes = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        if (!(words[i] = malloc((size_t)bytes))) {
            return NULL;
        }
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, words[i], bytes, NULL, NULL);
    }
    LocalFree((void *)wide);
    return words;
}

char **platform_start(int *count, char **words) {
    (void)words;
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    shells_code_page = GetConsoleOutputCP();
    if (shells_code_page && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
    }
    return read_arguments(count);
}

bool platform_has_terminal(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(errors, &mode) &&
           SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// Windows runs this on a new thread for each event, and ends the program when it returns FALSE.
static BOOL WINAPI note_interruption(DWORD event) {
    (void)event;
    int earlier = atomic_fetch_add(&interruptions, 1);
    if (earlier == 0) {
        Sleep(PATIENT_SECONDS * 1000);
    }
    return earlier > 0 && earlier < PATIENT_PRESSES;
}

void platform_catch_interruptions(void) {
    SetConsoleCtrlHandler(note_interruption, FALSE); // or each event would count twice
    SetConsoleCtrlHandler(note_interruption, TRUE);
}

bool platform_is_interrupted(void) {
    return atomic_load(&interruptions) > 0;
}

bool platform_saves_folder(char folder[PATH_BYTES]) {
    wchar_t wide[PATH_BYTES];
    snprintf(folder, PATH_BYTES, "%%APPDATA%%");
    DWORD length = ExpandEnvironmentStringsW(L"%APPDATA%\\terrane\\", wide, PATH_BYTES);
    if (length == 0 || length > PATH_BYTES || wide[0] == L'%') {
        errno = ENOENT;
        return false;
    }
    return windows_narrow(wide, folder) && (platform_make_folder(folder) || errno == EEXIST);
}

bool platform_change_times(const char *path, uint64_t times[2]) {
    HANDLE file = windows_open(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING,
                               FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    FILE_BASIC_INFO found = {0};
    GetFileInformationByHandleEx(file, FileBasicInfo, &found, sizeof found);
    CloseHandle(file);
    times[0] = (uint64_t)found.LastWriteTime.QuadPart;
    times[1] = (uint64_t)found.ChangeTime.QuadPart;
    return true;
}

const char *platform_video_drivers(void) {
    return NULL;
}

const char *platform_graphics_advice(void) {
    return "install the driver from your graphics card's maker";
}

void platform_keep_graphics_driver(void) {
}
