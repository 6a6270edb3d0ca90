// Help with what users type. For the terrane program: not installed.
#ifndef TERRANE_TOOLS_TEXT_H
#define TERRANE_TOOLS_TEXT_H

// Finds what a wrong name was meant to be. Offer it every valid name, then print its text.
struct name_hint {
    const char *wrong;
    int distance;
    char text[128]; // `; did you mean "NAME"?`, or empty if nothing was offered
};

struct name_hint name_hint_for(const char *wrong);
void name_hint_offer(struct name_hint *hint, const char *name);

#endif
