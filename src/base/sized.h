// Handing results back in a caller's struct that begins with its size.
#ifndef TERRANE_BASE_SIZED_H
#define TERRANE_BASE_SIZED_H

#include "base/error.h"

#include <string.h>

// Fails unless the caller has set `size`.
static inline bool sized_check(const void *theirs, const char *type_name, trn_error *error) {
    return (theirs && *(const size_t *)theirs > sizeof(size_t)) ||
           error_set(error, TRN_BAD_ARGUMENT, "set the member `size` to sizeof(%s)", type_name);
}

// Writes as much of ours as theirs has room for, and leaves their `size` alone.
static inline void sized_return(void *theirs, const void *ours, size_t our_bytes) {
    size_t their_bytes = *(const size_t *)theirs;
    size_t bytes = their_bytes < our_bytes ? their_bytes : our_bytes;
    if (bytes > sizeof(size_t)) {
        memcpy((char *)theirs + sizeof(size_t), (const char *)ours + sizeof(size_t),
               bytes - sizeof(size_t));
    }
}

#endif
