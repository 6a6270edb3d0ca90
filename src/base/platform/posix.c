// What Linux and macOS share.
#include "base/platform.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(struct mutex), "a mutex fits its room");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(struct condition), "a condition fits its room");
_Static_assert(sizeof(pthread_t) <= sizeof(uint64_t), "a thread fits its room");
_Static_assert(PATH_MAX <= PATH_BYTES, "a real path fits its room");

void mutex_init(struct mutex *mutex) {
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void mutex_destroy(struct mutex *mutex) {
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void mutex_lock(struct mutex *mutex) {
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void mutex_unlock(struct mutex *mutex) {
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void condition_destroy(struct condition *condition) {
    pthread_cond_destroy((pthread_cond_t *)condition);
}

void condition_wait(struct condition *condition, struct mutex *mutex) {
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void condition_wake_one(struct condition *condition) {
    pthread_cond_signal((pthread_cond_t *)condition);
}

void condition_wake_all(struct condition *condition) {
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

static void *thread_main(void *argument) {
    struct thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool thread_start(struct thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    int failure = pthread_create((pthread_t *)thread->room, &attributes, thread_main, thread);
    pthread_attr_destroy(&attributes);
    return !failure;
}

void thread_join(struct thread *thread) {
    pthread_join(*(pthread_t *)thread->room, NULL);
}

double platform_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

const char *platform_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool platform_real_path(const char *path, char real[PATH_BYTES]) {
    return realpath(path, real);
}

static bool translate(const struct stat *found, struct file_status *status) {
    *status = (struct file_status){
        .kind = S_ISREG(found->st_mode)   ? FILE_KIND_ORDINARY
                : S_ISDIR(found->st_mode) ? FILE_KIND_FOLDER
                : S_ISLNK(found->st_mode) ? FILE_KIND_LINK
                                          : FILE_KIND_SPECIAL,
        .is_read_only = !(found->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)),
        .bytes = (uint64_t)found->st_size,
        .name_count = found->st_nlink,
        .device = (uint64_t)found->st_dev,
        .number = found->st_ino,
    };
    return true;
}

bool platform_file_status(const char *path, struct file_status *status) {
    struct stat found;
    return stat(path, &found) == 0 && translate(&found, status);
}

bool platform_name_status(const char *path, struct file_status *status) {
    struct stat found;
    return lstat(path, &found) == 0 && translate(&found, status);
}

FILE *platform_open_stream(const char *path) {
    return fopen(path, "rbe");
}
