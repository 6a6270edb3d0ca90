// The list of commands, and the options that they have in common.
#include "cli/frame/call.h"

#include <assert.h>
#include <string.h>

#define COMMAND_TABLE(name) extern const struct command name[];
#include "command_tables.inc"
#undef COMMAND_TABLE

static const struct command *const tables[] = {
#define COMMAND_TABLE(name) name,
#include "command_tables.inc"
#undef COMMAND_TABLE
    NULL,
};

static const struct command_option world_options[] = {
    {"recipe", "NAME|FILE", VALUE_TEXT, "a preset or a YAML file", .fallback = "earth"},
    OPTION_SEED,
    {"set", "PARAM=VALUE", VALUE_TEXT, .help = "override a recipe parameter; repeatable"},
    {"world", "FILE", VALUE_TEXT, .help = "use this world file's recipe, seed and edits"},
    {"allow-outside-files", .help = "let the recipe name files outside its own folder"},
    {0},
};

static const struct command_option general_options[] = {
    {"threads", "N", VALUE_INTEGERS, "how many work at once (default: every core)", .least = 1,
     .most = THREAD_LIMIT},
    {"json", .help = "print one JSON value on standard output"},
    {"help", .help = "explain the command", .letter = 'h'},
    {0},
};

const struct command *command_at(int index) {
    for (const struct command *const *table = tables; *table; table++) {
        for (const struct command *command = *table; command->name; command++) {
            if (index-- == 0) {
                return command;
            }
        }
    }
    return NULL;
}

static void add_options(struct option_list *list, const struct command_option *options) {
    for (; options && options->name; options++) {
        assert(list->count < OPTION_LIMIT);
        list->options[list->count++] = options;
    }
}

struct option_list command_options(const struct command *command) {
    struct option_list list = {0};
    add_options(&list, command->options);
    list.own_count = list.count;
    add_options(&list, command->takes_world ? world_options : NULL);
    add_options(&list, general_options);
    return list;
}

const char *command_second_word(const struct command *command, const char *word) {
    size_t length = strlen(word);
    bool begins = strncmp(command->name, word, length) == 0 && command->name[length] == ' ';
    return begins ? command->name + length + 1 : NULL;
}
