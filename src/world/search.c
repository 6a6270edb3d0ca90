#include "world/search.h"

#include "base/error.h"
#include "base/memory.h"

#include <terrane/tools_limits.h>

enum { USUAL_RADIUS = 30000, MARGIN_LIMIT = 4096 };

bool search_read(trn_search *own, const trn_search *asked, trn_error *error) {
    if (!memory_copy_sized(own, sizeof *own, asked, "trn_search", error)) {
        return false;
    }
    if (own->radius < 0 || own->radius > SEARCH_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "a search's radius must be from 0 to %lld",
                         (long long)SEARCH_LIMIT);
    }
    if (own->margin < 0 || own->margin > MARGIN_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "a search's margin must be from 0 to %d",
                         MARGIN_LIMIT);
    }
    if (own->x < -TRN_HORIZONTAL_LIMIT || own->x >= TRN_HORIZONTAL_LIMIT ||
        own->z < -TRN_HORIZONTAL_LIMIT || own->z >= TRN_HORIZONTAL_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "x and z must lie within %lld of the origin",
                         (long long)TRN_HORIZONTAL_LIMIT);
    }
    own->radius = own->radius ? own->radius : USUAL_RADIUS;
    return true;
}

bool search_report(const trn_search *search, double done, trn_error *error) {
    const trn_progress *progress = &search->progress;
    return !progress->report || progress->report(progress->context, done) ||
           error_set(error, TRN_CANCELLED, "cancelled");
}
