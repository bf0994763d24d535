#include "format/audit/ignore_file.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/log.h"
#include "format/input/text_stream.h"
#include "format/input/typed_line.h"

enum {
    MAX_MEBIBYTES = 16,
    /* These are tried one by one on every finding. */
    MAX_WILDCARD_ENTRIES = 1000,
    MAX_UNUSED_NAMED = 100,
};

/* What may stand between a rule and its pattern. */
#define RULE_ENDINGS " \t:,;"

typedef struct Entry {
    const AuditRule *rule; /* NULL for all */
    char *pattern;
    int64_t line;
    bool is_used;
    struct Entry *same_pattern; /* the previous entry with it */
} Entry;

struct IgnoreFile {
    char *name;
    GPtrArray *entries;
    GPtrArray *with_wildcard;
    GHashTable *exact; /* from a pattern without a star to its last entry */
};

static void entry_free(gpointer entry)
{
    g_free(((Entry *)entry)->pattern);
    g_free(entry);
}

void ignore_file_free(IgnoreFile *file)
{
    g_hash_table_unref(file->exact);
    g_ptr_array_unref(file->with_wildcard);
    g_ptr_array_unref(file->entries);
    g_free(file->name);
    g_free(file);
}

/* Where the path of "https://example.org/a" or of "example.org/a" begins. */
static size_t path_offset(const char *url)
{
    const size_t slash = strcspn(url, "/");
    const bool has_scheme = slash > 0 && g_str_has_prefix(url + slash - 1, "://");
    return has_scheme ? slash + 2 + strcspn(url + slash + 2, "/") : slash;
}

/* Spells a pattern as the crawl spells URLs: "Example.org" as "example.org/", and "/café" as
 * "/caf%C3%A9". A star may stand for part of the path, so letter case counts after one. */
static char *normalize(const char *typed)
{
    const size_t host_end = MIN(path_offset(typed), strcspn(typed, "*"));
    GString *pattern = g_string_ascii_down(g_string_new_len(typed, (gssize)host_end));
    for (const unsigned char *c = (const unsigned char *)typed + host_end; *c; c++)
        if (*c < 0x80)
            g_string_append_c(pattern, (char)*c);
        else
            g_string_append_printf(pattern, "%%%02X", *c);
    if (typed[host_end] == '\0')
        g_string_append_c(pattern, '/');
    return g_string_free(pattern, FALSE);
}

static bool add_entry(IgnoreFile *file, const AuditRule *rule, const char *typed, int64_t line,
                      GError **error)
{
    if (typed[0] == '^' || strstr(typed, "\\."))
        return error_usage(error, "a pattern is no regular expression: only * is special, as in "
                                  "https://example.org/old/*");
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.rule = rule, .pattern = normalize(typed), .line = line};
    g_ptr_array_add(file->entries, entry);
    if (strchr(entry->pattern, '*')) {
        g_ptr_array_add(file->with_wildcard, entry);
    } else {
        entry->same_pattern = g_hash_table_lookup(file->exact, entry->pattern);
        g_hash_table_insert(file->exact, entry->pattern, entry);
    }
    return file->with_wildcard->len <= MAX_WILDCARD_ENTRIES ||
           error_usage(error, "at most %d entries can have a *", MAX_WILDCARD_ENTRIES);
}

/* The words before any comment. A # within a word is the fragment of a URL. */
static GStrv split_words(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, " \t", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **piece = pieces; *piece && **piece != '#'; piece++)
        if (**piece)
            g_strv_builder_add(words, *piece);
    return g_strv_builder_end(words);
}

static bool is_pattern(const char *word)
{
    return strpbrk(word, "/.*") != NULL;
}

static bool read_line(IgnoreFile *file, Span text, int64_t line, GError **error)
{
    g_autofree char *whole = typed_line_copy(text);
    const size_t name_length = strcspn(whole, RULE_ENDINGS);
    const AuditRule *rule = audit_rule_named((Span){whole, name_length});
    const char *rest =
        rule ? whole + name_length + strspn(whole + name_length, RULE_ENDINGS) : whole;
    g_auto(GStrv) words = split_words(rest);
    if (!words[0])
        return !rule || add_entry(file, rule, "*", line, error);
    if (!rule && !is_pattern(words[0]))
        return error_usage(error,
                           "'%s' is no URL pattern, and none of the rules that "
                           "evcrawl-audit(1) lists",
                           words[0]);
    if (words[1] || !is_pattern(words[0]))
        return error_usage(error, "expected a rule, a URL pattern, or a rule and then a pattern; "
                                  "begin a comment with #");
    return add_entry(file, rule, words[0], line, error);
}

