#include "base/platform/windows.h"
#include "support/system.h"
#include "support/testing.h"

#include <errno.h>

// Windows cannot fork, so a child is the test program again. This variable tells it which function
// to call, as a distance from the program's start, and which inherited handle holds its state.
#define CHILD_VARIABLE "TERRANE_TEST_CHILD"

enum { ABORT_STATUS = 3, KILL_STATUS = 137 };

__attribute__((constructor)) static void run_if_child(void) {
    char order[64], *rest;
    if (GetEnvironmentVariableA(CHILD_VARIABLE, order, sizeof order)) {
        uintptr_t function = (uintptr_t)GetModuleHandleW(NULL) + strtoull(order, &rest, 10);
        HANDLE memory = (HANDLE)strtoull(rest, NULL, 10);
        ((void (*)(void *))function)(MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0));
        TerminateProcess(GetCurrentProcess(), 0);
    }
}

struct child child_start(void (*run)(void *state), const void *state, size_t state_bytes) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE memory = CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0,
                                       (DWORD)state_bytes, NULL);
    void *shared = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0);
    expect(shared, "no memory to share");
    memcpy(shared, state, state_bytes);

    char order[64];
    snprintf(order, sizeof order, "%llu %llu", (uintptr_t)run - (uintptr_t)GetModuleHandleW(NULL),
             (uintptr_t)memory);
    wchar_t program[PATH_BYTES];
    GetModuleFileNameW(NULL, program, PATH_BYTES);
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    SetEnvironmentVariableA(CHILD_VARIABLE, order);
    expect(CreateProcessW(program, NULL, NULL, NULL, TRUE, DETACHED_PROCESS, NULL, NULL, &startup,
                          &started),
           "cannot start a child");
    CloseHandle(started.hThread);
    CloseHandle(memory);
    return (struct child){(intptr_t)started.hProcess, shared, state_bytes};
}

void child_kill(struct child child) {
    TerminateProcess((HANDLE)child.process, KILL_STATUS);
}

enum child_end child_wait(struct child child, void *state) {
    DWORD status = 1;
    WaitForSingleObject((HANDLE)child.process, INFINITE);
    GetExitCodeProcess((HANDLE)child.process, &status);
    CloseHandle((HANDLE)child.process);
    memcpy(state, child.state, child.state_bytes);
    UnmapViewOfFile(child.state);
    return status == 0              ? CHILD_RETURNED
           : status == KILL_STATUS  ? CHILD_WAS_KILLED
           : status == ABORT_STATUS ? CHILD_ABORTED
                                    : CHILD_FAILED;
}

void child_kill_self(void) {
    TerminateProcess(GetCurrentProcess(), KILL_STATUS);
}

// Starting a process takes many times as long as a fork.
int child_stride(void) {
    return getenv("TERRANE_THOROUGH") ? 1 : 5;
}

void needs_posix(const char *what) {
    print_message("skipped on Windows: it needs %s\n", what);
    skip();
}

void limit_file_size(uint64_t bytes) {
    (void)bytes;
    needs_posix("a limit on the size of files");
}

void make_link(const char *target, const char *name) {
    (void)target, (void)name;
    needs_posix("a symbolic link, which takes a privilege there and which Wine cannot make");
}

void make_pipe(const char *name) {
    (void)name;
    needs_posix("a pipe in a folder");
}

void make_hard_link(const char *target, const char *name) {
    assert_true(CreateHardLinkA(name, target, NULL));
}

bool is_open_to_write(const char *path) {
    HANDLE file =
        windows_open(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, OPEN_EXISTING, 0);
    return file == INVALID_HANDLE_VALUE ? errno == EBUSY : !CloseHandle(file);
}
