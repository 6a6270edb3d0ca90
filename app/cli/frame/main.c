// Finds the command that the arguments name, and runs it.
#include "cli/frame/call.h"
#include "platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_one_of(const char *word, const char *first, const char *second) {
    return strcmp(word, first) == 0 || strcmp(word, second) == 0;
}

static bool has_word(const struct arguments *arguments, const char *first, const char *second) {
    for (int i = 1; i < arguments->count; i++) {
        if (is_one_of(arguments->words[i], first, second)) {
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
static int choose_command(struct call *call, struct arguments *arguments, bool *wants_help) {
    const char *group = NULL;
    const char *word = arguments_take_name(arguments);
    if (word && strcmp(word, "help") == 0) {
        *wants_help = true;
        word = arguments_take_name(arguments);
    }
    for (; word; group = word, word = arguments_take_name(arguments)) {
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
    if (!group && has_word(arguments, "--version", "-V")) {
        printf("terrane %s\n", trn_version());
        return EXIT_DONE;
    }
    *wants_help = *wants_help || has_word(arguments, "--help", "-h");
    help_print_list(*wants_help ? stdout : stderr, group);
    return *wants_help ? EXIT_DONE : EXIT_USAGE;
}

static int run(struct call *call, struct arguments arguments) {
    bool wants_help = false;
    int status = choose_command(call, &arguments, &wants_help);
    if (!call->command) {
        return status;
    }
    if (!call_read_arguments(call, arguments)) {
        return EXIT_USAGE;
    }
    if (wants_help || call_value(call, "help")->given) {
        help_print_command(call->command);
        return EXIT_DONE;
    }
    return call_check_arguments(call) ? call->command->run(call) : EXIT_USAGE;
}

int main(int count, char **words) {
    if (!(words = platform_start(&count, words))) {
        fputs("terrane: out of memory\n", stderr);
        return EXIT_FAILED;
    }
    // A script with Windows line ends, or a line that was read from a file, leaves them on a word.
    for (int i = 1; i < count; i++) {
        for (char *end = strchr(words[i], '\0'); end > words[i] && strchr("\r\n", end[-1]);) {
            *--end = '\0';
        }
    }
    struct call call = {.settings = calloc((size_t)count, sizeof(trn_setting))};
    int status = call.settings ? run(&call, (struct arguments){words, count})
                               : call_fail_with(&call, "out of memory");
    progress_line_erase(&call.progress);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        status = call_fail_with(&call, "cannot write to standard output: %s", strerror(errno));
    }
    if (!call_close_world(&call)) {
        status = EXIT_FAILED;
    }
    free(call.settings);
    return status;
}
