#include "cli/config_file.h"

#include "base/error.h"
#include "format/input/text_stream.h"
#include "format/input/typed_line.h"

enum {
    MAX_MEBIBYTES = 1,
    MAX_ENTRIES = 10000
};

#define BLANKS " \t"

const Option config_options[] = {
    {"config", "FILE",
     "Read options from this file, one a line, as in 'delay = 50ms'; 'url = URL' is a seed. The "
     "command line wins. Repeatable.",
     0},
    {0},
};

static bool is_end(const char *rest)
{
    rest += strspn(rest, BLANKS);
    return *rest == '\0' || *rest == '#';
}

/* Within double quotes, \" is a quote and \\ a backslash. Any other backslash stays, so that
 * "\.pdf$" means what it seems to. Within single quotes nothing is special. */
static char *read_quoted(const char *text, GError **error)
{
    const char quote = *text++;
    g_autoptr(GString) value = g_string_new(NULL);
    for (; *text && *text != quote; text++) {
        text += quote == '"' && text[0] == '\\' && (text[1] == '"' || text[1] == '\\');
        g_string_append_c(value, *text);
    }
    if (*text == quote && is_end(text + 1))
        return g_strdup(value->str);
    error_set(error, ERROR_USAGE, "%s",
              *text ? "text follows the closing quote" : "a quote is not closed");
    return NULL;
}

/* To the end of the line, or to a # that follows a blank. */
static char *read_unquoted(const char *text)
{
    size_t length = strcspn(text, BLANKS);
    while (!is_end(text + length)) {
        length += strspn(text + length, BLANKS);
        length += strcspn(text + length, BLANKS);
    }
    return g_strndup(text, length);
}

typedef struct {
    char *name;  /* as typed, without dashes */
    char *value; /* NULL if the line has none */
} Entry;

static void entry_clear(Entry *entry)
{
    g_free(entry->name);
    g_free(entry->value);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entry, entry_clear)

static bool read_entry(const char *line, Entry *entry, GError **error)
{
    if (g_regex_match_simple("^https?://", line, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        *entry = (Entry){g_strdup("url"), read_unquoted(line)};
        return true;
    }
    line += strspn(line, "-");
    const size_t length = strcspn(line, BLANKS "=:");
    entry->name = g_strdelimit(g_ascii_strdown(line, (gssize)length), "_", '-');
    const char *rest = line + length + strspn(line + length, BLANKS);
    rest += *rest == '=' || *rest == ':';
    rest += strspn(rest, BLANKS);
    if (is_end(rest))
        return true;
    entry->value = *rest == '"' || *rest == '\'' ? read_quoted(rest, error) : read_unquoted(rest);
    return entry->value != NULL;
}

static bool belongs_to_another(const Command *command, const char *name)
{
    if (command_option(command, name))
        return false;
    for (const Command *const *other = commands; *other; other++)
        if (command_option(*other, "config") && command_option(*other, name))
            return true;
    return false;
}

/* The command's own parser reads the entry, so it means just what it would on the command line. */
static Args *parse_entry(const Command *command, const Entry *entry, GError **error)
{
    char *name = (char *)command->name;
    if (g_str_equal(entry->name, "url"))
        return args_parse(command, 3, (char *[]){name, "--", entry->value, NULL}, error);
    g_autofree char *word = g_strconcat(entry->name[1] ? "--" : "-", entry->name,
                                        entry->value ? "=" : NULL, entry->value, NULL);
    return args_parse(command, 2, (char *[]){name, word, NULL}, error);
}

static bool add_line(const Command *command, Span text, Args *all, GError **error)
{
    g_autofree char *line = typed_line_copy(text);
    g_auto(Entry) entry = {0};
    if (is_end(line))
        return true;
    if (!read_entry(line, &entry, error))
        return false;
    const bool is_seed = g_str_equal(entry.name, "url");
    if (!*entry.name || (is_seed && !entry.value))
        return error_usage(error, "expected an option, as in 'url = https://example.org/'");
    if (g_str_equal(entry.name, "config"))
        return error_usage(error, "one file of options cannot name another");
    if (is_seed ? !command->operands : belongs_to_another(command, entry.name))
        return true;
    if (all->given->len + all->operand_count >= MAX_ENTRIES)
        return error_usage(error, "there are over %d options and seeds; give a list with -i",
                           MAX_ENTRIES);
    g_autoptr(Args) parsed = parse_entry(command, &entry, error);
    if (parsed)
        args_append(all, parsed);
    return parsed != NULL;
}

static bool add_file(const Command *command, const char *path, Args *all, GError **error)
{
    g_autoptr(TextStream) stream = text_stream_open(path, MAX_MEBIBYTES, error);
    if (!stream)
        return false;
    for (int64_t number = 1;; number++) {
        Span line;
        const TextStatus status = text_stream_await(stream, &line, error);
        if (status != TEXT_LINE)
            return status == TEXT_END;
        if (!add_line(command, line, all, error))
            return text_stream_blame(stream, number, error);
    }
}

bool config_files_apply(const Command *command, Args *args, GError **error)
{
    g_autoptr(GPtrArray) paths = args_values(args, "config");
    if (paths->len == 0)
        return true;
    g_autoptr(Args) all = args_new();
    for (guint i = 0; i < paths->len; i++)
        if (!add_file(command, paths->pdata[i], all, error))
            return args_blame("config", error);
    args_append(all, args);
    const Args typed = *args;
    *args = *all;
    *all = typed;
    return true;
}
