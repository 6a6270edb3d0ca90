// Creates, runs and frees the stages of the table in stages.c.
#include "terrain/generator.h"

#include "terrain/stages.h"

#include <assert.h>
#include <string.h>

const struct field_program *generator_program(const struct generator *generator,
                                              const field_id *fields, int count,
                                              struct arena *arena) {
    struct field_plan plan = {.outputs = fields, .output_count = count};
    return field_program_create(generator->recipe->graph, plan, arena);
}

static size_t total_shares(void) {
    size_t total = 0;
    for (int index = 0; index < stage_count; index++) {
        for (int i = 0; i < CACHE_SET_LIMIT; i++) {
            total += (size_t)stages[index].caches[i].share;
        }
    }
    return total;
}

static void find_reaches(const struct generator *generator, int index, int *reaches) {
    for (int i = 0; i < STAGE_LIMIT; i++) {
        reaches[i] = UNREAD;
    }
    for (int i = 0; i < STAGE_INPUT_LIMIT && stages[index].inputs[i].stage; i++) {
        const struct stage_input *input = &stages[index].inputs[i];
        int earlier = 0;
        while (earlier < index && strcmp(stages[earlier].info.name, input->stage) != 0) {
            earlier++;
        }
        assert(earlier < index && "a stage reads only earlier ones");
        reaches[earlier] = input->find_reach ? input->find_reach(generator) : input->reach;
    }
}

bool generator_start(struct generator *generator, struct arena *arena, size_t cache_bytes) {
    generator->stages = ARENA_NEW(arena, struct running_stage, stage_count);
    if (!generator->stages) {
        return false;
    }
    for (int index = 0; index < stage_count; index++) {
        const struct stage *row = &stages[index];
        struct running_stage *stage = &generator->stages[index];
        size_t bytes = cache_bytes > row->least_cache_bytes ? cache_bytes : row->least_cache_bytes;
        stage->caches =
            (struct cache_set){generator->allocator, row->caches, bytes / total_shares(), index};
        if (row->create && !(stage->state = row->create(generator, &stage->caches, arena))) {
            return false;
        }
    }
    for (int index = 0; index < stage_count; index++) {
        find_reaches(generator, index, generator->stages[index].caches.reaches);
    }
    return true;
}

void generator_destroy(struct generator *generator) {
    for (int index = stage_count - 1; generator->stages && index >= 0; index--) {
        struct running_stage *stage = &generator->stages[index];
        cache_set_destroy(&stage->caches);
        if (stage->state && stages[index].destroy) {
            stages[index].destroy(stage->state);
        }
    }
}

bool stage_paint(const struct generator *generator, int index, const struct tile *tile,
                 struct chunk *chunk, struct arena *scratch) {
    if (!stages[index].paint) {
        return true;
    }
    const struct running_stage *stage = &generator->stages[index];
    struct meter *meter = scratch->meter;
    assert(meter && "the scratch comes from the generator's jobs");
    struct stage_scope outer = meter->scope;
    meter->scope = (struct stage_scope){&stage->caches, chunk->position.x * CHUNK_SIZE,
                                        chunk->position.z * CHUNK_SIZE, CHUNK_SIZE};
    bool painted =
        stages[index].paint((struct stage_call){generator, stage->state, scratch}, tile, chunk);
    meter->scope = outer;
    // A stage may have cut its work short when the budget stopped.
    return painted && meter_is_running(meter);
}
