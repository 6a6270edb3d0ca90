// The help that the program prints, made from the commands' tables.
#include "cli/frame/call.h"

#include <string.h>

enum { LINE_LENGTH = 80, LIST_INDENT = 18, OPTION_INDENT = 26 };

// Continues a line that has reached `column`, and returns the column at which the text ends.
static int print_wrapped(FILE *stream, int column, int indent, const char *text) {
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_LENGTH) {
            fputc('\n', stream);
            column = 0;
        }
        int gap = column < indent ? indent - column : column > 0;
        column += fprintf(stream, "%*s%.*s", gap, "", length, text);
        for (text += length; *text == ' ' || *text == '\n'; text++) {
            if (*text == '\n') {
                fputc('\n', stream);
                column = 0;
            }
        }
    }
    return column;
}

void help_print_list(FILE *stream, const char *group) {
    if (!group) {
        fputs("Terrane makes endless voxel terrain from a seed and a recipe.\n\n", stream);
    }
    fputs("Usage: terrane COMMAND [OPTIONS]\n\n", stream);
    const struct command *command;
    for (int i = 0; (command = command_at(i)); i++) {
        if (!group || command_second_word(command, group)) {
            print_wrapped(stream, fprintf(stream, "  %s", command->name), LIST_INDENT,
                          command->summary);
            fputc('\n', stream);
        }
    }
    fputs("\n\"terrane COMMAND --help\" explains a command; \"terrane --version\" gives the "
          "version.\n",
          stream);
}

static void print_option(const struct command_option *option) {
    int column = option->letter ? printf("  -%c, --%s", option->letter, option->name)
                                : printf("  --%s", option->name);
    column += option->shape ? printf(" %s", option->shape) : 0;
    if (column >= OPTION_INDENT - 1) {
        putchar('\n');
        column = 0;
    }
    column = print_wrapped(stdout, column, OPTION_INDENT, option->help);
    if (option->fallback) {
        char note[128];
        snprintf(note, sizeof note, "(default: %s)", option->fallback);
        print_wrapped(stdout, column, OPTION_INDENT, note);
    }
    putchar('\n');
    struct option_word choice;
    for (int i = 0; option->choice_at && option->choice_at(i, &choice); i++) {
        print_wrapped(stdout, printf("      %s", choice.word), OPTION_INDENT, choice.meaning);
        putchar('\n');
    }
}

void help_print_command(const struct command *command) {
    struct option_list list = command_options(command);
    printf("terrane %s: %s\n\nUsage: terrane %s", command->name, command->summary, command->name);
    if (command->operands) {
        printf(" %s", command->operands);
    }
    for (int i = 0; i < list.count; i++) {
        const struct command_option *option = list.options[i];
        if (option->required && option->letter) {
            printf(" -%c %s", option->letter, option->shape);
        } else if (option->required) {
            printf(" --%s %s", option->name, option->shape);
        }
    }
    puts(" [OPTIONS]");
    if (command->details) {
        putchar('\n');
        print_wrapped(stdout, 0, 0, command->details);
        putchar('\n');
    }
    for (int i = 0; i < list.count; i++) {
        if (i == 0 || i == list.own_count) {
            puts(i == list.own_count ? "\nCommon options:" : "\nOptions:");
        }
        print_option(list.options[i]);
    }
    if (command->example) {
        printf("\nExample:\n  terrane %s %s\n", command->name, command->example);
    }
}
