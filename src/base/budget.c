#include "base/budget.h"

#include "base/memory.h"

static bool check_options(const trn_budget_options *options, trn_error *error) {
    if (options->piece_work < 0 || options->total_work < 0) {
        return error_set(error, TRN_BAD_ARGUMENT, "a budget's work cannot be negative");
    }
    return memory_check_allocator(options->allocator, error);
}

trn_budget *trn_budget_create(const trn_budget_options *options, trn_error *error) {
    trn_budget_options own;
    if (!memory_copy_sized(&own, sizeof own, options, "trn_budget_options", error) ||
        !check_options(&own, error)) {
        return NULL;
    }
    const trn_allocator *allocator = own.allocator ? own.allocator : &memory_default;
    trn_budget *budget = MEMORY_NEW(allocator, trn_budget, 1);
    if (!budget) {
        error_out_of_memory(error);
        return NULL;
    }
    *budget = (trn_budget){.allocator = *allocator,
                           .holders = 1,
                           .piece_work = own.piece_work ? own.piece_work : TRN_PIECE_WORK,
                           .total_work = own.total_work ? own.total_work : INT64_MAX,
                           .piece_bytes = own.piece_bytes ? own.piece_bytes : TRN_PIECE_BYTES};
    return budget;
}

trn_budget *budget_hold(trn_budget *budget) {
    budget->holders++;
    return budget;
}

void trn_budget_destroy(trn_budget *budget) {
    if (budget && --budget->holders == 0) {
        trn_allocator allocator = budget->allocator;
        memory_release(&allocator, budget);
    }
}

static bool stop(trn_budget *budget, enum budget_state state) {
    int open = BUDGET_OPEN;
    return atomic_compare_exchange_strong(&budget->state, &open, (int)state);
}

void trn_budget_cancel(trn_budget *budget) {
    stop(budget, BUDGET_CANCELLED);
}

void budget_refuse(trn_budget *budget, const trn_error *reason) {
    if (stop(budget, BUDGET_REFUSING)) {
        budget->refusal = *reason;
        budget->state = BUDGET_REFUSED;
    }
}

bool trn_budget_check(const trn_budget *budget, trn_error *error) {
    return budget_is_open(budget) || budget_explain(budget, error);
}

int64_t trn_budget_spent(const trn_budget *budget) {
    return budget->spent;
}

bool budget_explain(const trn_budget *budget, trn_error *error) {
    int state = budget->state;
    while (state == BUDGET_REFUSING) { // for as long as one copy takes
        state = budget->state;
    }
    if (state == BUDGET_OPEN) {
        return error_out_of_memory(error);
    }
    if (state == BUDGET_CANCELLED) {
        return error_set(error, TRN_CANCELLED, "cancelled");
    }
    if (error) {
        *error = budget->refusal;
    }
    return false;
}
