#include "base/meter.h"

#include <inttypes.h>

void meter_begin(struct meter *meter, const struct metering *metering, struct meter *whole) {
    *meter = (struct meter){.metering = *metering, .whole = whole ? whole->whole : meter};
}

void meter_end(struct meter *meter) {
    meter->metering.budget->spent += meter->unsettled;
    meter->whole->piece_work += meter->unsettled;
    meter->whole->all_work += meter->unsettled;
    meter->unsettled = 0;
}

// Boyer and Moore's majority vote, weighted by work. It finds a part that has taken more than half
// of the work, if there is one, and otherwise one that has been at work lately.
static void vote(struct meter *meter, struct blame blame, int64_t work) {
    struct place suspect = meter->suspect.place;
    bool agrees = blame.place.line == suspect.line && blame.place.column == suspect.column;
    meter->suspect_lead += agrees ? work : -work;
    if (meter->suspect_lead < 0) {
        meter->suspect = blame;
        meter->suspect_lead = -meter->suspect_lead;
    }
}

static struct blame likeliest(const struct meter *meter) {
    return meter->suspect_lead > 0 ? meter->suspect : meter->metering.general;
}

static bool refuse(struct meter *meter, struct blame blame, const char *limit, int64_t amount,
                   const char *unit) {
    trn_error reason;
    error_write_at(&reason, blame.place, "%s passes the limit on %s, which is %" PRId64 " %s",
                   blame.activity, limit, amount, unit);
    reason.status = TRN_BEYOND_LIMIT;
    budget_refuse(meter->metering.budget, &reason);
    return false;
}

bool meter_settle(struct meter *meter, struct blame blame) {
    if (!meter) {
        return true;
    }
    if (blame.activity) {
        vote(meter, blame, meter->unsettled);
    }
    meter_end(meter);
    const trn_budget *budget = meter->metering.budget;
    if (meter->whole->piece_work / meter->metering.allowance > budget->piece_work) {
        return refuse(meter, likeliest(meter), "work", budget->piece_work,
                      "units for one piece of the world, such as a chunk");
    }
    if (budget->spent > budget->total_work) {
        return refuse(meter, likeliest(meter), "work", budget->total_work, "units in all");
    }
    return budget_is_open(budget);
}

bool meter_allows_bytes(struct meter *meter, size_t bytes, struct blame blame) {
    if (!meter) {
        return true;
    }
    size_t limit = meter->metering.budget->piece_bytes;
    if (bytes > limit || meter->bytes > limit - bytes) {
        return refuse(meter, blame.activity ? blame : likeliest(meter), "memory", (int64_t)limit,
                      "bytes for one piece of the world, such as a chunk");
    }
    return meter_is_running(meter);
}

bool meter_next_piece(struct meter *meter) {
    if (!meter) {
        return true;
    }
    if (meter->unsettled >= METER_SLICE) {
        meter_settle(meter,
                     (struct blame){0}); // it was only counted, and belongs to the last piece
    }
    atomic_store_explicit(&meter->piece_work, 0, memory_order_relaxed);
    meter->suspect_lead = 0;
    meter->is_open_ended = false;
    // A call that is too small ever to settle must still be held to the total.
    const trn_budget *budget = meter->metering.budget;
    bool is_overdrawn = budget->total_work < INT64_MAX && budget->spent > budget->total_work;
    return is_overdrawn ? meter_settle(meter, (struct blame){0}) : budget_is_open(budget);
}

bool meter_next_samples(struct meter *meter) {
    bool is_running = meter_next_piece(meter);
    if (meter) {
        meter->is_open_ended = true;
    }
    return is_running;
}

int64_t meter_work(const struct meter *meter) {
    return meter ? meter->all_work + meter->unsettled : 0;
}
