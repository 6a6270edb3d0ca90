#include "terrain/workload/ledger.h"

void ledger_charge(struct ledger *ledger, struct cause cause, double nanoseconds) {
    ledger->total += nanoseconds;
    if (nanoseconds > ledger->greatest) {
        ledger->greatest = nanoseconds;
        ledger->greatest_cause = cause;
    }
}

struct field_weight ledger_add_program(struct ledger *ledger, struct cause cause,
                                       const field_id *fields, int count) {
    struct field_weight weight = {0};
    if (ledger->total <= WORKLOAD_LIMIT &&
        !field_weigh(ledger->recipe->graph, fields, count, &weight, ledger->scratch)) {
        ledger->is_out_of_memory = true;
    }
    ledger->weighing_time += weight.program_bytes / 4;
    // Programs take turns in one scratch.
    double more_scratch = fmax(weight.batch_bytes - ledger->batch_bytes, 0);
    ledger->batch_bytes += more_scratch;
    cause.activity = "holding expressions in memory";
    ledger_charge(ledger, cause, TIME_OF_BYTE * (weight.program_bytes + more_scratch));
    return weight;
}

// How many regions' climates a sample must work out. See land/regions.c, which remembers a few.
static double regions_of_sample(const struct recipe *recipe, double step) {
    const struct climate *climate = &recipe->climate;
    struct field_facts x = field_facts(recipe->graph, climate->region_shift_x);
    struct field_facts z = field_facts(recipe->graph, climate->region_shift_z);
    double shift = (double)fmaxf(x.high - x.low, z.high - z.low) / climate->region_size;
    return shift > 12 ? 16 : fmin(16, (4 + shift) * step / climate->region_size);
}

void ledger_charge_land(struct ledger *ledger, struct cause cause, struct land_use use) {
    enum { TIME_OF_BIOME = 2, TIME_OF_REGIONS = 200 };
    const struct recipe *recipe = ledger->recipe;
    struct field_weight own = ledger_add_program(ledger, cause, use.fields, use.field_count);
    double sample = ledger->land.sample_time + own.sample_time + own.array_count;
    double arrays = ledger->land.array_count + own.array_count;
    if (recipe->climate.region_size > 0) {
        double region = TIME_OF_REGIONS + ledger->land.point_time + 10.0 * recipe->biome_count;
        sample += TIME_OF_REGIONS + regions_of_sample(recipe, use.step) * region;
    }
    sample += TIME_OF_BIOME * recipe->biome_count;
    double bytes = ledger->land.program_bytes + arrays * use.batch * sizeof(float);
    ledger_charge(ledger, cause, use.total * sample + TIME_OF_BYTE * bytes);
}
