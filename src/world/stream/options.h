// A stream's defaults and limits.
#ifndef TERRANE_WORLD_STREAM_OPTIONS_H
#define TERRANE_WORLD_STREAM_OPTIONS_H

#include <terrane/stream.h>

// Checks a caller's options, which may be NULL, and copies them with the defaults filled in.
bool stream_options_read(const trn_stream_options *theirs, trn_stream_options *options,
                         trn_error *error);

#endif
