// Reading and checking the value of one option.
#include "cli/frame/call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

// Takes 1e12 as well as 1000000000000. Whole numbers beyond 64 bits are left for the limits to
// refuse.
static bool read_number(const char *text, size_t length, bool whole, struct value *value,
                        int part) {
    char copy[64];
    if (length >= sizeof copy || strspn(text, " +-.0123456789eE") < length) {
        return false;
    }
    memcpy(copy, text, length);
    copy[length] = '\0';
    char *end;
    double number = value->numbers[part] = strtod(copy, &end);
    if (end == copy || end[strspn(end, " ")] || !isfinite(number)) {
        return false;
    }
    value->integers[part] = strtoll(copy, &end, 10);
    if (end[strspn(end, " ")]) {
        value->integers[part] = (int64_t)fmax(-0x1p62, fmin(floor(number), 0x1p62));
    }
    return !whole || number == floor(number);
}

static bool read_numbers(struct call *call, const struct command_option *option,
                         struct value *value) {
    const char *separator = separator_of(option->shape);
    int count = value->count = count_wanted(option->shape, value->text);
    bool whole = option->type == VALUE_INTEGERS || option->type == VALUE_BOX;
    const char *text = value->text;
    for (int i = 0; i < count; i++) {
        const char *end = i + 1 < count ? strcasestr(text, separator) : text + strlen(text);
        if (!end || !read_number(text, (size_t)(end - text), whole, value, i)) {
            call_misuse(call, "--%s takes %s, %s%snumber%s, not \"%s\"", option->name,
                        option->shape, count > 1 ? "in " : "a ", whole ? "whole " : "",
                        count > 1 ? "s" : "", value->text);
            return false;
        }
        bool limited = option->least != 0 || option->most != 0;
        if (limited && (value->numbers[i] < option->least || value->numbers[i] > option->most)) {
            call_misuse(call, "--%s %s: %.*s is beyond the limits, %.15g to %.15g", option->name,
                        value->text, (int)(end - text), text, option->least, option->most);
            return false;
        }
        text = *end ? end + strlen(separator) : end;
    }
    return true;
}

static bool read_range(struct call *call, const struct command_option *option,
                       struct value *value) {
    if (!read_numbers(call, option, value)) {
        return false;
    }
    if (value->numbers[0] >= value->numbers[1]) {
        call_misuse(call, "--%s %s: LOW must be less than HIGH", option->name, value->text);
        return false;
    }
    return true;
}

static bool read_box(struct call *call, const struct command_option *option, struct value *value) {
    if (!read_numbers(call, option, value)) {
        return false;
    }
    const int64_t *parts = value->integers;
    value->box = (trn_box){parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]};
    trn_error error;
    if (!trn_box_check(&value->box, &error)) {
        call_misuse(call, "--%s %s: %s", option->name, value->text, error.message);
        return false;
    }
    return true;
}

void option_list_words(const struct command_option *option, char words[CHOICE_WORDS_BYTES]) {
    snprintf(words, CHOICE_WORDS_BYTES, "%s", option->choice_at ? "" : option->shape);
    struct choice choice;
    for (int i = 0; option->choice_at && option->choice_at(i, &choice); i++) {
        size_t used = strlen(words);
        snprintf(words + used, CHOICE_WORDS_BYTES - used, "%s%s", i ? "|" : "", choice.word);
    }
}

static bool read_choice(struct call *call, const struct command_option *option,
                        struct value *value) {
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
    call_misuse(call, "--%s takes %s, not \"%s\"%s", option->name, words, value->text, hint.text);
    return false;
}

bool value_read(struct call *call, const struct command_option *option, const char *text,
                struct value *value) {
    value->text = text;
    switch (option->type) {
    case VALUE_CHOICE:
        return read_choice(call, option, value);
    case VALUE_INTEGERS:
    case VALUE_NUMBERS:
        return read_numbers(call, option, value);
    case VALUE_RANGE:
        return read_range(call, option, value);
    case VALUE_BOX:
        return read_box(call, option, value);
    default:
        return true;
    }
}

bool number_from_text(const char *text, size_t length, double *number) {
    struct value value = {0};
    bool is_number = read_number(text, length, false, &value, 0);
    *number = value.numbers[0];
    return is_number;
}

bool setting_read(struct call *call, char *text) {
    char *equals = strchr(text, '=');
    double number;
    if (!equals || equals == text || !number_from_text(equals + 1, strlen(equals + 1), &number)) {
        call_misuse(call, "--set takes PARAM=VALUE, where the value is a number, not \"%s\"", text);
        return false;
    }
    *equals = '\0';
    size_t index = 0;
    while (index < call->setting_count && strcmp(call->settings[index].name, text) != 0) {
        index++;
    }
    call->settings[index] = (trn_setting){text, number};
    call->setting_count += index == call->setting_count;
    return true;
}
