#include "cli/args.h"

#include "base/error.h"
#include "base/span.h"
#include "base/units.h"

#include <getopt.h>

/* getopt_long reports a long option as this plus its index, clear of every letter. */
#define FIRST_LONG_CODE 256

/* The place of `value` among the choices "a|b|c", or -1. `spelling` gets the table's own. */
static int find_choice(const char *choices, const char *value, Span *spelling)
{
    int index = 0;
    for (Span rest = span_of(choices); rest.data; index++) {
        *spelling = span_cut(&rest, '|');
        if (span_equal_nocase(*spelling, span_trim(span_of(value))))
            return index;
    }
    return -1;
}

static bool add_given(Args *args, const Option *option, const char *value, GError **error)
{
    GivenOption given = {option, option->value ? value : ""};
    if (option->value && strchr(option->value, '|')) {
        Span spelling = {0};
        if (find_choice(option->value, value, &spelling) < 0)
            return error_usage(error, "--%s: '%s' is not one of %s", option->name, value,
                               option->value);
        g_autofree char *copy = span_dup(spelling);
        given.value = g_intern_string(copy);
    }
    g_array_append_val(args->given, given);
    return true;
}

static const Option *option_for_code(const GPtrArray *options, int code)
{
    for (guint i = 0; code != 0 && i < options->len; i++) {
        const Option *option = options->pdata[i];
        if (code == option->letter || code == FIRST_LONG_CODE + (int)i)
            return option;
    }
    return NULL;
}

static bool refuse_option(const Command *command, const Option *known, const char *word,
                          GError **error)
{
    if (known && known->value)
        return error_usage(error, "--%s needs a value: %s", known->name, known->value);
    if (known)
        return error_usage(error, "--%s takes no value", known->name);
    /* What follows the name may be a secret. */
    const char letter[] = {'-', (char)optopt, '\0'};
    const char *name = optopt ? letter : word;
    return error_usage(error, "unknown or ambiguous option '%.*s'; see 'evcrawl %s --help'",
                       (int)strcspn(name, "="), name, command->name);
}

static struct option *getopt_tables(const GPtrArray *options, GString *letters)
{
    struct option *table = g_new0(struct option, options->len + 1);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    return table;
}

static bool parse_options(Args *args, const Command *command, int argc, char **argv, GError **error)
{
    g_autoptr(GPtrArray) options = command_options(command);
    g_autoptr(GString) letters = g_string_new(NULL);
    g_autofree struct option *table = getopt_tables(options, letters);

    opterr = 0;
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters->str, table, NULL)) != -1;) {
        const Option *option = option_for_code(options, code);
        if (!option)
            return refuse_option(command, option_for_code(options, optopt), argv[optind - 1],
                                 error);
        if (!add_given(args, option, optarg, error))
            return false;
    }
    args->operands = argv + optind;
    args->operand_count = (size_t)(argc - optind);
    if (args->operand_count > 0 && !command->operands)
        return error_usage(error, "unexpected '%s'; see 'evcrawl %s --help'", args->operands[0],
                           command->name);
    return true;
}

Args *args_parse(const Command *command, int argc, char **argv, GError **error)
{
    g_autoptr(Args) args = g_new0(Args, 1);
    args->given = g_array_new(FALSE, FALSE, sizeof(GivenOption));
    return parse_options(args, command, argc, argv, error) ? g_steal_pointer(&args) : NULL;
}

void args_free(Args *args)
{
    g_array_unref(args->given);
    g_free(args);
}

static const GivenOption *last_given(const Args *args, const char *name)
{
    for (guint i = args->given->len; i-- > 0;) {
        const GivenOption *given = &g_array_index(args->given, GivenOption, i);
        if (g_str_equal(given->option->name, name))
            return given;
    }
    return NULL;
}

const char *args_value(const Args *args, const char *name)
{
    const GivenOption *given = last_given(args, name);
    return given ? given->value : NULL;
}

bool args_has(const Args *args, const char *name)
{
    return last_given(args, name) != NULL;
}

GPtrArray *args_values(const Args *args, const char *name)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < args->given->len; i++) {
        const GivenOption *given = &g_array_index(args->given, GivenOption, i);
        if (g_str_equal(given->option->name, name))
            g_ptr_array_add(values, (gpointer)given->value);
    }
    return values;
}

const char *args_db(const Args *args)
{
    const char *path = args_value(args, "db");
    return path ? path : "crawl.db";
}

int args_choice(const Args *args, const char *name, int fallback)
{
    const GivenOption *given = last_given(args, name);
    Span spelling = {0};
    return given ? find_choice(given->option->value, given->value, &spelling) : fallback;
}

bool args_blame(const char *name, GError **error)
{
    g_prefix_error(error, "--%s: ", name);
    return false;
}

bool args_count(const Args *args, const char *name, int64_t least, int64_t most, int64_t *count,
                GError **error)
{
    const char *value = args_value(args, name);
    return !value || units_parse_count(value, least, most, count, error) || args_blame(name, error);
}

bool args_real(const Args *args, const char *name, double least, double most, double *real,
               GError **error)
{
    const char *value = args_value(args, name);
    return !value || units_parse_real(value, least, most, real, error) || args_blame(name, error);
}
