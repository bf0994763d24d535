#include "frontier/traps/pattern.h"

#include "base/decimal.h"
#include "frontier/traps/traits.h"
#include "web/domain.h"

enum {
    MAX_PARAMETERS = 6,
    /* Under a query, /code/log/src/a.c?n=1 and /code/log/man/b.1?n=1 share a folder pattern. */
    FOLDERS_KEPT_WITH_A_QUERY = 2,
    LONGEST_MONTH = 24, /* in a URL, escapes included */
};

static void append_span(GString *text, Span span)
{
    g_string_append_len(text, span.data, (gssize)span.length);
}

/* Numbers joined by dashes or signed are one number, as in a date, a UUID or a year below zero. */
static void append_blank(GString *text)
{
    if (g_str_has_suffix(text->str, "#-") || g_str_has_suffix(text->str, "/-"))
        g_string_truncate(text, text->len - 1);
    if (!g_str_has_suffix(text->str, "#"))
        g_string_append_c(text, '#');
}

/* "page7" keeps its name. In "7", "3fa2" and "x7kq" all of the word varies. */
static void append_word(GString *text, Span word)
{
    size_t letters = 0;
    while (letters < word.length && g_ascii_isalpha(word.data[letters]))
        letters++;
    const Span rest = span_slice(word, letters, word.length);
    const bool is_hex = strspn(word.data, "0123456789abcdef") >= word.length;
    const bool is_code = rest.length > 0 && (is_hex || decimal_value(rest) < 0);
    const bool has_name = !is_code && !traits_is_token(word) && !traits_is_month(word);
    if (has_name)
        append_span(text, span_slice(word, 0, letters));
    if (!has_name || rest.length > 0)
        append_blank(text);
}

static void append_blanked(GString *text, Span part)
{
    while (part.length > 0) {
        const Span before = part;
        const Span word = traits_next_word(&part);
        append_span(text, span_slice(before, 0, (size_t)(word.data - before.data)));
        if (word.length > 0)
            append_word(text, word);
    }
}

/* One word after a year is a month, in whatever language: /agenda/2027/janvier. */
static void append_path(GString *text, Span path)
{
    bool after_year = false;
    span_cut(&path, '/');
    while (path.data) {
        const Span segment = span_cut(&path, '/');
        g_string_append_c(text, '/');
        if (after_year && segment.length > 0 && segment.length <= LONGEST_MONTH &&
            strspn(segment.data, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%") >= segment.length)
            append_blank(text);
        else
            append_blanked(text, segment);
        const int64_t number = decimal_value(segment);
        after_year = number >= 1600 && number < 2500;
    }
}

/* The values of most parameters say which page is meant. These say what kind of page. */
static bool chooses_a_view(Span name)
{
    static const char *const names[] = {"a",  "act",  "action", "cmd",  "do",   "format",
                                        "op", "mode", "tab",    "task", "view", NULL};
    return traits_is_one_of(name, names);
}

/* The "Special:Search/" of "Special:Search/otter" and the "Talk:" of "Talk:Otter"; else empty. */
static Span namespace_of(Span value)
{
    const size_t letters = strspn(value.data ? value.data : "", G_CSET_a_2_z G_CSET_A_2_Z "_");
    if (letters == 0 || letters >= value.length || value.data[letters] != ':')
        return (Span){0};
    const char *slash = memchr(value.data, '/', value.length);
    return span_slice(value, 0, (slash ? (size_t)(slash - value.data) : letters) + 1);
}

static void append_query(GString *text, Span query, bool with_namespaces)
{
    for (unsigned count = 0; query.data && count < MAX_PARAMETERS; count++) {
        const Span parameter = traits_next_parameter(&query);
        Span value = parameter;
        const Span name = span_cut(&value, '=');
        g_string_append_c(text, count == 0 ? '?' : '&');
        append_blanked(text, chooses_a_view(name) ? parameter : name);
        const Span space = with_namespaces ? namespace_of(value) : (Span){0};
        if (space.length > 0 && !chooses_a_view(name))
            append_blanked(g_string_append_c(text, '='), space);
    }
}

void pattern_write_host(const Url *url, bool join_subdomains, GString *text)
{
    append_span(g_string_truncate(text, 0), url->host);
    const size_t subdomain = join_subdomains ? (size_t)(domain_of(text->str) - text->str) : 0;
    if (subdomain > 0 && !span_equal((Span){text->str, subdomain}, SPAN("www.")))
        g_string_prepend(g_string_erase(text, 0, (gssize)subdomain), "*.");
}

/* The length of a blanked path's first `most` folders, and of none after one that varies. The last
 * segment is no folder, even with a slash after it. A namespace is one: /wiki/Talk:Otter. */
static size_t folders_length(Span path, unsigned most)
{
    size_t length = 1;
    for (size_t i = 1; i + 1 < path.length && most > 0; i++) {
        if (path.data[i] != '/' && path.data[i] != ':')
            continue;
        length = i + 1;
        most = path.data[i - 1] == '#' ? 0 : most - 1;
    }
    return length;
}

/* Where the last segment starts. */
static size_t last_segment(Span path)
{
    size_t start = path.length - 1;
    while (start > 0 && path.data[start - 1] != '/')
        start--;
    return start;
}

/* Turns /posts/otter/print into /posts/.../print. The path starts at `start`. */
static bool blank_last_folder(GString *text, size_t start)
{
    const Span path = span_slice(span_of_string(text), start, text->len);
    const size_t last = last_segment(path);
    if (last <= 1)
        return false;
    const size_t folder = last_segment(span_slice(path, 0, last));
    g_string_erase(text, (gssize)(start + folder), (gssize)(last - 1 - folder));
    g_string_insert(text, (gssize)(start + folder), "...");
    return true;
}

static void keep_folders(GString *text, size_t start, unsigned most)
{
    const Span path = span_slice(span_of_string(text), start, text->len);
    g_string_truncate(text, start + folders_length(path, most));
}

PatternBase pattern_base(const Url *url, bool join_subdomains, GString *buffer)
{
    pattern_write_host(url, join_subdomains, buffer);
    const PatternBase base = {buffer, buffer->len, url->query};
    append_path(buffer, url->path);
    if (buffer->len == base.host_length)
        g_string_append_c(buffer, '/');
    return base;
}

bool pattern_write(PatternKind kind, const PatternBase *base, GString *text)
{
    const size_t start = base->host_length;
    const bool has_query = base->query.data != NULL;
    append_span(g_string_truncate(text, 0), span_of_string(base->text));
    switch (kind) {
    case PATTERN_VERSIONS:
        g_string_append(g_string_truncate(text, start), "/(old versions)");
        return true;
    case PATTERN_GROWN:
        if (!has_query)
            keep_folders(text, start, 1);
        g_string_append(text, has_query ? "?(growing queries)" : "(growing paths)");
        return true;
    case PATTERN_EXACT:
        append_query(text, base->query, true);
        return true;
    case PATTERN_FOLDER:
        keep_folders(text, start, has_query ? FOLDERS_KEPT_WITH_A_QUERY : G_MAXUINT);
        append_query(g_string_append(text, "..."), base->query, false);
        return true;
    case PATTERN_ENDING:
        return !has_query && blank_last_folder(text, start);
    default:
        g_string_truncate(text, start);
        return true;
    }
}
