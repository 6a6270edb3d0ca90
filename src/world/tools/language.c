// The function table and the tokens of expressions, as an editor wants them.
#include "field/functions.h"
#include "field/tokens.h"
#include "recipe/recipe.h"

#include <string.h>
#include <terrane/tools_recipe.h>

_Static_assert((int)ARGUMENT_LIMIT == (int)PARAMETER_LIMIT, "one limit");

// As deep as the parser goes.
enum { NESTING_LIMIT = 200 };

static const struct function *function_at(int index) {
    for (int i = 0; field_functions[i].name; i++) {
        if (i == index) {
            return &field_functions[i];
        }
    }
    return index == FUNCTION_CURVE   ? &field_curve_function
           : index == FUNCTION_IMAGE ? &field_image_function
                                     : NULL;
}

bool function_describe(int function, struct function_info *info) {
    static const enum argument_kind kinds[] = {[PARAMETER_FIELD] = ARGUMENT_FIELD,
                                               [PARAMETER_NUMBER] = ARGUMENT_NUMBER,
                                               [PARAMETER_WORD] = ARGUMENT_WORD,
                                               [PARAMETER_SALT] = ARGUMENT_SALT};
    const struct function *row = function_at(function);
    if (!row) {
        return false;
    }
    *info = (struct function_info){row->name, row->group, row->help, row->takes_any_number};
    for (const struct parameter *const *at = row->parameters; *at; at++) {
        const struct parameter *parameter = *at;
        info->arguments[info->argument_count++] = (struct argument_info){
            parameter->name,  parameter->help, kinds[parameter->kind], parameter->is_optional,
            parameter->usual, parameter->low,  parameter->high,        parameter->words};
    }
    return true;
}

const char *expression_built_in(int index) {
    static const char *const others[] = {"x", "y", "z", "pi", NULL};
    return index < INPUT_COUNT ? recipe_input_name((enum input)index) : others[index - INPUT_COUNT];
}

struct scan {
    const struct part *curves, *images;
    const char *text;
    struct token token; // the next to be used
    size_t used_end;    // of the last that was
    struct term *terms;
    int count, capacity;
};

static struct span span_of(struct token token) {
    return (struct span){token.offset, token.offset + token.length};
}

static struct token peek(const struct scan *scan) {
    return token_at(scan->text, span_of(scan->token).end);
}

static void advance(struct scan *scan) {
    scan->used_end = span_of(scan->token).end;
    scan->token = peek(scan);
}

static bool is_done(const struct scan *scan) {
    return scan->token.kind == TOKEN_END || scan->count == scan->capacity;
}

static int add(struct scan *scan, enum term_kind kind, int parent) {
    scan->terms[scan->count] = (struct term){kind, span_of(scan->token), .parent = parent,
                                             .function = FUNCTION_UNKNOWN, .argument = -1};
    return scan->count++;
}

static bool names_member(const struct scan *scan, const struct part *section) {
    for (int i = 0; section && section->kind == PART_MAPPING && i < section->count; i++) {
        if (token_is(scan->text, scan->token, section->children[i].key)) {
            return true;
        }
    }
    return false;
}

static int find_function(const struct scan *scan) {
    if (names_member(scan, scan->curves)) {
        return FUNCTION_CURVE;
    }
    if (names_member(scan, scan->images)) {
        return FUNCTION_IMAGE;
    }
    for (int i = 0; field_functions[i].name; i++) {
        if (token_is(scan->text, scan->token, field_functions[i].name)) {
            return i;
        }
    }
    return FUNCTION_UNKNOWN;
}

static void scan_operands(struct scan *scan, int parent, int depth);

static void scan_argument(struct scan *scan, int call, int position, int depth) {
    const struct function *function = function_at(scan->terms[call].function);
    int index = add(scan, TERM_ARGUMENT, call);
    struct term *term = &scan->terms[index];
    bool is_named = scan->token.kind == TOKEN_NAME && peek(scan).kind == TOKEN_ASSIGN;
    term->function = scan->terms[call].function;
    for (int i = 0; function && function->parameters[i]; i++) {
        if (is_named ? token_is(scan->text, scan->token, function->parameters[i]->name)
                     : i == position || function->takes_any_number) {
            term->argument = i;
        }
    }
    if (is_named) {
        term->name = span_of(scan->token);
        advance(scan);
        advance(scan);
    }
    term->span.start = scan->token.offset;
    enum parameter_kind kind = function && term->argument >= 0
                                   ? function->parameters[term->argument]->kind
                                   : PARAMETER_FIELD;
    enum token_kind next = peek(scan).kind;
    if ((kind == PARAMETER_WORD || kind == PARAMETER_SALT) && scan->token.kind == TOKEN_NAME &&
        (next == TOKEN_COMMA || next == TOKEN_CLOSE)) {
        advance(scan); // a word, whatever else it may name
    }
    scan_operands(scan, index, depth);
    term->span.end = scan->used_end > term->span.start ? scan->used_end : term->span.start;
}

static void scan_call(struct scan *scan, int parent, int depth) {
    int call = add(scan, TERM_CALL, parent);
    scan->terms[call].name = span_of(scan->token);
    scan->terms[call].function = find_function(scan);
    advance(scan);
    advance(scan);
    for (int position = 0; !is_done(scan) && scan->token.kind != TOKEN_CLOSE; position++) {
        scan_argument(scan, call, position, depth + 1);
        if (scan->token.kind == TOKEN_COMMA) {
            advance(scan);
        }
    }
    advance(scan);
    scan->terms[call].span.end = scan->used_end;
}

// A minus that follows no operand belongs to its number.
static void scan_number(struct scan *scan, int parent) {
    struct term *term = &scan->terms[add(scan, TERM_NUMBER, parent)];
    bool is_negative = scan->token.kind == TOKEN_MINUS;
    if (is_negative) {
        advance(scan);
    }
    term->number = is_negative ? -scan->token.number : scan->token.number;
    advance(scan);
    term->span.end = scan->used_end;
}

// Within an argument it stops at the comma or the bracket that ends it.
static void scan_operands(struct scan *scan, int parent, int depth) {
    bool follows_operand = false;
    for (int open = 0; !is_done(scan);) {
        enum token_kind kind = scan->token.kind, next = peek(scan).kind;
        if (parent >= 0 && open == 0 && (kind == TOKEN_COMMA || kind == TOKEN_CLOSE)) {
            return;
        }
        bool is_number = kind == TOKEN_NUMBER ||
                         (kind == TOKEN_MINUS && next == TOKEN_NUMBER && !follows_operand);
        if (is_number) {
            scan_number(scan, parent);
        } else if (kind == TOKEN_NAME && next == TOKEN_OPEN && depth < NESTING_LIMIT) {
            scan_call(scan, parent, depth);
        } else {
            if (kind == TOKEN_NAME) {
                add(scan, TERM_NAME, parent);
            }
            open += (kind == TOKEN_OPEN) - (kind == TOKEN_CLOSE);
            advance(scan);
        }
        follows_operand = is_number || kind == TOKEN_NAME || kind == TOKEN_CLOSE;
    }
}

int expression_terms(const struct outline *outline, const char *expression, struct term *terms,
                     int capacity) {
    struct scan scan = {outline_section(outline, "curves"),
                        outline_section(outline, "images"),
                        expression,
                        token_at(expression, 0),
                        .terms = terms,
                        .capacity = capacity};
    scan_operands(&scan, -1, 0);
    return scan.count;
}
