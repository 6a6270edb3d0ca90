// Prints into a string, with the calls that print into a file.
#ifndef TERRANE_TESTS_TEXT_STREAM_H
#define TERRANE_TESTS_TEXT_STREAM_H

#include "support/testing.h"

#include <stdio.h>

static inline FILE *text_stream_open(void) {
    FILE *stream = tmpfile();
    expect(stream, "no temporary file");
    return stream;
}

// Returns all that was printed, for the caller to free.
static inline char *text_stream_close(FILE *stream) {
    long length = ftell(stream);
    char *text = length >= 0 ? calloc((size_t)length + 1, 1) : NULL;
    expect(text && fseek(stream, 0, SEEK_SET) == 0 &&
               fread(text, 1, (size_t)length, stream) == (size_t)length && fclose(stream) == 0,
           "cannot read the text back");
    return text;
}

#endif
