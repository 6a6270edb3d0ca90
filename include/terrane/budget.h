// Budgets: limiting the work and memory of calls on a world, and cancelling them.
//
// Work is counted in units that do not depend on the machine or the clock. A unit is about a
// nanosecond of one core. The limits apply to each piece of a call, such as a chunk, a patch of a
// map or a square of river valleys, so no call is refused for the size of its box.
//
// A budget stops for good when it is cancelled or a limit is passed. Each call that generates under
// it then fails promptly: with TRN_CANCELLED, or with TRN_BEYOND_LIMIT and the place in the recipe
// that took the most work. The world and its edits are unharmed, and work under another budget.
#ifndef TERRANE_BUDGET_H
#define TERRANE_BUDGET_H

#include "world.h"

// The usual limits on a piece: about ten seconds, and a gigabyte.
#define TRN_PIECE_WORK INT64_C(12000000000)
#define TRN_PIECE_BYTES 1000000000

typedef struct trn_budget_options {
    size_t size;
    int64_t piece_work; // 0 for TRN_PIECE_WORK
    size_t piece_bytes; // in use at once, beside the caches; 0 for TRN_PIECE_BYTES
    int64_t total_work; // of all calls together; 0 for no limit

    const trn_allocator *allocator; // NULL for malloc
} trn_budget_options;

// NULL options give the usual limits. Free the budget with trn_budget_destroy.
TRN_API trn_budget *trn_budget_create(const trn_budget_options *options, trn_error *error);

// Worlds that use the budget keep it for as long as they need it. Accepts NULL.
TRN_API void trn_budget_destroy(trn_budget *budget);

// Stops the budget, and does not wait. Any thread, or a signal handler.
TRN_API void trn_budget_cancel(trn_budget *budget);

// True until the budget stops. From then on it fails as the calls under it do. Any thread.
TRN_API bool trn_budget_check(const trn_budget *budget, trn_error *error);

// The work that has been done under the budget. What the caches save is not counted. Any thread.
TRN_API int64_t trn_budget_spent(const trn_budget *budget);

// Another handle on the same world, with the same caches, workers and edits, whose calls and
// streams run under `budget`. It costs one small allocation, so a request can have one of its own.
// Free each handle with trn_world_destroy, in any order: the world goes with the last.
TRN_API trn_world *trn_world_with_budget(trn_world *world, trn_budget *budget, trn_error *error);

#endif
