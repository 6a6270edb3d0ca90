// Makes requests for memory fail, one at a time: each that an arena gets, and each malloc, calloc
// and realloc of the thread that calls SURVIVE, whichever library makes it.
#ifndef TERRANE_TESTS_ALLOCATION_FAILURES_H
#define TERRANE_TESTS_ALLOCATION_FAILURES_H

#include "support/testing.h"

// One go through some work, from nothing and back to nothing.
struct trial {
    const void *context;
    const trn_allocator *allocator; // for its worlds; all must be given back
    trn_error error;
    uint64_t digest; // of its results, which no failure may change
};

typedef void trial_work(struct trial *trial);

// Makes a call that is true on success and reports to `trial->error`. If a request fails, the call
// must say that memory ran out, or succeed all the same. It is made again until it succeeds.
#define SURVIVE(trial, call)                                                                       \
    do {                                                                                           \
        trial_begin_call(trial);                                                                   \
    } while (!trial_end_call(trial, (call), #call))

void trial_begin_call(struct trial *trial);
bool trial_end_call(struct trial *trial, bool succeeded, const char *call);

// Around the test's own allocations within a call.
bool failures_pause(void);
void failures_resume(bool was_watching);

// Adds a result to the digest.
void trial_note(struct trial *trial, const void *bytes, size_t count);

// Does the work once for each request that it makes, with that one failing.
void fail_each_request(trial_work *work, const void *context);

// For work too long for that. Fails a request whenever a function on the way to it has not yet had
// to pass a failure on from there. With TERRANE_THOROUGH set, whenever the way as a whole is new.
void fail_each_caller(trial_work *work, const void *context);

#endif
