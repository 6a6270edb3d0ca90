// terrane manual and terrane completion: the manual page and bash's completion, made from the
// commands' tables.
#include "cli/frame/call.h"

#include <stdio.h>
#include <string.h>

// Text that roff prints as it is.
static void print_roff(const char *text) {
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == '\n') && (*at == '.' || *at == '\'')) {
            fputs("\\&", stdout);
        }
        const char *escape = *at == '-'    ? "\\-"
                             : *at == '\\' ? "\\e"
                             : *at == '\n' ? "\n.br\n"
                                           : NULL;
        escape ? fputs(escape, stdout) : putchar(*at);
    }
}

static void print_roff_option(const struct command_option *option) {
    fputs(".TP\n\\fB", stdout);
    if (option->letter) {
        printf("\\-%c, ", option->letter);
    }
    fputs("\\-\\-", stdout);
    print_roff(option->name);
    fputs("\\fI ", stdout);
    print_roff(option->shape ? option->shape : "");
    puts("\\fR");
    print_roff(option->help);
    if (option->fallback) {
        fputs(" (default: ", stdout);
        print_roff(option->fallback);
        putchar(')');
    }
    puts(option->required ? " (required)" : "");
    struct option_word choice;
    for (int i = 0; option->choice_at && option->choice_at(i, &choice); i++) {
        printf(".br\n\\fB%s\\fR: ", choice.word);
        print_roff(choice.meaning);
        putchar('\n');
    }
}

static void print_roff_command(const struct command *command) {
    printf(".SS \"%s%s%s\"\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "");
    print_roff(command->summary);
    putchar('\n');
    if (command->details) {
        puts(".PP");
        print_roff(command->details);
        putchar('\n');
    }
    if (command->example) {
        printf(".PP\n.EX\nterrane %s ", command->name);
        print_roff(command->example);
        puts("\n.EE");
    }
    for (const struct command_option *option = command->options; option && option->name; option++) {
        print_roff_option(option);
    }
}

static int print_manual(struct call *call) {
    if (call_wants_json(call)) {
        return call_misuse(call, "the manual has no JSON form");
    }
    printf(".TH TERRANE 1 \"\" \"Terrane %s\"\n.ad l\n.nh\n"
           ".SH NAME\nterrane \\- endless voxel terrain from a seed and a recipe\n"
           ".SH SYNOPSIS\n.B terrane\n.I COMMAND\n.RI [ OPTIONS ]\n"
           ".SH \"COMMON OPTIONS\"\nThose that name a world are for the commands that read one.\n",
           trn_version());
    struct option_list common = command_options(&(struct command){.takes_world = true});
    for (int i = 0; i < common.count; i++) {
        print_roff_option(common.options[i]);
    }
    puts(".SH COMMANDS");
    for (int i = 0; command_at(i); i++) {
        print_roff_command(command_at(i));
    }
    puts(".SH ENVIRONMENT\n.TP\n.B TERRANE_SIMD\n"
         "sse2, avx2, avx512, neon or generic forces an instruction set.\n"
         ".SH \"EXIT STATUS\"\n0 when done, 1 after a failure or Ctrl\\-C, and 2 for wrong usage.");
    return EXIT_DONE;
}

static void print_choices(const struct command_option *option) {
    if (strcmp(option->name, "recipe") == 0) {
        for (size_t i = 0; trn_preset_at(i); i++) {
            printf("%s ", trn_preset_at(i)->name);
        }
    }
    char words[CHOICE_WORDS_BYTES] = "";
    if (option->type == VALUE_CHOICE) {
        option_list_words(option, words);
    }
    for (const char *at = words; *at; at++) {
        putchar(*at == '|' ? ' ' : *at);
    }
}

// A branch of a `case` on the words so far, which sets `offers`.
static void print_bash_command(const struct command *command) {
    struct option_list list = command_options(command);
    printf("    '%s '*)\n        case $3 in\n", command->name);
    for (int i = 0; i < list.count; i++) {
        const struct command_option *option = list.options[i];
        if (option->type != VALUE_NONE) {
            printf("        --%s) offers='", option->name);
            print_choices(option);
            puts("' ;;");
        }
    }
    fputs("        *) [[ $2 == -* ]] && offers='", stdout);
    for (int i = 0; i < list.count; i++) {
        printf("--%s ", list.options[i]->name);
    }
    puts("' ;;\n        esac ;;");
}

static int print_completion(struct call *call) {
    if (call_wants_json(call)) {
        return call_misuse(call, "the completion has no JSON form");
    }
    fputs("_terrane() {\n    local offers='' name typed=\"${COMP_WORDS[*]:1:COMP_CWORD-1} \"\n"
          "    local names=(",
          stdout);
    for (int i = 0; command_at(i); i++) {
        printf("'%s' ", command_at(i)->name);
    }
    puts(")\n    case $typed in");
    for (int i = 0; command_at(i); i++) {
        print_bash_command(command_at(i));
    }
    puts("    *)\n"
         "        for name in \"${names[@]}\"; do\n"
         "            [[ $name == \"${typed# }\"* ]] || continue\n"
         "            name=${name#\"${typed# }\"}\n"
         "            offers+=\" ${name%% *}\"\n"
         "        done ;;\n"
         "    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$2\" | sort -u)\n"
         "}\n"
         "complete -o default -F _terrane terrane");
    return EXIT_DONE;
}

const struct command pages_commands[] = {
    {
        .name = "manual",
        .summary = "print the manual page, in roff",
        .example = "| man -l -",
        .run = print_manual,
    },
    {
        .name = "completion",
        .summary = "print a script that completes commands and options in bash",
        .example = "> ~/.local/share/bash-completion/completions/terrane",
        .run = print_completion,
    },
    {0},
};
