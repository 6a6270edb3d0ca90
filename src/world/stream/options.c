#include "world/stream/options.h"

#include "base/error.h"
#include "base/memory.h"

enum { LEAST_MEMORY_MIB = 16 };

static const float least_detail = 0.25f, most_detail = 4;

bool stream_options_read(const trn_stream_options *theirs, trn_stream_options *options,
                         trn_error *error) {
    if (!memory_copy_sized(options, sizeof *options, theirs, "trn_stream_options", error)) {
        return false;
    }
    options->range = options->range ? options->range : 256;
    options->horizon = options->horizon ? options->horizon : 16384;
    options->detail = options->detail != 0 ? options->detail : 1;
    options->memory_bytes = options->memory_bytes ? options->memory_bytes : 512 << 20;
    options->work_seconds = options->work_seconds != 0 ? options->work_seconds : 0.004;
    if (options->range < 0 || options->range > TRN_RANGE_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "the range must be from 1 to %d blocks, not %d",
                         TRN_RANGE_LIMIT, options->range);
    }
    if (options->horizon < TRN_NO_HORIZON || options->horizon > TRN_HORIZON_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "the horizon must be from 1 to %d blocks, not %d",
                         TRN_HORIZON_LIMIT, options->horizon);
    }
    if (!(options->detail >= least_detail && options->detail <= most_detail)) {
        return error_set(error, TRN_BEYOND_LIMIT, "the detail must be from 0.25 to 4");
    }
    if (options->memory_bytes < LEAST_MEMORY_MIB << 20) {
        return error_set(error, TRN_BEYOND_LIMIT, "a stream needs at least %d MiB, not %zu bytes",
                         LEAST_MEMORY_MIB, options->memory_bytes);
    }
    return options->work_seconds > 0 ||
           error_set(error, TRN_BAD_ARGUMENT, "`work_seconds` must be above 0");
}
