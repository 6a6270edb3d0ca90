// Sorts the words of the command line into a command's name, its options and its operands.
#include "cli/frame/call.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { FOUND_OPERAND = 1, FIRST_LONG_CODE = 256 };

// A command's options as getopt_long takes them.
struct option_table {
    char letters[2 * OPTION_LIMIT + 3];
    struct option names[OPTION_LIMIT + 1];
};

// Also restarts getopt_long. The `mode` is '+' to stop at an operand, or '-' to return it.
static struct option_table start_scan(const struct option_list *list, char mode) {
    struct option_table table = {{mode, ':'}};
    for (int i = 0; i < list->count; i++) {
        const struct command_option *option = list->options[i];
        bool has_value = option->type != VALUE_NONE;
        table.names[i] = (struct option){option->name, has_value ? required_argument : no_argument,
                                         NULL, FIRST_LONG_CODE + i};
        if (option->letter) {
            snprintf(table.letters + strlen(table.letters), 3, "%c%s", option->letter,
                     has_value ? ":" : "");
        }
    }
    optind = opterr = 0;
    return table;
}

const char *arguments_take_name(struct arguments *arguments) {
    struct option_list common = command_options(&(struct command){.takes_world = true});
    struct option_table table = start_scan(&common, '+');
    while (getopt_long(arguments->count, arguments->words, table.letters, table.names, NULL) !=
           -1) {
    }
    if (optind >= arguments->count) {
        return NULL;
    }
    char **name = &arguments->words[optind], *taken = *name;
    memmove(name, name + 1, (arguments->count-- - optind) * sizeof *name);
    return taken;
}

static bool read_setting(struct call *call, char *text) {
    char *equals = strchr(text, '=');
    double number;
    if (!equals || equals == text || !number_from_text(equals + 1, strlen(equals + 1), &number)) {
        call_misuse(call, "--set takes PARAM=VALUE, where the value is a number, not \"%s\"", text);
        return false;
    }
    *equals = '\0';
    const char *name = text_trim(text);
    size_t index = 0;
    while (index < call->setting_count && strcmp(call->settings[index].name, name) != 0) {
        index++;
    }
    call->settings[index] = (trn_setting){name, number};
    call->setting_count += index == call->setting_count;
    return true;
}

static bool read_value(struct call *call, int index, const char *text) {
    trn_error error;
    if (!option_read(call->list.options[index], text, &call->values[index], &error)) {
        call_misuse(call, "%s", error.message);
        return false;
    }
    return true;
}

// The place in the list of the option that getopt_long found in `word`, or -1 after a message. It
// also finds abbreviations. Those are refused, since a new option would break the scripts that
// used them.
static int identify_option(struct call *call, int code, const char *word) {
    int length = (int)strcspn(word, "=");
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", length, word);
    struct name_hint hint = name_hint_for(typed);
    for (int i = 0; i < call->list.count; i++) {
        const struct command_option *option = call->list.options[i];
        char name[64];
        snprintf(name, sizeof name, "--%s", option->name);
        if (word[1] == '-' ? strcmp(name, typed) == 0 : code && code == option->letter) {
            return i;
        }
        name_hint_offer(&hint, name);
        if (code == FIRST_LONG_CODE + i) {
            snprintf(hint.text, sizeof hint.text, "; write it in full, as \"%s\"", name);
            break;
        }
    }
    call_misuse(call, "%s has no option \"%.*s\"%s", call->command->name, length, word, hint.text);
    return -1;
}

