// A recipe's text as an editor needs it: where each value stands, which key describes it, and what
// its expressions are made of. Apart from an outline's own limit, any thread may make these calls.
#ifndef TERRANE_OUTLINE_H
#define TERRANE_OUTLINE_H

#include "recipe.h"

// The most bytes that a recipe's file may have.
#define TRN_RECIPE_BYTE_LIMIT (4 << 20)

// Bytes of a text, from `start` up to but not including `end`.
typedef struct trn_text_span {
    size_t start, end;
} trn_text_span;

// ---- The YAML of a text, which need not be a valid recipe.

typedef enum trn_part_kind {
    TRN_PART_EMPTY,
    TRN_PART_TEXT,
    TRN_PART_LIST,
    TRN_PART_MAPPING
} trn_part_kind;

typedef struct trn_part trn_part;
struct trn_part {
    trn_part_kind kind;
    int32_t id;       // parts are counted in order from 0, so a change of value keeps every id
    const char *key;  // NULL outside a mapping
    const char *text; // as the recipe reads it; empty unless it is text
    const trn_key *description; // NULL where a recipe has no use for the part
    bool is_expression;
    trn_text_span key_span;
    trn_text_span span;            // as written, with any quotes or `>`, but without an anchor
    int32_t first_line, last_line; // from 1, key included
    const trn_part *parent, *children;
    int32_t count; // of children
};

// The library's own. Use each from one thread at a time.
typedef struct trn_outline {
    const char *text;             // its own copy
    const trn_part *const *parts; // by id; the root is first
    int32_t part_count;
} trn_outline;

// The text is UTF-8, and the seed is for trn_outline_number. Fails with the error that the recipe
// would get if the text is not YAML. Free the outline with trn_outline_destroy, which accepts NULL.
TRN_API trn_outline *trn_outline_create(const char *text, uint64_t seed, trn_error *error);
TRN_API void trn_outline_destroy(trn_outline *outline);

// The value of a number or of a constant expression. NAN for anything else, and for a NULL part.
TRN_API double trn_outline_number(trn_outline *outline, const trn_part *part);

// ---- Functions and built-in names.

typedef enum trn_argument_kind {
    TRN_ARGUMENT_FIELD,  // any expression
    TRN_ARGUMENT_NUMBER, // an expression that is the same everywhere
    TRN_ARGUMENT_WORD,   // one of `words`
    TRN_ARGUMENT_SALT,   // any word or number
} trn_argument_kind;

// The library's own, and never freed.
typedef struct trn_argument {
    const char *name;
    const char *help; // NULL where the function's own says enough
    trn_argument_kind kind;
    bool is_optional;
    double usual; // the default; NAN where leaving it out has a meaning of its own
    // Both 0 for any value. A number beyond them is a mistake, and a field is clamped to them.
    double low, high;
    const char *const *words; // NULL ends them, and the first is the default
} trn_argument;

// No function has more arguments than this.
#define TRN_ARGUMENT_LIMIT 32

typedef struct trn_function {
    const char *name, *group, *help;
    bool takes_any_number; // of its one argument
    int32_t argument_count;
    const trn_argument *const *arguments;
} trn_function;

// In place of a function's number.
enum { TRN_FUNCTION_CURVE = -1, TRN_FUNCTION_IMAGE = -2, TRN_FUNCTION_UNKNOWN = -3 };

// Describes the functions in turn from 0, or how any curve or image is called. Otherwise false.
TRN_API bool trn_function_describe(int32_t function, trn_function *info);

// The names that every recipe has, such as `elevation` and `x`, in turn from 0, then NULL.
TRN_API const char *trn_built_in_name_at(size_t index);

// ---- Expressions.

typedef enum trn_term_kind {
    TRN_TERM_NUMBER,
    TRN_TERM_NAME,
    TRN_TERM_CALL,
    TRN_TERM_ARGUMENT
} trn_term_kind;

// A piece of an expression that any name or call could replace.
typedef struct trn_term {
    trn_term_kind kind;
    trn_text_span span; // in the expression; of an argument, only its value
    trn_text_span name; // of a call's function, or an argument's own if it is given by name
    int32_t parent;     // the argument that it is in, or an argument's call; -1 for none
    int32_t function;   // of a call or an argument
    int32_t argument;   // an argument's place in its function; -1 if it has none
    double number;
} trn_term;

// Lists terms in the order in which they begin, and returns how many it wrote. It makes what it can
// of an expression with mistakes. The outline, which may be NULL, says which names are curves and
// images.
TRN_API int32_t trn_expression_terms(const trn_outline *outline, const char *expression,
                                     trn_term *terms, int32_t capacity);

#endif
