// The line on a terminal that shows how far long work has come, and Ctrl-C, which cancels the work.
#ifndef TERRANE_CLI_PROGRESS_LINE_H
#define TERRANE_CLI_PROGRESS_LINE_H

#include <terrane/base.h>

struct progress_line {
    const char *activity;
    double started, last_drawn; // seconds
    bool on_terminal, showing;
};

trn_progress progress_line_start(struct progress_line *line, const char *activity);
// Clears the line, so that something else can be printed.
void progress_line_erase(struct progress_line *line);

// For work that a command does itself. False, with TRN_CANCELLED, after Ctrl-C.
bool progress_report(trn_progress progress, double done, trn_error *error);

#endif
