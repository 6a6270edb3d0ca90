#include "cli/frame/option.h"

#include "cli/frame/names.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/blocks.h>
#include <utf8proc.h>

static const char DIGITS[] = "0123456789";

__attribute__((format(printf, 2, 3))) static bool refuse(trn_error *error, const char *format,
                                                         ...) {
    *error = (trn_error){TRN_BAD_ARGUMENT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_blank(int32_t character) {
    return (character >= '\t' && character <= '\r') || character == 0xfeff || character == 0x200b ||
           utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

char *text_trim(char *text) {
    char *start = NULL, *end = text;
    while (*text) {
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((uint8_t *)text, -1, &character);
        char *next = text + (length > 0 ? length : 1);
        if (!is_blank(character)) {
            start = start ? start : text;
            end = next;
        }
        text = next;
    }
    *end = '\0';
    return start ? start : end;
}

// Full-width forms and the sign of multiplication, as in 640 x 480, become ASCII.
static int32_t to_ascii(int32_t character, void *context) {
    (void)context;
    bool is_wide = character > 0xff00 && character < 0xff5f;
    return is_wide ? character - 0xfee0 : character == 0xd7 ? 'x' : character;
}

// A copy to free, with plain digits, minus signs and spaces. NULL if the text is not UTF-8.
static char *plain_spelling(const char *text, size_t length) {
    uint8_t *plain = NULL;
    utf8proc_map_custom((const uint8_t *)text, (utf8proc_ssize_t)length, &plain,
                        UTF8PROC_LUMP | UTF8PROC_IGNORE | UTF8PROC_STRIPCC, to_ascii, NULL);
    return (char *)plain;
}

static const char *separator_of(const char *shape) {
    return strstr(shape, "..") ? ".." : strchr(shape, 'x') ? "x" : ",";
}

// Of a shape up to any "|", or of a value.
static int count_parts(const char *text, const char *separator) {
    const char *end = text + strcspn(text, "|");
    int count = 1;
    for (const char *at = text; (at = strstr(at, separator)) && at < end; at++) {
        count++;
    }
    return count;
}

static int count_wanted(const char *shape, const char *text) {
    const char *separator = separator_of(shape), *other = strchr(shape, '|');
    bool fits_other = other && count_parts(other + 1, separator) == count_parts(text, separator);
    return count_parts(fits_other ? other + 1 : shape, separator);
}

// Takes 1e12 as well as 1000000000000.
static bool read_number(const char *text, size_t length, long double *number) {
    char copy[64], *end;
    if (length >= sizeof copy || strspn(text, " +-.0123456789eE") < length) {
        return false;
    }
    snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    *number = strtold(copy, &end);
    return end != copy && !end[strspn(end, " ")] && isfinite((double)*number);
}

// On Apple's processors a long double is only a double, which would round a large seed.
static int64_t exact_integer(const char *text, const char *end, long double number) {
    char *rest;
    int64_t digits = strtoll(text, &rest, 10);
    if (rest + strspn(rest, " ") >= end) {
        return digits;
    }
    return number < (long double)INT64_MAX ? (int64_t)number : INT64_MAX;
}

// Whether a number reads as if it had a mark between thousands. 1,000 would otherwise pass for the
// two numbers 1 and 0, and 30.000 for the whole number 30.
static bool looks_grouped(const char *text, bool is_whole) {
    text += strspn(text, " +-");
    size_t count = strspn(text, DIGITS);
    const char *mark = text + count;
    return count >= 1 && count <= 3 && *text != '0' &&
           (*mark == ',' || (*mark == '.' && is_whole)) && mark[1] == '0' &&
           strspn(mark + 1, DIGITS) == 3;
}

static bool read_parts(const struct command_option *option, const char *text, struct value *value,
                       trn_error *error) {
    const char *separator = separator_of(option->shape);
    int count = value->count = count_wanted(option->shape, text);
    bool is_whole = option->type == VALUE_INTEGERS || option->type == VALUE_BOX;
    bool is_limited = option->least != 0 || option->most != 0;
    long double least = is_limited ? option->least : INT64_MIN;
    long double most = is_limited ? option->most : (long double)INT64_MAX;
    for (int i = 0; i < count; i++) {
        const char *end = i + 1 < count ? strcasestr(text, separator) : text + strlen(text);
        long double number;
        if (looks_grouped(text, is_whole)) {
            return refuse(error,
                          "--%s %s is unclear: write numbers with no mark between thousands, "
                          "and with no zeros in front or after a point",
                          option->name, value->text);
        }
        if (!end || !read_number(text, (size_t)(end - text), &number) ||
            (is_whole && number != floorl(number))) {
            return refuse(error, "--%s takes %s, %s%snumber%s, not \"%s\"", option->name,
                          option->shape, count > 1 ? "in " : "a ", is_whole ? "whole " : "",
                          count > 1 ? "s" : "", value->text);
        }
        value->numbers[i] = (double)number;
        number = is_whole ? number : value->numbers[i]; // rounded as the limits are
        if (number < least || number > most) {
            return refuse(error, "--%s %s: %.*s is beyond the limits, %.15Lg to %.15Lg",
                          option->name, value->text, (int)(end - text), text, least, most);
        }
        value->integers[i] = is_whole ? exact_integer(text, end, number) : 0;
        text = *end ? end + strlen(separator) : end;
    }
    return true;
}

static bool read_numbers(const struct command_option *option, struct value *value,
                         trn_error *error) {
    char *plain = plain_spelling(value->text, strlen(value->text));
    bool is_valid = read_parts(option, plain ? plain : "", value, error);
    free(plain);
    return is_valid;
}

static bool read_box(const struct command_option *option, struct value *value, trn_error *error) {
    if (!read_numbers(option, value, error)) {
        return false;
    }
    const int64_t *parts = value->integers;
    value->box = (trn_box){parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]};
    trn_error cause;
    return trn_box_check(&value->box, &cause) ||
           refuse(error, "--%s %s: %s", option->name, value->text, cause.message);
}

void option_list_words(const struct command_option *option, char words[CHOICE_WORDS_BYTES]) {
    snprintf(words, CHOICE_WORDS_BYTES, "%s", option->choice_at ? "" : option->shape);
    struct option_word choice;
    for (int i = 0; option->choice_at && option->choice_at(i, &choice); i++) {
        size_t used = strlen(words);
        snprintf(words + used, CHOICE_WORDS_BYTES - used, "%s%s", i ? "|" : "", choice.word);
    }
}

static bool read_choice(const struct command_option *option, struct value *value,
                        trn_error *error) {
    struct name_hint hint = name_hint_for(value->text);
    char words[CHOICE_WORDS_BYTES];
    option_list_words(option, words);
    value->choice = 0;
    for (const char *at = words; *at; value->choice++) {
        char word[32];
        size_t length = strcspn(at, "|");
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        if (strcasecmp(word, value->text) == 0) {
            return true;
        }
        name_hint_offer(&hint, word);
        at += length + (at[length] == '|');
    }
    return refuse(error, "--%s takes %s, not \"%s\"%s", option->name, words, value->text,
                  hint.text);
}

bool option_read(const struct command_option *option, const char *text, struct value *value,
                 trn_error *error) {
    value->text = text;
    switch (option->type) {
    case VALUE_SEED:
        return trn_seed_read(text, &value->seed, error);
    case VALUE_CHOICE:
        return read_choice(option, value, error);
    case VALUE_INTEGERS:
    case VALUE_NUMBERS:
        return read_numbers(option, value, error);
    case VALUE_RANGE:
        return read_numbers(option, value, error) &&
               (value->numbers[0] < value->numbers[1] ||
                refuse(error, "--%s %s: LOW must be less than HIGH", option->name, text));
    case VALUE_BOX:
        return read_box(option, value, error);
    default:
        return true;
    }
}

bool number_from_text(const char *text, size_t length, double *number) {
    char *plain = plain_spelling(text, length);
    long double exact = 0;
    bool is_number = plain && read_number(plain, strlen(plain), &exact);
    free(plain);
    *number = is_number ? (double)exact : 0;
    return is_number;
}
