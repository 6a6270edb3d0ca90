// Text that looks the same is the same: one system saves ö as one character, and another as two.
#ifndef TERRANE_RECIPE_UNICODE_H
#define TERRANE_RECIPE_UNICODE_H

#include "base/memory.h"

// What is wrong with a piece of UTF-8, to follow the words "text cannot hold", or NULL. Text that
// passes holds no control character but tabs and line feeds, so it is safe to show on a terminal.
const char *unicode_fault(const char *text, size_t length);

enum unicode_form { UNICODE_COMPOSED, UNICODE_DECOMPOSED }; // NFC and NFD

// A copy in that form. Text with a fault is copied as it is. NULL when out of memory.
char *unicode_copy(struct arena *arena, const char *text, enum unicode_form form);

#endif
