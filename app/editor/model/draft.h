// Edits to a recipe's YAML that change no more of its text than they must.
//
// A draft is an outline that each edit replaces with a new one. An edit that would not leave valid
// YAML, or that runs out of memory, returns false and changes nothing. Parts are named by their
// ids.
#ifndef TERRANE_EDITOR_DRAFT_H
#define TERRANE_EDITOR_DRAFT_H

#include "editor/model/parts.h"

struct draft {
    trn_outline *outline;
};

// Gives a text or an empty part a new value. Its quotes, its folding and all that the two values
// have in common stay as they were written. Ids do not change.
bool draft_set(struct draft *draft, int id, const char *value);

// Adds an item, written as YAML on one line, so that it has this index in a list that has others.
bool draft_insert_item(struct draft *draft, int list, int index, const char *written);

// Adds `key: written` at the end of one of the root's mappings, which is made if need be.
bool draft_add_member(struct draft *draft, const char *section, const char *key,
                      const char *written);

// Removes an item or a member, with its lines if it has them to itself.
bool draft_remove(struct draft *draft, int id);

bool draft_rename(struct draft *draft, int id, const char *key);

#endif