// `found` is what getopt_long returned for `word`.
static bool read_option(struct call *call, int found, const char *word) {
    bool is_faulty = found == '?' || found == ':';
    int index = identify_option(call, is_faulty ? optopt : found, word);
    if (index < 0) {
        return false;
    }
    const struct command_option *option = call->list.options[index];
    if (is_faulty) {
        // Not every C library's getopt_long tells a missing value from an unwanted one.
        bool takes_value = option->type != VALUE_NONE;
        call_misuse(call, "--%s %s%s", option->name,
                    takes_value ? "needs a value: " : "takes no value",
                    takes_value ? option->shape : "");
        return false;
    }
    call->values[index].given = true;
    if (option->type == VALUE_NONE) {
        return true;
    }
    char *text = optarg + (optarg == word + 2 && *optarg == '='); // as in -o=FILE
    // A file's name may begin or end with a space.
    text = strstr(option->shape, "FILE") && text[strspn(text, " \t")] ? text : text_trim(text);
    if (!*text && (option->type == VALUE_TEXT || option->type == VALUE_SEED)) {
        // Most likely a shell variable that was not set.
        call_misuse(call, "--%s is empty, and needs a value: %s", option->name, option->shape);
        return false;
    }
    return strcmp(option->name, "set") == 0 ? read_setting(call, text)
                                            : read_value(call, index, text);
}

// The name of the operand at `index`, up to the next space, or NULL if there are fewer.
static const char *operand_name(const struct command *command, int index) {
    const char *name = command->operands;
    for (; name && index > 0; index--) {
        name = strchr(name, ' ');
        name = name ? name + 1 : NULL;
    }
    return name;
}

static bool read_operand(struct call *call, char *word) {
    const char *name = operand_name(call->command, call->operand_count);
    if (call->operand_count == OPERAND_LIMIT || !name) {
        bool is_recipe = call->command->takes_world && looks_like_recipe(word);
        call_misuse(call, "%s does not expect \"%s\"%s", call->command->name, word,
                    is_recipe ? "; a recipe goes after --recipe" : "");
        return false;
    }
    bool is_path = strncmp(name + (*name == '['), "FILE", 4) == 0;
    call->operands[call->operand_count++] = is_path ? word : text_trim(word);
    return true;
}

// Word processors and web pages turn an option's two hyphens into a dash.
static bool check_for_dash(struct call *call, const char *word) {
    int32_t first;
    if (utf8proc_iterate((const uint8_t *)word, -1, &first) > 1 &&
        utf8proc_category(first) == UTF8PROC_CATEGORY_PD) {
        call_misuse(call, "\"%s\" begins with a dash; an option begins with two hyphens, --", word);
        return false;
    }
    return true;
}

// Refuses before the work what could not be printed after it.
static bool check_fit_for_json(struct call *call, struct arguments arguments) {
    for (int i = 1; i < arguments.count && call_wants_json(call); i++) {
        if (utf8proc_decompose((uint8_t *)arguments.words[i], 0, NULL, 0, UTF8PROC_NULLTERM) < 0) {
            call_misuse(call, "\"%s\" is not UTF-8, so --json cannot print it", arguments.words[i]);
            return false;
        }
    }
    return true;
}

bool call_read_arguments(struct call *call, struct arguments arguments) {
    call->list = command_options(call->command);
    struct option_table table = start_scan(&call->list, '-');
    for (;;) {
        char *word = arguments.words[optind ? optind : 1];
        int found = getopt_long(arguments.count, arguments.words, table.letters, table.names, NULL);
        if (found == -1) {
            break;
        }
        if (found == FOUND_OPERAND ? !check_for_dash(call, word) || !read_operand(call, word)
                                   : !read_option(call, found, word)) {
            return false;
        }
    }
    for (int i = optind; i < arguments.count; i++) { // those after "--"
        if (!read_operand(call, arguments.words[i])) {
            return false;
        }
    }
    return check_fit_for_json(call, arguments);
}

bool call_check_arguments(struct call *call) {
    const char *missing = operand_name(call->command, call->operand_count);
    if (missing && *missing != '[') {
        call_misuse(call, "%s needs %.*s", call->command->name, (int)strcspn(missing, " "),
                    missing);
        return false;
    }
    for (int i = 0; i < call->list.count; i++) {
        const struct command_option *option = call->list.options[i];
        if (call->values[i].given) {
            continue;
        }
        if (option->required) {
            char letter[] = {(char)option->letter, '\0'};
            call_misuse(call, "%s needs %s%s %s", call->command->name, option->letter ? "-" : "--",
                        option->letter ? letter : option->name, option->shape);
            return false;
        }
        if (option->fallback && !read_value(call, i, option->fallback)) {
            return false;
        }
    }
    return true;
}
