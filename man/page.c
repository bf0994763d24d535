#include "page.h"

#include "base/error.h"
#include "cli/command.h"
#include "web/reason.h"

#include <stdio.h>

/* Prints plain text so that roff shows it as it is. The dashes of an option must be minus signs,
 * or it could not be searched for or copied. */
static void print_text(const char *text)
{
    bool in_option = false;
    for (const char *c = text; *c; c++) {
        if (c == text || c[-1] == ' ')
            in_option = *c == '-';
        if (*c == '\\')
            fputs("\\e", stdout);
        else if (*c == '\'')
            fputs("\\(aq", stdout);
        else if (*c == '-' && in_option)
            fputs("\\-", stdout);
        else if (*c == '.' && c == text)
            fputs("\\&.", stdout);
        else
            putchar(*c);
    }
}

static void print_in_font(char font, const char *text)
{
    printf("\\f%c", font);
    print_text(text);
    fputs("\\fR", stdout);
}

/* Ends the heading of a tagged paragraph with its `argument`, if any, and prints its body. */
static void finish_item(const char *argument, const char *body)
{
    if (argument) {
        putchar(' ');
        print_in_font('I', argument);
    }
    putchar('\n');
    print_text(body);
    putchar('\n');
}

static void print_commands(void)
{
    for (const Command *const *command = commands; *command; command++) {
        puts(".TP");
        print_in_font('B', (*command)->name);
        finish_item((*command)->operands, (*command)->summary);
    }
}

static void print_options(const Command *command)
{
    g_autoptr(GPtrArray) options = command_options(command);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_autofree char *name = g_strconcat("--", option->name, NULL);
        puts(".TP");
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_in_font('B', name);
        finish_item(option->value, option->help);
    }
}

static void print_reasons(void)
{
    for (int reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
        puts(".TP");
        print_in_font('B', reason_name((Reason)reason));
        finish_item(NULL, reason_meaning((Reason)reason));
    }
}

static bool print_marked(const char *marker)
{
    if (g_str_equal(marker, "@REASONS@")) {
        print_reasons();
        return true;
    }
    if (g_str_equal(marker, "@COMMANDS@")) {
        print_commands();
        return true;
    }
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *its_marker = g_strdup_printf("@OPTIONS %s@", (*command)->name);
        if (g_str_equal(marker, its_marker)) {
            print_options(*command);
            return true;
        }
    }
    return false;
}

bool page_print(const char *template_path, GError **error)
{
    g_autofree char *contents = NULL;
    if (!g_file_get_contents(template_path, &contents, NULL, error))
        return false;
    g_autoptr(GString) template = g_string_new(g_strchomp(contents));
    g_string_replace(template, "@VERSION@", PACKAGE_VERSION, 0);

    g_auto(GStrv) lines = g_strsplit(template->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line != '@' || !g_str_has_suffix(*line, "@"))
            puts(*line);
        else if (!print_marked(*line))
            return error_failed(error, "%s: unknown marker %s", template_path, *line);
    }
    return true;
}
