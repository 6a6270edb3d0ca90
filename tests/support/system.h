// What tests ask of the operating system and cannot ask of every one in the same words.
#ifndef TERRANE_TESTS_SYSTEM_H
#define TERRANE_TESTS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A process that calls one function of the test. It may or may not inherit the test's memory, so
// all that it needs goes in `state`, which both processes see.
struct child {
    intptr_t process;
    void *state;
    size_t state_bytes;
};

enum child_end { CHILD_RETURNED, CHILD_WAS_KILLED, CHILD_ABORTED, CHILD_FAILED };

// `state` is copied in at the start, and back out by child_wait.
struct child child_start(void (*run)(void *state), const void *state, size_t state_bytes);
void child_kill(struct child child);
enum child_end child_wait(struct child child, void *state);
// Ends this process as a kill from outside would.
void child_kill_self(void);

// A test that would start a child for each of hundreds of cases tries one case in this many.
int child_stride(void);

// Has writes beyond this length fail, until it is called with UINT64_MAX.
void limit_file_size(uint64_t bytes);

// These three skip the test where the system has no such thing, as limit_file_size does.
void make_link(const char *target, const char *name);
void make_pipe(const char *name);
void needs_posix(const char *what);

void make_hard_link(const char *target, const char *name);

// Whether this process has a file open in a way that lets it write.
bool is_open_to_write(const char *path);

#endif
