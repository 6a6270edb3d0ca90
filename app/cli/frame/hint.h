// Finds what a wrong name was meant to be. Offer it every valid name, then print its text.
#ifndef TERRANE_CLI_HINT_H
#define TERRANE_CLI_HINT_H

struct name_hint {
    const char *wrong;
    char nearest[101]; // so far
    char text[128];    // `; did you mean "NAME"?`, or empty if no name was near
};

struct name_hint name_hint_for(const char *wrong);
void name_hint_offer(struct name_hint *hint, const char *name);

#endif
