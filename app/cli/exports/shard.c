#include "cli/exports/shard.h"

#include <stdlib.h>
#include <string.h>

// The size of a tile in a sharded job that gives none.
enum { SHARDED_TILE = 1024 };

// Reads a count that `end` follows.
static bool read_count(const char *text, char end, int32_t *count) {
    size_t digits = text ? strspn(text, "0123456789") : 0;
    *count = digits > 0 && digits < 10 ? (int32_t)strtol(text, NULL, 10) : -1;
    return *count >= 0 && text[digits] == end;
}

static bool read_variable(const char *name, int32_t *count) {
    return read_count(getenv(name), '\0', count);
}

// One of several that share the work, counting from 0.
struct share {
    int32_t index, count;
};

// This process among those that one launcher started. MPI comes first, since mpiexec may run within
// a Slurm job.
static bool find_rank(struct share *rank) {
    static const char *const launchers[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        if (read_variable(launchers[i][0], &rank->index) &&
            read_variable(launchers[i][1], &rank->count)) {
            return true;
        }
    }
    // A batch script is one process, however many tasks its job has room for.
    bool is_batch_script = getenv("SLURM_JOB_ID") && !getenv("SLURM_STEP_ID");
    if (!is_batch_script && read_variable("SLURM_PROCID", &rank->index) &&
        read_variable("SLURM_NTASKS", &rank->count)) {
        return true;
    }
    *rank = (struct share){0, 1};
    return is_batch_script;
}

// This job among those of its Slurm array. Slurm tells a job only the ends and the step of the
// array's indices, so this fails unless they are evenly spaced.
static bool find_array_place(int32_t id, struct share *place) {
    int32_t first, last, step;
    if (!read_variable("SLURM_ARRAY_TASK_COUNT", &place->count)) {
        return false;
    }
    first = read_variable("SLURM_ARRAY_TASK_MIN", &first) ? first : 0;
    step = read_variable("SLURM_ARRAY_TASK_STEP", &step) && step > 0 ? step : 1;
    place->index = (id - first) / step;
    return (id - first) % step == 0 && (!read_variable("SLURM_ARRAY_TASK_MAX", &last) ||
                                        (last - first) / step + 1 == place->count);
}

// Each job of an array may start several processes, and all of them together share the tiles.
static bool find_shard(struct call *call, trn_export_options *export) {
    struct share rank, job = {0, 1};
    int32_t id;
    bool has_rank = find_rank(&rank), is_in_array = read_variable("SLURM_ARRAY_TASK_ID", &id);
    if (!has_rank && !is_in_array) {
        call_misuse(call, "--shard auto found no rank: run it under mpiexec, srun or a Slurm job "
                          "array, or give I/N");
        return false;
    }
    if (is_in_array && !find_array_place(id, &job)) {
        call_misuse(call, "--shard auto cannot number the jobs of this Slurm array: give it "
                          "evenly spaced indices, such as --array=0-7 or 0-14:2, or give I/N");
        return false;
    }
    int64_t index = (int64_t)job.index * rank.count + rank.index;
    int64_t count = (int64_t)job.count * rank.count;
    if (rank.index >= rank.count || index < 0 || index >= count || count > INT32_MAX) {
        call_misuse(call, "--shard auto found rank %d of %d in job %d of %d, which is no shard",
                    rank.index, rank.count, job.index, job.count);
        return false;
    }
    export->shard = (int32_t)index;
    export->shard_count = (int32_t)count;
    return true;
}

bool shard_read(struct call *call, trn_export_options *export) {
    const char *text = call_value(call, "shard")->text;
    if (!text) {
        return true;
    }
    if (strcmp(text, "auto") == 0) {
        if (!find_shard(call, export)) {
            return false;
        }
    } else if (!read_count(text, '/', &export->shard) ||
               !read_count(strchr(text, '/') + 1, '\0', &export->shard_count)) {
        call_misuse(call, "--shard takes I/N, such as 0/4, or auto, not \"%s\"", text);
        return false;
    }
    if (export->shard >= export->shard_count) {
        call_misuse(call, "there is no shard %d of %d: they count from 0 to N - 1", export->shard,
                    export->shard_count);
        return false;
    }
    export->tile_size = export->tile_size ? export->tile_size : SHARDED_TILE;
    return true;
}
