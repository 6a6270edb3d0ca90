#include "base/coordinates.h"

#include "base/error.h"

#include <inttypes.h>
#include <terrane/blocks.h>

static bool check_axis(char axis, int64_t start, int64_t length, int64_t limit, trn_error *error) {
    if (length < 1) {
        return error_set(error, TRN_BAD_ARGUMENT,
                         "the size along %c is %" PRId64 ", and must be at least 1", axis, length);
    }
    if (start < -limit || start >= limit || length > limit - start) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "%c = %" PRId64 " with a size of %" PRId64 " leaves the world, where %c "
                         "is limited to %" PRId64 "..%" PRId64,
                         axis, start, length, axis, -limit, limit - 1);
    }
    return true;
}

bool trn_box_check(const trn_box *box, trn_error *error) {
    return check_axis('x', box->x, box->width, TRN_HORIZONTAL_LIMIT, error) &&
           check_axis('y', box->y, box->height, TRN_VERTICAL_LIMIT, error) &&
           check_axis('z', box->z, box->depth, TRN_HORIZONTAL_LIMIT, error);
}
