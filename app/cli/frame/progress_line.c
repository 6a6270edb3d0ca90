#include "cli/frame/progress_line.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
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

// The first Ctrl-C asks the work to stop. That can take long, as at a pipe that nobody reads, so
// the third one or a few seconds' wait ends the program. Files are as safe then as after any kill.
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

static void draw(const struct progress_line *line, double done, double elapsed) {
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
    fprintf(stderr, "\r%s [%s] %.0f%%%s\033[K", line->activity, bar, floor(done * 100), left);
}

static bool report(void *context, double done) {
    struct progress_line *line = context;
    double now = line->on_terminal ? seconds_now() : 0;
    if (done >= 1) {
        progress_line_erase(line);
    } else if (now > line->started + QUIET_SECONDS && now > line->last_drawn + REDRAW_SECONDS) {
        draw(line, done, now - line->started);
        line->last_drawn = now;
        line->showing = true;
    }
    return atomic_load(&interruptions) == 0;
}

void progress_line_erase(struct progress_line *line) {
    if (line->showing) {
        fputs("\r\033[K", stderr);
        line->showing = false;
    }
}

trn_progress progress_line_start(struct progress_line *line, const char *activity) {
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    progress_line_erase(line);
    *line = (struct progress_line){
        .activity = activity, .started = seconds_now(), .on_terminal = isatty(STDERR_FILENO)};
    return (trn_progress){report, line};
}

bool progress_report(trn_progress progress, double done, trn_error *error) {
    if (progress.report(progress.context, done)) {
        return true;
    }
    *error = (trn_error){TRN_CANCELLED, .message = "cancelled"};
    return false;
}
