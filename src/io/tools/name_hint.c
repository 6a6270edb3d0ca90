// Lends the program the suggestions that the core makes for mistakes in recipes.
#include <terrane/tools_text.h>

#include "base/text.h"

#include <stdio.h>

struct name_hint name_hint_for(const char *wrong) {
    return (struct name_hint){.wrong = wrong, .distance = suggestion_for(wrong).distance};
}

void name_hint_offer(struct name_hint *hint, const char *name) {
    struct suggestion suggestion = suggestion_for(hint->wrong);
    suggestion_offer(&suggestion, name);
    if (suggestion.distance < hint->distance) {
        hint->distance = suggestion.distance;
        snprintf(hint->text, sizeof hint->text, "%s", suggestion.hint);
    }
}
