// What an editor needs to know about a recipe: where its values stand in the text, what its
// expressions are made of. For the terrane program: not installed.
#ifndef TERRANE_TOOLS_RECIPE_H
#define TERRANE_TOOLS_RECIPE_H

#include "world.h"

enum { RECIPE_BYTE_LIMIT = 4 << 20 };

// Bytes of a text, from `start` up to but not including `end`.
struct span {
    size_t start, end;
};

// ---- The YAML of a text, which need not be a valid recipe.

enum part_kind { PART_EMPTY, PART_TEXT, PART_LIST, PART_MAPPING };

struct part {
    enum part_kind kind;
    int id;           // parts are counted in order from 0, so a change of value keeps every id
    const char *key;  // NULL outside a mapping
    const char *text; // as the recipe reads it; empty unless it is text
    struct span key_span;
    struct span span;          // as written, with any quotes or `>`, but without an anchor
    int first_line, last_line; // from 1, key included
    const struct part *parent, *children;
    int count;
};

// Use an outline from one thread at a time. It keeps its own copy of the text.
struct outline;

// The seed is for outline_number. NULL, with the error that the recipe would get, if the text is
// not YAML.
struct outline *outline_create(const char *text, uint64_t seed, trn_error *error);
// Accepts NULL.
void outline_destroy(struct outline *outline);

const char *outline_text(const struct outline *outline);
// The root has the id 0. NULL for an id that there is not.
const struct part *outline_part(const struct outline *outline, int id);
// A member of the root, or NULL.
const struct part *outline_section(const struct outline *outline, const char *key);
// NULL if there is no such member, or no mapping.
const struct part *part_member(const struct part *mapping, const char *key);

// Whether a part, which may be NULL, is a plain number.
bool part_is_number(const struct part *part);
// The value of a number or of a constant expression. NAN for anything else, and for NULL.
double outline_number(struct outline *outline, const struct part *part);

// ---- The function table.

enum argument_kind {
    ARGUMENT_FIELD,  // any expression
    ARGUMENT_NUMBER, // an expression that is the same everywhere
    ARGUMENT_WORD,   // one of `words`
    ARGUMENT_SALT,   // any word or number
};

struct argument_info {
    const char *name;
    const char *help; // may be NULL
    enum argument_kind kind;
    bool is_optional;
    double usual;             // the default, or NAN
    double low, high;         // both 0 for any value
    const char *const *words; // NULL ends them
};

enum { ARGUMENT_LIMIT = 14, FUNCTION_CURVE = -1, FUNCTION_IMAGE = -2, FUNCTION_UNKNOWN = -3 };

struct function_info {
    const char *name, *group, *help;
    bool takes_any_number; // of its one argument
    int argument_count;
    struct argument_info arguments[ARGUMENT_LIMIT];
};

// Describes the functions in turn from 0, or how any curve or image is called. Otherwise false.
bool function_describe(int function, struct function_info *info);

// ---- Expressions.

// The names that every recipe has, such as `elevation` and `x`, in turn from 0, then NULL.
const char *expression_built_in(int index);

enum term_kind { TERM_NUMBER, TERM_NAME, TERM_CALL, TERM_ARGUMENT };

// A piece of an expression that any name or call could replace.
struct term {
    enum term_kind kind;
    struct span span; // in the expression; of an argument, only its value
    struct span name; // of a call's function, or an argument's own if it is given by name
    int parent;       // the argument that it is in, or an argument's call; -1 for none
    int function;     // of a call or an argument
    int argument;     // an argument's place in its function_info; -1 if it has none
    double number;
};

// Lists terms in the order in which they begin, and returns how many it wrote. It makes what it can
// of an expression with mistakes. The outline says which names are curves and images.
int expression_terms(const struct outline *outline, const char *expression, struct term *terms,
                     int capacity);

#endif
