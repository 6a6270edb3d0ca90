// Errors of the viewer and the editor.
#ifndef TERRANE_VIEW_ERRORS_H
#define TERRANE_VIEW_ERRORS_H

#include <terrane/base.h>

// Fill in the error, which may be NULL, and return false.
__attribute__((format(printf, 3, 4))) bool view_fail(trn_error *error, trn_status status,
                                                     const char *format, ...);
bool view_out_of_memory(trn_error *error);

#endif
