// What stands behind a trn_budget: limits that many threads share, and the reason for a stop.
#ifndef TERRANE_BASE_BUDGET_H
#define TERRANE_BASE_BUDGET_H

#include "base/error.h"

#include <stdatomic.h>
#include <terrane/budget.h>

// The first stop is the only one. A thread that refuses passes through BUDGET_REFUSING while it
// writes the reason, so that no lock is needed.
enum budget_state { BUDGET_OPEN, BUDGET_REFUSING, BUDGET_REFUSED, BUDGET_CANCELLED };

struct trn_budget {
    trn_allocator allocator;
    atomic_int holders;
    int64_t piece_work, total_work;
    size_t piece_bytes;

    _Atomic int64_t spent;
    atomic_int state;
    trn_error refusal;
};

// Keeps a budget until one more trn_budget_destroy.
trn_budget *budget_hold(trn_budget *budget);

static inline bool budget_is_open(const trn_budget *budget) {
    return atomic_load_explicit(&budget->state, memory_order_relaxed) == BUDGET_OPEN;
}

// Stops a budget, unless it has stopped already.
void budget_refuse(trn_budget *budget, const trn_error *reason);

// Says why work under the budget has failed: it has stopped, or else memory ran out. Returns false.
bool budget_explain(const trn_budget *budget, trn_error *error);

#endif
