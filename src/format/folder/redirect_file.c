#include "format/folder/redirect_file.h"

#include "base/decimal.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/log.h"
#include "format/input/text_stream.h"

enum {
    MAX_MEBIBYTES = 16,
    /* These are tried one by one on every URL. */
    MAX_PATTERNS = 10000,
    /* Each may repeat the whole path, so this and a URL's length bound the destination. */
    MAX_DESTINATION = 2048,
    MAX_WARNINGS = 10,
};

typedef struct {
    char *from; /* a path in the form of a URL's, without a final slash */
    char *to;
    int status;
    bool is_forced;
    int64_t line;
} Rule;

struct RedirectFile {
    GPtrArray *rules;
    GPtrArray *patterns; /* the rules with a star or a placeholder, in order */
    GHashTable *exact;   /* for each other path, its first rule */
};

static void rule_free(Rule *rule)
{
    g_free(rule->from);
    g_free(rule->to);
    g_free(rule);
}

void redirect_file_free(RedirectFile *file)
{
    g_hash_table_unref(file->exact);
    g_ptr_array_unref(file->patterns);
    g_ptr_array_unref(file->rules);
    g_free(file);
}

/* A rule matches a path with or without its final slash. */
static Span without_final_slash(Span path)
{
    return span_slice(path, 0, path.length - span_has_suffix(path, SPAN("/")));
}

static Span take_word(Span *rest)
{
    *rest = span_trim(*rest);
    size_t length = 0;
    while (length < rest->length && !g_ascii_isspace(rest->data[length]))
        length++;
    const Span word = span_slice(*rest, 0, span_has_prefix(*rest, SPAN("#")) ? 0 : length);
    *rest = span_slice(*rest, word.length, rest->length);
    return word;
}

static bool is_place(Span word)
{
    return span_has_prefix(word, SPAN("/")) || span_has_prefix(word, SPAN("http://")) ||
           span_has_prefix(word, SPAN("https://"));
}

static void add_rule(const RedirectFile *file, Rule rule)
{
    Rule *kept = g_memdup2(&rule, sizeof rule);
    g_ptr_array_add(file->rules, kept);
    if (g_str_has_suffix(rule.from, "*") || strstr(rule.from, "/:"))
        g_ptr_array_add(file->patterns, kept);
    else if (!g_hash_table_contains(file->exact, rule.from))
        g_hash_table_insert(file->exact, rule.from, kept);
}

/* Returns why the line is not applied, or NULL. A rule for another host is no concern of ours. */
static const char *read_line(const RedirectFile *file, const Url *site, Span rest, int64_t line)
{
    const Span from = take_word(&rest);
    const Span to = take_word(&rest);
    Span code = take_word(&rest);
    if (from.length == 0)
        return NULL;
    if (span_contains(code, "=") || take_word(&rest).length > 0 ||
        (span_contains(to, "=") && !is_place(to)))
        return "it depends on the query or on the visitor";
    const bool is_forced = span_has_suffix(code, SPAN("!"));
    const int64_t status =
        code.length > 0 ? decimal_value(span_slice(code, 0, code.length - is_forced)) : 301;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url source;
    if (!is_place(from) || !is_place(to) || status < 200 || status > 599 ||
        !url_parse(from, site, NULL, buffer, &source))
        return "expected a path, a destination and perhaps a status";
    if (to.length > MAX_DESTINATION)
        return "its destination is over 2,048 bytes";
    if (span_equal(source.origin, site->origin))
        add_rule(file, (Rule){span_dup(without_final_slash(source.path)), span_dup(to), (int)status,
                              is_forced, line});
    return NULL;
}

RedirectFile *redirect_file_read(const char *path, const Url *site, GError **error)
{
    g_autoptr(TextStream) stream = text_stream_open(path, MAX_MEBIBYTES, error);
    if (!stream)
        return NULL;
    g_autoptr(RedirectFile) file = g_new(RedirectFile, 1);
    *file = (RedirectFile){g_ptr_array_new_with_free_func((GDestroyNotify)rule_free),
                           g_ptr_array_new(), g_hash_table_new(hash_string, g_str_equal)};
    for (int64_t line = 1, warnings = 0;; line++) {
        Span text;
        const TextStatus status = text_stream_await(stream, &text, error);
        if (status != TEXT_LINE)
            return status == TEXT_END ? g_steal_pointer(&file) : NULL;
        const char *problem = read_line(file, site, text, line);
        if (problem && warnings++ < MAX_WARNINGS)
            log_warning("%s, line %" G_GINT64_FORMAT " is not applied: %s", path, line, problem);
        if (file->patterns->len > MAX_PATTERNS) {
            error_usage(error, "at most %d rules can have a * or a placeholder", MAX_PATTERNS);
            text_stream_blame(stream, line, error);
            return NULL;
        }
    }
}

/* If `name` is given, `value` gets what that placeholder stands for. A final star is ":splat". */
static bool match(Span pattern, Span path, Span name, Span *value)
{
    while (pattern.data) {
        const Span wanted = span_cut(&pattern, '/');
        if (!pattern.data && span_has_suffix(wanted, SPAN("*"))) {
            const Span prefix = span_slice(wanted, 0, wanted.length - 1);
            if (!span_has_prefix(path, prefix))
                return false;
            if (span_equal(name, SPAN(":splat")))
                *value = path.data ? span_slice(path, prefix.length, path.length) : SPAN("");
            return true;
        }
        const Span segment = span_cut(&path, '/');
        const bool is_placeholder = span_has_prefix(wanted, SPAN(":"));
        if (is_placeholder ? segment.length == 0 : !span_equal(wanted, segment))
            return false;
        if (is_placeholder && span_equal(wanted, name))
            *value = segment;
    }
    return path.length == 0;
}

static const Rule *find_rule(const RedirectFile *file, Span path, bool has_file)
{
    g_autofree char *key = span_dup(without_final_slash(path));
    const Rule *exact = g_hash_table_lookup(file->exact, key);
    if (exact && has_file && !exact->is_forced)
        exact = NULL;
    for (guint i = 0; i < file->patterns->len; i++) {
        const Rule *rule = file->patterns->pdata[i];
        if (exact && rule->line > exact->line)
            break;
        Span unused;
        if ((!has_file || rule->is_forced) && match(span_of(rule->from), path, (Span){0}, &unused))
            return rule;
    }
    return exact;
}

/* A colon that starts no placeholder of the rule, as in "https://", stands for itself. */
static void fill_in(const Rule *rule, Span path, GString *target)
{
    for (const char *at = rule->to; *at;) {
        Span name = {at, 1};
        Span value = {0};
        if (*at == ':') {
            name.length += strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
            match(span_of(rule->from), path, name, &value);
        }
        const Span text = value.data ? value : name;
        g_string_append_len(target, text.data, (gssize)text.length);
        at += name.length;
    }
}

int redirect_file_apply(const RedirectFile *file, const Url *url, bool has_file, GString *target)
{
    const Rule *rule = find_rule(file, url->path, has_file);
    if (!rule)
        return 0;
    g_string_truncate(target, 0);
    fill_in(rule, url->path, target);
    if (url->query.data && !strpbrk(rule->to, "?#"))
        g_string_append_printf(target, "?%.*s", SPAN_ARGS(url->query));
    return rule->status;
}
