#include "page.h"

#include "fold.h"

#include "base/error.h"
#include "cli/command.h"
#include "store/audit/rule.h"
#include "web/reason.h"

/* Adds plain text so that roff shows it as it is. The dashes of an option must be minus signs,
 * or it could not be searched for or copied. */
static void add_text(GString *page, const char *text)
{
    bool in_option = false;
    for (const char *c = text; *c; c++) {
        if (c == text || c[-1] == ' ')
            in_option = *c == '-';
        if (*c == '\\')
            g_string_append(page, "\\e");
        else if (*c == '\'')
            g_string_append(page, "\\(aq");
        else if (*c == '-' && in_option)
            g_string_append(page, "\\-");
        else if (*c == '.' && c == text)
            g_string_append(page, "\\&.");
        else
            g_string_append_c(page, *c);
    }
}

static void add_in_font(GString *page, char font, const char *text)
{
    g_string_append_printf(page, "\\f%c", font);
    add_text(page, text);
    g_string_append(page, "\\fR");
}

/* Ends the heading of a tagged paragraph with its `argument`, if any, and adds its body. */
static void finish_item(GString *page, const char *argument, const char *body)
{
    if (argument) {
        g_string_append_c(page, ' ');
        add_in_font(page, 'I', argument);
    }
    g_string_append_c(page, '\n');
    add_text(page, body);
    g_string_append_c(page, '\n');
}

static void add_commands(GString *page)
{
    for (const Command *const *command = commands; *command; command++) {
        g_string_append(page, ".TP\n");
        add_in_font(page, 'B', (*command)->name);
        finish_item(page, (*command)->operands, (*command)->summary);
    }
}

static void add_options(GString *page, const Command *command)
{
    g_autoptr(GPtrArray) options = command_options_and_headings(command);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        if (!option->name) {
            g_string_append_printf(page, ".SS %s\n", option->help);
            continue;
        }
        g_autofree char *name = g_strconcat("--", option->name, NULL);
        g_string_append(page, ".TP\n");
        if (option->letter)
            g_string_append_printf(page, "\\fB\\-%c\\fR, ", option->letter);
        add_in_font(page, 'B', name);
        finish_item(page, option->value, option->help);
    }
}

static void add_reasons(GString *page)
{
    for (int reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
        g_string_append(page, ".TP\n");
        add_in_font(page, 'B', reason_name((Reason)reason));
        finish_item(page, NULL, reason_meaning((Reason)reason));
    }
}

static void add_rules(GString *page)
{
    for (const AuditRule *const *rule = audit_rules(); *rule; rule++) {
        g_autofree char *body = g_strdup_printf("%s. %s", (*rule)->title, (*rule)->advice);
        g_autoptr(GString) name = g_string_new((*rule)->name);
        g_string_replace(name, "-", "\\-", 0);
        g_string_append_printf(page, ".TP\n\\fB%s\\fR", name->str);
        finish_item(page, severity_name((*rule)->severity), body);
    }
}

static bool add_marked(GString *page, const char *marker)
{
    if (g_str_equal(marker, "@RULES@")) {
        add_rules(page);
        return true;
    }
    if (g_str_equal(marker, "@REASONS@")) {
        add_reasons(page);
        return true;
    }
    if (g_str_equal(marker, "@COMMANDS@")) {
        add_commands(page);
        return true;
    }
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *its_marker = g_strdup_printf("@OPTIONS %s@", (*command)->name);
        if (g_str_equal(marker, its_marker)) {
            add_options(page, *command);
            return true;
        }
    }
    return false;
}

bool page_print(const char *template_path, const char *data_folder, GError **error)
{
    g_autofree char *contents = NULL;
    if (!g_file_get_contents(template_path, &contents, NULL, error))
        return false;
    g_autoptr(GString) template = g_string_new(g_strchomp(contents));
    g_string_replace(template, "@VERSION@", PACKAGE_VERSION, 0);
    g_string_replace(template, "@PKGDATADIR@", data_folder, 0);

    g_autoptr(GString) page = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(template->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line != '@' || !g_str_has_suffix(*line, "@"))
            g_string_append_printf(page, "%s\n", *line);
        else if (!add_marked(page, *line))
            return error_failed(error, "%s: unknown marker %s", template_path, *line);
    }
    fold_print(page->str);
    return true;
}
