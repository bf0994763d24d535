#include "cli/args.h"

#include "base/units.h"
#include "cli/loose.h"

Args *args_new(void)
{
    Args *args = g_new(Args, 1);
    *args = (Args){g_array_new(FALSE, FALSE, sizeof(GivenOption)), g_new0(char *, 1), 0};
    return args;
}

void args_append(Args *args, const Args *more)
{
    for (guint i = 0; i < more->given->len; i++) {
        const GivenOption *given = &g_array_index(more->given, GivenOption, i);
        g_array_append_val(args->given, ((GivenOption){given->option, g_strdup(given->value)}));
    }
    args->operands = g_renew(char *, args->operands, args->operand_count + more->operand_count + 1);
    for (size_t i = 0; i < more->operand_count; i++)
        args->operands[args->operand_count++] = g_strdup(more->operands[i]);
    args->operands[args->operand_count] = NULL;
}

void args_free(Args *args)
{
    for (guint i = 0; i < args->given->len; i++)
        g_free(g_array_index(args->given, GivenOption, i).value);
    g_array_unref(args->given);
    g_strfreev(args->operands);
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
            g_ptr_array_add(values, given->value);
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
    return given ? loose_choice(given->option->value, '|', given->value) : fallback;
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
