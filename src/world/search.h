// What the searches for biomes, structures and rivers share.
#ifndef TERRANE_WORLD_SEARCH_H
#define TERRANE_WORLD_SEARCH_H

#include <terrane/find.h>

// Checks a caller's search, and copies it with the defaults filled in.
bool search_read(trn_search *own, const trn_search *asked, trn_error *error);

// False, with TRN_CANCELLED, if the caller wants no more.
bool search_report(const trn_search *search, double done, trn_error *error);

#endif
