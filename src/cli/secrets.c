#include "cli/secrets.h"

#include "base/error.h"
#include "base/span.h"
#include "cli/loose.h"

#include <errno.h>
#include <stdio.h>

enum {
    MAX_FILE_BYTES = 64 * 1024
};

static const char *const secret_options[] = {"user", "header", NULL};

/* Their URLs may hold a password. */
static const char *const url_options[] = {"proxy", "cluster", NULL};

/* "redis://:sesame@host/web" becomes "redis://xxxxxxx@host/web". A URL may lack its scheme. */
static void hide_userinfo(char *text)
{
    char *slashes = strstr(text, "://");
    char *start = slashes ? slashes + strlen("://") : text;
    const char *at = strrchr(start, '@');
    if (at && (slashes || memchr(start, ':', (size_t)(at - start))))
        memset(start, 'x', (size_t)(at - start));
}

void secrets_hide(int argc, char **argv)
{
    for (int i = 0; i < argc; i++) {
        g_auto(LooseOption) typed = loose_option(argv[i]);
        char *value = argv[i];
        if (typed.dashes > 0 && typed.value)
            value += strlen(value) - strlen(typed.value);
        if (typed.dashes == 0 || !g_strv_contains(secret_options, typed.name)) {
            hide_userinfo(value);
            continue;
        }
        if (!typed.value && i + 1 < argc)
            value = argv[++i];
        memset(value, 'x', strlen(value));
    }
}

/* A pipe will do, as in --user @<(pass show site). */
static char *read_file(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        error_usage(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autofree char *text = g_malloc0(MAX_FILE_BYTES + 2);
    const size_t length = fread(text, 1, MAX_FILE_BYTES + 1, file);
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure)
        error_usage(error, "cannot read %s: %s", path, g_strerror(failure));
    else if (length > MAX_FILE_BYTES || strlen(text) < length)
        error_usage(error, "%s is not plain text of at most 64 KiB", path);
    else
        return g_steal_pointer(&text);
    return NULL;
}

/* Adds a value for each line that is not empty. */
static bool add_lines(GArray *given, const Option *option, const char *path, GError **error)
{
    g_autofree char *text = read_file(path, error);
    if (!text)
        return false;
    const char *start = g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text;
    g_auto(GStrv) lines = g_strsplit_set(start, "\r\n", -1);
    const guint before = given->len;
    for (char **line = lines; *line; line++)
        if (span_trim(span_of(*line)).length > 0)
            g_array_append_val(given, ((GivenOption){option, g_strdup(*line)}));
    const guint count = given->len - before;
    return count == 1 || (count > 1 && g_str_equal(option->name, "header")) ||
           error_usage(error, "%s should hold one line, with the option's value", path);
}

/* "@ann:sesame" is a name and a password. */
static bool names_a_file(const GivenOption *given)
{
    const char *name = given->option->name;
    return (g_strv_contains(secret_options, name) || g_strv_contains(url_options, name)) &&
           given->value[0] == '@' && !strchr(given->value, ':');
}

bool secrets_read_files(Args *args, GError **error)
{
    for (guint i = 0, left = args->given->len; left > 0; left--) {
        const GivenOption given = g_array_index(args->given, GivenOption, i);
        if (!names_a_file(&given)) {
            i++;
            continue;
        }
        /* The lines take the option's place, so that a later value still wins. */
        g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(GivenOption));
        const bool is_read = add_lines(lines, given.option, given.value + 1, error);
        g_array_remove_index(args->given, i);
        g_free(given.value);
        g_array_insert_vals(args->given, i, lines->data, lines->len);
        i += lines->len;
        if (!is_read)
            return args_blame(given.option->name, error);
    }
    return true;
}
