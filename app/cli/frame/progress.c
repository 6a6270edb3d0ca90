// The progress line, and Ctrl-C.
#include "cli/frame/call.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { BAR_LENGTH = 24, PATIENT_PRESSES = 2, PATIENT_SECONDS = 5 };
static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

// The program's one global: a signal handler has nowhere else to write.
static atomic_int interruptions;

static void stop_now(int number) {
    number = number == SIGALRM ? SIGINT : number;
    signal(number, SIG_DFL);
    raise(number);
}

// A clean stop may be far off, in a heavy recipe or at a pipe that nobody reads, and whoever keeps
// pressing does not want to wait for it. Files are as safe from this as from any kill.
static void note_interruption(int number) {
    int earlier = atomic_fetch_add(&interruptions, 1);
    if (earlier == 0) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_now}, NULL);
        alarm(PATIENT_SECONDS);
    } else if (earlier >= PATIENT_PRESSES) {
        stop_now(number);
    }
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void draw(const struct meter *meter, double done, double elapsed) {
    char bar[BAR_LENGTH + 1] = "";
    for (int i = 0; i < BAR_LENGTH; i++) {
        bar[i] = i + 0.5 < done * BAR_LENGTH ? '#' : '.';
    }
    char left[48] = "";
    if (done > 0) {
        double seconds = ceil(elapsed * (1 - done) / done);
        double unit = seconds < 120 ? 1 : seconds < 7200 ? 60 : 3600;
        const char *name = unit == 1 ? "s" : unit == 60 ? "min" : "h";
        snprintf(left, sizeof left, ", %.0f %s left", seconds / unit, name);
    }
    fprintf(stderr, "\r%s [%s] %.0f%%%s\033[K", meter->activity, bar, floor(done * 100), left);
}

static bool report(void *context, double done) {
    struct meter *meter = context;
    double now = meter->on_terminal ? seconds_now() : 0;
    if (done >= 1) {
        meter_erase(meter);
    } else if (now > meter->started + QUIET_SECONDS && now > meter->last_drawn + REDRAW_SECONDS) {
        draw(meter, done, now - meter->started);
        meter->last_drawn = now;
        meter->showing = true;
    }
    return atomic_load(&interruptions) == 0;
}

void meter_erase(struct meter *meter) {
    if (meter->showing) {
        fputs("\r\033[K", stderr);
        meter->showing = false;
    }
}

trn_progress call_progress(struct call *call, const char *activity) {
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    meter_erase(&call->meter);
    call->meter = (struct meter){
        .activity = activity, .started = seconds_now(), .on_terminal = isatty(STDERR_FILENO)};
    return (trn_progress){report, &call->meter};
}

bool progress_report(trn_progress progress, double done, trn_error *error) {
    if (progress.report(progress.context, done)) {
        return true;
    }
    *error = (trn_error){TRN_CANCELLED, .message = "cancelled"};
    return false;
}
