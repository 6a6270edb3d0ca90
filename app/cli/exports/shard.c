#include "cli/exports/shard.h"

#include <stdlib.h>
#include <string.h>

// Reads a count that `end` follows.
static bool read_count(const char *text, char end, int32_t *count) {
    size_t digits = text ? strspn(text, "0123456789") : 0;
    *count = digits > 0 && digits < 10 ? (int32_t)strtol(text, NULL, 10) : -1;
    return *count >= 0 && text[digits] == end;
}

// MPI comes first, since mpiexec may run within a Slurm job.
static bool find_rank(trn_export_options *export) {
    static const char *const launchers[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        if (read_count(getenv(launchers[i][0]), '\0', &export->shard) &&
            read_count(getenv(launchers[i][1]), '\0', &export->shard_count)) {
            return true;
        }
    }
    if (read_count(getenv("SLURM_ARRAY_TASK_ID"), '\0', &export->shard) &&
        read_count(getenv("SLURM_ARRAY_TASK_COUNT"), '\0', &export->shard_count)) {
        int32_t first;
        export->shard -= read_count(getenv("SLURM_ARRAY_TASK_MIN"), '\0', &first) ? first : 0;
        return true;
    }
    return read_count(getenv("SLURM_PROCID"), '\0', &export->shard) &&
           read_count(getenv("SLURM_NTASKS"), '\0', &export->shard_count);
}

bool shard_read(struct call *call, trn_export_options *export) {
    const char *text = call_value(call, "shard")->text;
    if (!text) {
        return true;
    }
    if (strcmp(text, "auto") == 0) {
        if (!find_rank(export)) {
            call_misuse(call, "--shard auto found no rank: run it under mpiexec, srun or a Slurm "
                              "job array, or give I/N");
            return false;
        }
    } else if (!read_count(text, '/', &export->shard) ||
               !read_count(strchr(text, '/') + 1, '\0', &export->shard_count)) {
        call_misuse(call, "--shard takes I/N, such as 0/4, or auto, not \"%s\"", text);
        return false;
    }
    if (export->shard < 0 || export->shard >= export->shard_count) {
        call_misuse(call, "there is no shard %d of %d: they count from 0 to N - 1", export->shard,
                    export->shard_count);
        return false;
    }
    export->tile_size = export->tile_size ? export->tile_size : SHARDED_TILE;
    return true;
}
