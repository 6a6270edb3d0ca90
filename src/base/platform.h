// Everything that the core library asks of the operating system and the processor.
#ifndef TERRANE_BASE_PLATFORM_H
#define TERRANE_BASE_PLATFORM_H

#include "base/memory.h"

#include <pthread.h>
#include <terrane/world.h>

struct mutex {
    pthread_mutex_t handle;
};

struct condition {
    pthread_cond_t handle;
};

struct thread {
    pthread_t handle;
    void (*run)(void *argument);
    void *argument;
};

void mutex_init(struct mutex *mutex);
void mutex_destroy(struct mutex *mutex);
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

void condition_init(struct condition *condition);
void condition_destroy(struct condition *condition);
void condition_wait(struct condition *condition, struct mutex *mutex);
// Also returns once platform_seconds() has reached the deadline.
void condition_wait_until(struct condition *condition, struct mutex *mutex, double deadline);
void condition_wake_one(struct condition *condition);
void condition_wake_all(struct condition *condition);

// `thread` must stay where it is until it has been joined.
bool thread_start(struct thread *thread, void (*run)(void *argument), void *argument);
void thread_join(struct thread *thread);

// The cores that this process may use.
int platform_core_count(void);

// From a clock that never goes back.
double platform_seconds(void);

// A host may have turned on flush-to-zero or another rounding mode, and neither may change a world.
// `enter` gives this thread the IEEE defaults and returns what `leave` restores.
uint64_t platform_float_enter(void);
void platform_float_leave(uint64_t saved);

// Reads a whole file of at most `limit_bytes` into the arena, with a zero after it. The error
// gives the path and the cause.
bool platform_read_file(struct arena *arena, const char *path, size_t limit_bytes, trn_file *file,
                        trn_error *error);

enum file_standing { FILE_IS_MISSING, FILE_IS_SPECIAL, FILE_IS_OUTSIDE, FILE_IS_WITHIN };

// Whether a path leads to an ordinary file in `folder` or below it, once links are followed.
enum file_standing platform_file_standing(const char *path, const char *folder);

#endif
