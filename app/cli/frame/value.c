// Reading and checking the value of one option.
#include "cli/frame/call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/tools_text.h>

static const char *separator_of(const char *shape) {
    return strstr(shape, "..") ? ".." : strchr(shape, 'x') ? "x" : ",";
}

static int count_parts(const char *shape) {
    int count = 1;
    for (const char *at = shape; (at = strstr(at, separator_of(shape))); at++) {
        count++;
    }
    return count;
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
    int count = count_parts(option->shape);
    bool whole = option->type != VALUE_NUMBERS;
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

static bool read_choice(struct call *call, const struct command_option *option,
                        struct value *value) {
    struct name_hint hint = name_hint_for(value->text);
    value->choice = 0;
    for (const char *at = option->shape; *at; value->choice++) {
        char word[32];
        size_t length = strcspn(at, "|");
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        if (strcasecmp(word, value->text) == 0) {
            return true;
        }
        name_hint_offer(&hint, word);
        at += length + (at[length] == '|');
    }
    call_misuse(call, "--%s takes %s, not \"%s\"%s", option->name, option->shape, value->text,
                hint.text);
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
    case VALUE_BOX:
        return read_box(call, option, value);
    default:
        return true;
    }
}

bool setting_read(struct call *call, char *text) {
    char *equals = strchr(text, '=');
    struct value value;
    if (!equals || equals == text ||
        !read_number(equals + 1, strlen(equals + 1), false, &value, 0)) {
        call_misuse(call, "--set takes PARAM=VALUE, where the value is a number, not \"%s\"", text);
        return false;
    }
    *equals = '\0';
    size_t index = 0;
    while (index < call->setting_count && strcmp(call->settings[index].name, text) != 0) {
        index++;
    }
    call->settings[index] = (trn_setting){text, value.numbers[0]};
    call->setting_count += index == call->setting_count;
    return true;
}
