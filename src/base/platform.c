#include "base/platform.h"

#include "base/error.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

void mutex_init(struct mutex *mutex) {
    pthread_mutex_init(&mutex->handle, NULL);
}

void mutex_destroy(struct mutex *mutex) {
    pthread_mutex_destroy(&mutex->handle);
}

void mutex_lock(struct mutex *mutex) {
    pthread_mutex_lock(&mutex->handle);
}

void mutex_unlock(struct mutex *mutex) {
    pthread_mutex_unlock(&mutex->handle);
}

void condition_init(struct condition *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition->handle, &attributes);
    pthread_condattr_destroy(&attributes);
}

void condition_destroy(struct condition *condition) {
    pthread_cond_destroy(&condition->handle);
}

void condition_wait(struct condition *condition, struct mutex *mutex) {
    pthread_cond_wait(&condition->handle, &mutex->handle);
}

void condition_wait_until(struct condition *condition, struct mutex *mutex, double deadline) {
    struct timespec time = {.tv_sec = (time_t)deadline};
    time.tv_nsec = (long)((deadline - (double)time.tv_sec) * 1e9);
    pthread_cond_timedwait(&condition->handle, &mutex->handle, &time);
}

void condition_wake_one(struct condition *condition) {
    pthread_cond_signal(&condition->handle);
}

void condition_wake_all(struct condition *condition) {
    pthread_cond_broadcast(&condition->handle);
}

static void *thread_main(void *argument) {
    struct thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool thread_start(struct thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    return pthread_create(&thread->handle, NULL, thread_main, thread) == 0;
}

void thread_join(struct thread *thread) {
    pthread_join(thread->handle, NULL);
}

int platform_core_count(void) {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        return CPU_COUNT(&cores);
    }
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

double platform_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#if defined(__x86_64__)
uint64_t platform_float_enter(void) {
    const unsigned round_to_nearest_and_mask_exceptions = 0x1f80;
    unsigned saved = _mm_getcsr();
    _mm_setcsr(round_to_nearest_and_mask_exceptions);
    return saved;
}

void platform_float_leave(uint64_t saved) {
    _mm_setcsr((unsigned)saved);
}
#elif defined(__aarch64__)
uint64_t platform_float_enter(void) {
    uint64_t saved;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    platform_float_leave(0);
    return saved;
}

void platform_float_leave(uint64_t saved) {
    __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}
#else
#error "Terrane needs platform_float_enter and platform_float_leave for this processor"
#endif

// Reads in growing pieces rather than by the file's size, so that pipes work too.
static bool read_stream(struct arena *arena, FILE *stream, size_t limit_bytes, trn_file *file,
                        trn_error *error) {
    struct stat status;
    size_t expected = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    char *bytes = NULL;
    size_t capacity = 0;
    size_t count = 0;
    while (expected <= limit_bytes) {
        bytes = arena_reserve(arena, bytes, &capacity, expected + 2, 1);
        if (!bytes) {
            return error_out_of_memory(error);
        }
        count += fread(bytes + count, 1, capacity - count - 1, stream);
        if (ferror(stream)) {
            return error_set(error, error_file_status(errno), "%s: %s", file->name,
                             strerror(errno));
        }
        if (feof(stream) && count <= limit_bytes) {
            bytes[count] = '\0';
            file->bytes = bytes;
            file->byte_count = count;
            return true;
        }
        expected = count;
    }
    return error_set(error, TRN_BEYOND_LIMIT, "%s: the file is larger than the limit of %zu MiB",
                     file->name, limit_bytes >> 20);
}

bool platform_read_file(struct arena *arena, const char *path, size_t limit_bytes, trn_file *file,
                        trn_error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return error_set(error, error_file_status(errno), "%s: %s", path, strerror(errno));
    }
    file->name = path;
    bool read = read_stream(arena, stream, limit_bytes, file, error);
    fclose(stream);
    return read;
}

enum file_standing platform_file_standing(const char *path, const char *folder) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return FILE_IS_MISSING;
    }
    if (!S_ISREG(status.st_mode)) {
        return FILE_IS_SPECIAL;
    }
    char real_path[PATH_MAX];
    char real_folder[PATH_MAX];
    if (!realpath(path, real_path) || !realpath(folder, real_folder)) {
        return FILE_IS_OUTSIDE;
    }
    size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    bool within = strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
    return within ? FILE_IS_WITHIN : FILE_IS_OUTSIDE;
}
