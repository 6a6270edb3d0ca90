#include "cli/frame/progress_line.h"

#include "platform.h"

#include <math.h>
#include <stdio.h>

enum { BAR_LENGTH = 24 };
static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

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
    double now = line->on_terminal ? platform_seconds() : 0;
    if (done >= 1) {
        progress_line_erase(line);
    } else if (now > line->started + QUIET_SECONDS && now > line->last_drawn + REDRAW_SECONDS) {
        draw(line, done, now - line->started);
        line->last_drawn = now;
        line->showing = true;
    }
    return !platform_is_interrupted();
}

void progress_line_erase(struct progress_line *line) {
    if (line->showing) {
        fputs("\r\033[K", stderr);
        line->showing = false;
    }
}

trn_progress progress_line_start(struct progress_line *line, const char *activity) {
    platform_catch_interruptions();
    progress_line_erase(line);
    *line = (struct progress_line){.activity = activity,
                                   .started = platform_seconds(),
                                   .on_terminal = platform_has_terminal()};
    return (trn_progress){report, line};
}

bool progress_report(trn_progress progress, double done, trn_error *error) {
    if (progress.report(progress.context, done)) {
        return true;
    }
    *error = (trn_error){TRN_CANCELLED, .message = "cancelled"};
    return false;
}
