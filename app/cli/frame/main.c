// Finds the command that the arguments name, and runs it.
#include "cli/frame/call.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct words {
    char **items;
    int count;
};

static bool is_one_of(const char *word, const char *first, const char *second) {
    return strcmp(word, first) == 0 || strcmp(word, second) == 0;
}

static bool takes_value(const struct command *command, const char *argument) {
    struct option_list list = command_options(command);
    for (int i = 0; i < list.count; i++) {
        if (argument[1] == '-' && strcmp(argument + 2, list.options[i]->name) == 0) {
            return list.options[i]->type != VALUE_NONE;
        }
    }
    return false;
}

// Removes the first word that is not an option or a common option's value, since those may come
// before the command's name. NULL if there is none.
static const char *take_name(struct words *words) {
    const struct command any_command = {.takes_world = true};
    for (int i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (word[0] != '-') {
            words->count--;
            memmove(&words->items[i], &words->items[i + 1], (words->count - i) * sizeof(char *));
            return word;
        }
        i += takes_value(&any_command, word);
    }
    return NULL;
}

static bool has_word(const struct words *words, const char *first, const char *second) {
    for (int i = 0; i < words->count; i++) {
        if (is_one_of(words->items[i], first, second)) {
            return true;
        }
    }
    return false;
}

// With a `group`, looks among the second words of the commands that begin with it.
static const struct command *find_command(const char *group, const char *word,
                                          struct name_hint *hint) {
    const struct command *command;
    for (int i = 0; (command = command_at(i)); i++) {
        const char *name = group ? command_second_word(command, group) : command->name;
        if (!name) {
            continue;
        }
        char own_word[32];
        snprintf(own_word, sizeof own_word, "%.*s", (int)strcspn(name, " "), name);
        if (strcmp(own_word, word) == 0) {
            return command;
        }
        name_hint_offer(hint, own_word);
    }
    return NULL;
}

// Sets call->command, or else says why not and returns the exit status.
static int choose_command(struct call *call, struct words *words, bool *wants_help) {
    const char *group = NULL;
    const char *word = take_name(words);
    if (word && strcmp(word, "help") == 0) {
        *wants_help = true;
        word = take_name(words);
    }
    for (; word; group = word, word = take_name(words)) {
        struct name_hint hint = name_hint_for(word);
        const struct command *command = find_command(group, word, &hint);
        if (!command && !group && (is_one_of(word, "play", "shot") || strcmp(word, "edit") == 0)) {
            return call_fail_with(call, "this build has no viewer, which \"%s\" needs", word);
        }
        if (!command) {
            return call_misuse(call, "there is no command \"%s%s%s\"%s", group ? group : "",
                               group ? " " : "", word, hint.text);
        }
        if (group || !command_second_word(command, word)) {
            call->command = command;
            return EXIT_DONE;
        }
    }
    if (!group && has_word(words, "--version", "-V")) {
        printf("terrane %s\n", trn_version());
        return EXIT_DONE;
    }
    *wants_help = *wants_help || has_word(words, "--help", "-h");
    help_print_list(*wants_help ? stdout : stderr, group);
    return *wants_help ? EXIT_DONE : EXIT_USAGE;
}

static int run(struct call *call, struct words words) {
    bool wants_help = false;
    int status = choose_command(call, &words, &wants_help);
    if (!call->command) {
        return status;
    }
    if (!call_read_arguments(call, words.items, words.count)) {
        return EXIT_USAGE;
    }
    if (wants_help || call_value(call, "help")->given) {
        help_print_command(call->command);
        return EXIT_DONE;
    }
    return call_check_arguments(call) ? call->command->run(call) : EXIT_USAGE;
}

int main(int count, char **arguments) {
    // A limit on file size should fail a write, which is reported and undone.
    signal(SIGXFSZ, SIG_IGN);
    struct call call = {.settings = calloc((size_t)count, sizeof(trn_setting))};
    int status = call.settings ? run(&call, (struct words){arguments + 1, count - 1})
                               : call_fail_with(&call, "out of memory");
    meter_erase(&call.meter);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        status = call_fail_with(&call, "cannot write to standard output: %s", strerror(errno));
    }
    if (!call_close_world(&call)) {
        status = EXIT_FAILED;
    }
    free(call.settings);
    return status;
}
