#include "cli/help.h"

#include "base/span.h"

#include <stdio.h>

enum {
    HELP_COLUMN = 28,
    LINE_WIDTH = 80
};

/* Prints `text` from HELP_COLUMN on, the line so far holding `column` characters. */
static void print_wrapped(const char *text, int column)
{
    bool needs_new_line = column >= HELP_COLUMN - 1;
    for (Span rest = span_of(text); rest.data;) {
        const Span word = span_cut(&rest, ' ');
        if (needs_new_line || column + 1 + (int)word.length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
            needs_new_line = false;
        }
        column += printf("%*s%.*s", MAX(1, HELP_COLUMN - column), "", SPAN_ARGS(word));
    }
    putchar('\n');
}

void help_print_overview(void)
{
    puts("Usage: evcrawl COMMAND [OPTION...]\n\n"
         "Crawls a site or a list of domains into one SQLite file.\n\nCommands:");
    for (const Command *const *command = commands; *command; command++)
        printf("  %-10s%s\n", (*command)->name, (*command)->summary);
    puts("\nStart with 'evcrawl crawl https://example.org/'.\n"
         "See 'evcrawl COMMAND --help' and evcrawl(1).");
}

static void print_option(const Option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    print_wrapped(option->help, column);
}

void help_print_command(const Command *command)
{
    printf("Usage: evcrawl %s [OPTION...]%s%s\n\n%s\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->summary);
    g_autoptr(GPtrArray) options = command_options_and_headings(command);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        if (i == 0 || !option->name)
            printf("\n%s:\n", option->name ? "Options" : option->help);
        if (option->name)
            print_option(option);
    }
    if (command->examples)
        printf("\nExamples:\n%s", command->examples);
}
