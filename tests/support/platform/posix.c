#include "support/system.h"
#include "support/testing.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct child child_start(void (*run)(void *state), const void *state, size_t state_bytes) {
    void *shared = mmap(NULL, state_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    expect(shared != MAP_FAILED, "no memory to share");
    memcpy(shared, state, state_bytes);
    pid_t process = fork();
    expect(process >= 0, "cannot fork");
    if (process == 0) {
        run(shared);
        _exit(0);
    }
    return (struct child){process, shared, state_bytes};
}

void child_kill(struct child child) {
    kill((pid_t)child.process, SIGKILL);
}

enum child_end child_wait(struct child child, void *state) {
    int status;
    assert_int_equal(waitpid((pid_t)child.process, &status, 0), child.process);
    memcpy(state, child.state, child.state_bytes);
    munmap(child.state, child.state_bytes);
    if (!WIFSIGNALED(status)) {
        return WEXITSTATUS(status) == 0 ? CHILD_RETURNED : CHILD_FAILED;
    }
    return WTERMSIG(status) == SIGKILL   ? CHILD_WAS_KILLED
           : WTERMSIG(status) == SIGABRT ? CHILD_ABORTED
                                         : CHILD_FAILED;
}

void child_kill_self(void) {
    raise(SIGKILL);
}

int child_stride(void) {
    return 1;
}

void limit_file_size(uint64_t bytes) {
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

void make_link(const char *target, const char *name) {
    assert_int_equal(symlink(target, name), 0);
}

void make_pipe(const char *name) {
    assert_int_equal(mkfifo(name, 0600), 0);
}

void needs_posix(const char *what) {
    (void)what;
}

void make_hard_link(const char *target, const char *name) {
    assert_int_equal(link(target, name), 0);
}

bool is_open_to_write(const char *path) {
    struct stat named, held;
    assert_int_equal(stat(path, &named), 0);
    for (int descriptor = 0; descriptor < 1024; descriptor++) {
        if (fstat(descriptor, &held) == 0 && held.st_ino == named.st_ino &&
            held.st_dev == named.st_dev) {
            return (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDWR;
        }
    }
    return false;
}
