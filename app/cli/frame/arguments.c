// Sorts a command's arguments into options and operands. The word after an option that takes a
// value is always that value, so negative numbers need no care. Options may not be abbreviated:
// a new option would then break old scripts.
#include "cli/frame/call.h"

#include <stdlib.h>
#include <string.h>

// Returns the option's place in the list, or -1, and finds any value that is joined to it.
static int find_option(const struct option_list *list, char *argument, char **joined) {
    bool is_long = argument[1] == '-';
    size_t length = is_long ? strcspn(argument, "=") : 2;
    *joined = argument[length] ? argument + length + (argument[length] == '=') : NULL;
    for (int i = 0; i < list->count; i++) {
        const struct command_option *option = list->options[i];
        if (is_long ? strlen(option->name) == length - 2 &&
                          strncmp(option->name, argument + 2, length - 2) == 0
                    : option->letter == argument[1]) {
            return i;
        }
    }
    return -1;
}

static void refuse_option(struct call *call, char *argument) {
    argument[strcspn(argument, "=")] = '\0';
    struct name_hint hint = name_hint_for(argument);
    for (int i = 0; i < call->list.count; i++) {
        char name[64];
        snprintf(name, sizeof name, "--%s", call->list.options[i]->name);
        name_hint_offer(&hint, name);
    }
    call_misuse(call, "%s has no option \"%s\"%s", call->command->name, argument, hint.text);
}

// Returns how many arguments the option used, or 0 after a message.
static int read_option(struct call *call, char **arguments, int count) {
    char *text;
    int index = find_option(&call->list, arguments[0], &text);
    if (index < 0) {
        refuse_option(call, arguments[0]);
        return 0;
    }
    const struct command_option *option = call->list.options[index];
    call->values[index].given = true;
    if (option->type == VALUE_NONE) {
        if (text) {
            call_misuse(call, "--%s takes no value", option->name);
        }
        return text ? 0 : 1;
    }
    int used = text ? 1 : 2;
    if (used > count) {
        call_misuse(call, "%s needs a value: %s", arguments[0], option->shape);
        return 0;
    }
    text = text ? text : arguments[1];
    // Most likely a shell variable that was not set. As a seed it would pass for text.
    if (option->type == VALUE_TEXT && !text[strspn(text, " \t")]) {
        call_misuse(call, "--%s is empty, and needs a value: %s", option->name, option->shape);
        return 0;
    }
    bool valid = strcmp(option->name, "set") == 0
                     ? setting_read(call, text)
                     : value_read(call, option, text, &call->values[index]);
    return valid ? used : 0;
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

static bool read_operand(struct call *call, const char *argument) {
    if (call->operand_count == OPERAND_LIMIT || !operand_name(call->command, call->operand_count)) {
        bool is_recipe = call->command->takes_world && looks_like_recipe(argument);
        call_misuse(call, "%s does not expect \"%s\"%s", call->command->name, argument,
                    is_recipe ? "; a recipe goes after --recipe" : "");
        return false;
    }
    call->operands[call->operand_count++] = argument;
    return true;
}

bool call_read_arguments(struct call *call, char **arguments, int count) {
    call->list = command_options(call->command);
    bool options_ended = false;
    for (int i = 0, used; i < count; i += used) {
        if (options_ended || arguments[i][0] != '-' || !arguments[i][1]) {
            used = read_operand(call, arguments[i]);
        } else if (strcmp(arguments[i], "--") == 0) {
            options_ended = true;
            used = 1;
        } else {
            used = read_option(call, arguments + i, count - i);
        }
        if (used == 0) {
            return false;
        }
    }
    return true;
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
        if (option->fallback && !value_read(call, option, option->fallback, &call->values[i])) {
            return false;
        }
    }
    return true;
}

const struct value *call_value(const struct call *call, const char *name) {
    for (int i = 0; i < call->list.count; i++) {
        if (strcmp(call->list.options[i]->name, name) == 0) {
            return &call->values[i];
        }
    }
    abort();
}

const char *call_operand(const struct call *call, int index) {
    return index < call->operand_count ? call->operands[index] : NULL;
}

bool call_wants_json(const struct call *call) {
    return call_value(call, "json")->given;
}

const char *call_png_path(struct call *call) {
    const char *path = call_value(call, "output")->text;
    const char *extension = strrchr(path, '.');
    if (call_value(call, "format")->given || (extension && strcasecmp(extension, ".png") == 0)) {
        return path;
    }
    call_misuse(call, "%s writes only PNG: end \"%s\" in .png, or add --format png",
                call->command->name, path);
    return NULL;
}