IgnoreFile *ignore_file_read(const char *path, GError **error)
{
    g_autoptr(TextStream) stream = text_stream_open(path, MAX_MEBIBYTES, error);
    if (!stream)
        return NULL;
    g_autoptr(IgnoreFile) file = g_new(IgnoreFile, 1);
    *file = (IgnoreFile){
        .name = g_strdup(text_stream_name(stream)),
        .entries = g_ptr_array_new_with_free_func(entry_free),
        .with_wildcard = g_ptr_array_new(),
        .exact = g_hash_table_new(hash_string, g_str_equal),
    };
    for (int64_t line = 1;; line++) {
        Span text;
        const TextStatus status = text_stream_await(stream, &text, error);
        if (status != TEXT_LINE)
            return status == TEXT_END ? g_steal_pointer(&file) : NULL;
        if (!read_line(file, text, line, error)) {
            text_stream_blame(stream, line, error);
            return NULL;
        }
    }
}

/* The pattern has a star. Taking the first place of each piece between two stars is always right,
 * so nothing is tried twice. */
static bool matches_wildcard(const char *pattern, const char *text)
{
    Span rest = span_of(pattern);
    const Span first = span_cut(&rest, '*');
    if (strncmp(text, first.data, first.length) != 0)
        return false;
    Span left = span_of(text + first.length);
    Span piece = span_cut(&rest, '*');
    for (; rest.data; piece = span_cut(&rest, '*')) {
        const char *found = memmem(left.data, left.length, piece.data, piece.length);
        if (!found)
            return false;
        left = span_slice(left, (size_t)(found - left.data) + piece.length, left.length);
    }
    return span_has_suffix(left, piece);
}

static bool use(Entry *entry, const AuditRule *rule)
{
    const bool applies = !entry->rule || entry->rule == rule;
    entry->is_used |= applies;
    return applies;
}

/* Every entry that matches is marked, so none is reported as unused because another came first. */
static bool match_text(const IgnoreFile *file, const AuditRule *rule, const char *text)
{
    bool found = false;
    for (Entry *entry = g_hash_table_lookup(file->exact, text); entry; entry = entry->same_pattern)
        found |= use(entry, rule);
    for (guint i = 0; i < file->with_wildcard->len; i++) {
        Entry *entry = file->with_wildcard->pdata[i];
        if ((!found || !entry->is_used) && matches_wildcard(entry->pattern, text))
            found |= use(entry, rule);
    }
    return found;
}

/* A path means one on the page's own site: "/blog*" is not for https://other.example/blog. */
static bool match_url(const IgnoreFile *file, const AuditRule *rule, const char *url,
                      const char *page)
{
    bool found = match_text(file, rule, url);
    const char *scheme_end = strstr(url, "://");
    if (scheme_end)
        found |= match_text(file, rule, scheme_end + strlen("://"));
    const size_t origin = path_offset(url);
    if (scheme_end && strncmp(url, page, origin + 1) == 0)
        found |= match_text(file, rule, url + origin);
    return found;
}

bool ignore_file_matches(const AuditRule *rule, const AuditFinding *finding, void *file)
{
    const bool by_page = match_url(file, rule, finding->url, finding->url);
    const bool by_target = finding->target && match_url(file, rule, finding->target, finding->url);
    return by_page || by_target;
}

static bool has_run(const Audit *audit, const AuditRule *rule)
{
    for (size_t i = 0; i < audit->check_count; i++)
        if (audit->checks[i].rule == rule)
            return audit->checks[i].coverage != CHECK_NOT_RUN;
    return false;
}

void ignore_file_warn_of_unused(const IgnoreFile *file, const Audit *audit)
{
    guint unused = 0;
    for (guint i = 0; i < file->entries->len; i++) {
        const Entry *entry = file->entries->pdata[i];
        if (entry->is_used || (entry->rule && !has_run(audit, entry->rule)) ||
            ++unused > MAX_UNUSED_NAMED)
            continue;
        const bool is_rule_alone = entry->rule && g_str_equal(entry->pattern, "*");
        log_warning("%s, line %" G_GINT64_FORMAT ": %s%s%s matches nothing", file->name,
                    entry->line, entry->rule ? entry->rule->name : "",
                    entry->rule && !is_rule_alone ? " " : "", is_rule_alone ? "" : entry->pattern);
    }
    if (unused > MAX_UNUSED_NAMED)
        log_warning("%s: entries that match nothing: %u in all", file->name, unused);
}
