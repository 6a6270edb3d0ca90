// What Linux and macOS share.
#include "platform/posix.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The program's one global: a signal handler has nowhere else to write.
static atomic_int interruptions;

char **platform_start(int *count, char **words) {
    (void)count;
    // A limit on file size should fail a write, which is reported and undone.
    signal(SIGXFSZ, SIG_IGN);
    return words;
}

bool platform_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

static void stop_now(int number) {
    number = number == SIGALRM ? SIGINT : number;
    signal(number, SIG_DFL);
    raise(number);
}

static void note_interruption(int number) {
    int earlier = atomic_fetch_add(&interruptions, 1);
    if (earlier == 0) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_now}, NULL);
        alarm(PATIENT_SECONDS);
    } else if (earlier >= PATIENT_PRESSES) {
        stop_now(number);
    }
}

void platform_catch_interruptions(void) {
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool platform_is_interrupted(void) {
    return atomic_load(&interruptions) > 0;
}

bool posix_make_private_folders(const char *base, const char *rest, char folder[PATH_BYTES]) {
    if (!base || !*base) {
        snprintf(folder, PATH_BYTES, "$HOME");
        errno = ENOENT;
        return false;
    }
    int length = (int)strlen(base);
    length -= base[length - 1] == '/';
    if (snprintf(folder, PATH_BYTES, "%.*s%s", length, base, rest) >= PATH_BYTES) {
        errno = ENAMETOOLONG;
        return false;
    }
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(folder, 0700) != 0 && errno != EEXIST) {
            return false;
        }
    }
    return true;
}
