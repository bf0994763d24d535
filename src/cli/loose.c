#include "cli/loose.h"

#include "base/error.h"
#include "base/span.h"
#include "base/units.h"

#include <langinfo.h>
#include <locale.h>
#include <unistd.h>

#define MAX_VALUE_LENGTH 16384
#define HYPHEN 0x2010
#define NO_BREAK_HYPHEN 0x2011
#define MINUS_SIGN 0x2212

/* The plain ones first. */
static const char *const quotes[][2] = {
    {"\"", "\""},         {"'", "'"},           {"\u201C", "\u201D"}, {"\u2018", "\u2019"},
    {"\u201E", "\u201C"}, {"\u201D", "\u201D"}, {"\u00AB", "\u00BB"},
};

/* How many plain dashes the character at `text` stands for. Editors make a long one of "--". */
static int dashes_at(const char *text)
{
    const gunichar c = g_utf8_get_char_validated(text, -1);
    if (c == '-' || c == HYPHEN || c == NO_BREAK_HYPHEN || c == MINUS_SIGN)
        return 1;
    return c > NO_BREAK_HYPHEN && c <= 0x2015 ? 2 : 0;
}

static size_t separator_length(const char *text)
{
    if (*text == '=' || *text == ' ')
        return 1;
    return g_str_has_prefix(text, "\u00A0") ? strlen("\u00A0") : 0;
}

LooseOption loose_option(const char *word)
{
    LooseOption option = {0};
    for (; dashes_at(word) > 0; word = g_utf8_next_char(word))
        option.dashes += dashes_at(word);
    GString *name = g_string_new(NULL);
    while (*word && separator_length(word) == 0) {
        const bool is_hyphen = dashes_at(word) > 0;
        g_string_append_c(name, is_hyphen ? '-' : g_ascii_tolower(*word));
        word = is_hyphen ? g_utf8_next_char(word) : word + 1;
    }
    option.dashes = name->len > 0 ? option.dashes : 0;
    option.name = g_string_free(name, FALSE);
    option.value = *word ? word + separator_length(word) : NULL;
    return option;
}

void loose_option_clear(LooseOption *option)
{
    g_clear_pointer(&option->name, g_free);
}

int loose_choice(const char *choices, char separator, const char *value)
{
    int index = 0;
    for (Span rest = span_of(choices); rest.data; index++)
        if (span_equal_nocase(span_cut(&rest, separator), span_trim(span_of(value))))
            return index;
    return -1;
}

static bool takes(const Option *option, const char *placeholder)
{
    return g_str_equal(option->value, placeholder);
}

/* Left alone, the "ms" of "--delay 500 ms" would be a seed, and the delay 500 seconds. */
static bool goes_on_in(const Option *option, const char *value, const char *next)
{
    g_autofree char *joined = g_strconcat(value, next, NULL);
    int64_t quantity = 0;
    if (takes(option, "TIME"))
        return units_parse_duration(joined, &quantity, NULL);
    if (takes(option, "SIZE"))
        return units_parse_size(joined, &quantity, NULL);
    if (takes(option, "N"))
        return units_parse_count(joined, 0, INT64_MAX, &quantity, NULL);
    return strchr(option->value, ',') && loose_choice(option->value, ',', next) >= 0;
}

/* Removes only a pair of quotes around the whole text, with no more of their kind inside. */
static char *unquote(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        if (!g_str_has_prefix(text, quotes[i][0]))
            continue;
        const char *start = text + strlen(quotes[i][0]);
        const char *end = strstr(start, quotes[i][1]);
        if (end && g_str_equal(end, quotes[i][1]))
            return g_strndup(start, (size_t)(end - start));
    }
    return g_strdup(text);
}

/* The shell does not treat these as quotes, so it has split the value at a space. */
static bool opens_typographic_quote(const char *text)
{
    for (size_t i = 2; i < G_N_ELEMENTS(quotes); i++)
        if (g_str_has_prefix(text, quotes[i][0]) && !strstr(text + 1, quotes[i][1]))
            return true;
    return false;
}

static bool check_path(const Option *option, const char *path, GError **error)
{
    if (g_str_equal(path, "-") && loose_choice("db|warc|cacert", '|', option->name) >= 0)
        return error_usage(error, "this must be a file, not standard input or output");
    return !g_str_has_prefix(path, "~/") ||
           error_usage(error,
                       "the shell expands ~ only at the start of a word, without quotes; "
                       "write --%s ~/FILE",
                       option->name);
}

static bool check_value(const Option *option, const char *value, const char *next, GError **error)
{
    /* An empty value is most often a shell variable that was not set. */
    if (*value == '\0')
        return error_usage(error, "the value is empty");
    if (strlen(value) > MAX_VALUE_LENGTH)
        return error_usage(error, "the value is longer than %d bytes", MAX_VALUE_LENGTH);
    if (opens_typographic_quote(value))
        return error_usage(error, "the shell does not know typographic quotes; use plain ones");
    if (next && *next && goes_on_in(option, value, next))
        return error_usage(error, "write '%s %s' as one word, without the space", value, next);
    if (strchr(option->value, '|') && loose_choice(option->value, '|', value) < 0)
        return error_usage(error, "'%s' is not one of %s", value, option->value);
    return !takes(option, "FILE") || check_path(option, value, error);
}

char *loose_value(const Option *option, const char *typed, const char *next, GError **error)
{
    if (takes(option, "OPTION"))
        return loose_option(typed).name;
    const bool names_a_file = takes(option, "FILE") && access(typed, F_OK) == 0;
    g_autofree char *value = names_a_file ? g_strdup(typed) : unquote(typed);
    if (!check_value(option, value, next, error))
        return NULL;
    return strchr(option->value, '|') ? g_strstrip(g_ascii_strdown(value, -1))
                                      : g_steal_pointer(&value);
}

/* Converts from the terminal's encoding. setlocale() is avoided, because it would change how
 * libraries compare letters and print numbers. */
static char *from_locale(const char *word)
{
    const locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale)
        return NULL;
    char *text = g_convert(word, -1, "UTF-8", nl_langinfo_l(CODESET, locale), NULL, NULL, NULL);
    freelocale(locale);
    return text;
}

char *loose_operand(const Command *command, const char *word)
{
    if (command_takes_files(command))
        return g_strdup(word);
    g_autofree char *converted = g_utf8_validate(word, -1, NULL) ? NULL : from_locale(word);
    const char *text = converted ? converted : word;
    return command_takes_query(command) ? g_strdup(text) : unquote(text);
}
