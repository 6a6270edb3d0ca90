#include "cli/frame/hint.h"

#include <stdio.h>
#include <terrane/base.h>

struct name_hint name_hint_for(const char *wrong) {
    return (struct name_hint){.wrong = wrong};
}

void name_hint_offer(struct name_hint *hint, const char *name) {
    const char *rivals[] = {hint->nearest, name};
    bool is_first = !hint->nearest[0];
    if (trn_nearest_name(hint->wrong, rivals + is_first, 2 - is_first) == name) {
        snprintf(hint->nearest, sizeof hint->nearest, "%s", name);
        snprintf(hint->text, sizeof hint->text, "; did you mean \"%s\"?", hint->nearest);
    }
}
