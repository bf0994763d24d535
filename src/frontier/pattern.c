#include "frontier/pattern.h"

#include "web/domain.h"

enum {
    /* Real paths repeat a segment now and then, as in /docs/api/docs/; few do it twice. */
    MAX_REPEATS = 1,
    MAX_SEGMENTS = 24,
    LEAST_HEX_TOKEN = 8,
    LEAST_TOKEN = 16,
    FIRST_YEAR = 1600,
    LAST_YEAR = 2499,
};

static void append_span(GString *pattern, Span span)
{
    g_string_append_len(pattern, span.data, (gssize)span.length);
}

static bool is_month(Span word)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (size_t i = 0; word.length >= 3 && i < G_N_ELEMENTS(months); i++)
        if (months[i][0] == (word.data[0] | 0x20) &&
            g_ascii_strncasecmp(months[i], word.data, word.length) == 0)
            return word.length == 3 || word.length == strlen(months[i]);
    return false;
}

/* A number, a hash, a month: a word that stands for any other of its kind. */
static bool is_variable(Span word)
{
    size_t digits = 0;
    size_t hex_digits = 0;
    for (size_t i = 0; i < word.length; i++) {
        digits += g_ascii_isdigit(word.data[i]);
        hex_digits += g_ascii_isxdigit(word.data[i]);
    }
    if (digits == 0)
        return is_month(word) || (hex_digits == word.length && word.length >= LEAST_HEX_TOKEN);
    return hex_digits == word.length || word.length >= LEAST_TOKEN;
}

/* Numbers joined by dashes or signed are one number, as in a date, a UUID or a year below zero. */
static void append_blank(GString *pattern)
{
    if (g_str_has_suffix(pattern->str, "#-") || g_str_has_suffix(pattern->str, "/-"))
        g_string_truncate(pattern, pattern->len - 1);
    if (!g_str_has_suffix(pattern->str, "#"))
        g_string_append_c(pattern, '#');
}

static void append_word(GString *pattern, Span word)
{
    if (is_variable(word)) {
        append_blank(pattern);
        return;
    }
    for (size_t i = 0; i < word.length; i++) {
        if (g_ascii_isdigit(word.data[i]))
            append_blank(pattern);
        else
            g_string_append_c(pattern, word.data[i]);
    }
}

static void append_blanked(GString *pattern, Span text)
{
    for (size_t at = 0; at < text.length;) {
        size_t end = at;
        while (end < text.length && g_ascii_isalnum(text.data[end]))
            end++;
        if (end > at) {
            append_word(pattern, span_slice(text, at, end));
        } else {
            /* The digits of an escape are part of a letter. */
            end = MIN(at + (text.data[at] == '%' ? 3 : 1), text.length);
            append_span(pattern, span_slice(text, at, end));
        }
        at = end;
    }
}

static bool repeats_segments(Span path)
{
    Span seen[MAX_SEGMENTS];
    size_t count = 0;
    size_t repeats = 0;
    for (Span rest = path; rest.data;) {
        if (count == MAX_SEGMENTS)
            return true;
        const Span segment = span_cut(&rest, '/');
        bool repeated = false;
        for (size_t i = 0; i < count && segment.length > 0 && !repeated; i++)
            repeated = span_equal(seen[i], segment);
        repeats += repeated;
        seen[count++] = segment;
    }
    return repeats > MAX_REPEATS;
}

/* Whether the query holds several values: "a=1&b=2", or a list such as "f=red,large". */
static bool combines_values(Span query)
{
    static const char *const separators[] = {"&", ",", ";", "|", "%2C", "%2c", "%7C", "%7c"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++)
        if (memmem(query.data, query.length, separators[i], strlen(separators[i])))
            return true;
    return false;
}

/* Takes 2027, 202701 and 20270102 alike. */
static int first_year(Span text)
{
    for (size_t at = 0; at < text.length; at++) {
        const size_t digits = strspn(text.data + at, "0123456789");
        int year = 0;
        for (size_t i = 0; i < 4 && (digits == 4 || digits == 6 || digits == 8); i++)
            year = year * 10 + text.data[at + i] - '0';
        if (year >= FIRST_YEAR && year <= LAST_YEAR)
            return year;
        at += digits;
    }
    return 0;
}

/* Returns whether it blanked a subdomain. */
static bool append_host(GString *pattern, Span host, bool join_subdomains)
{
    append_span(pattern, host);
    if (!join_subdomains)
        return false;
    const size_t subdomain = (size_t)(domain_of(pattern->str) - pattern->str);
    if (subdomain == 0 || span_equal((Span){pattern->str, subdomain}, SPAN("www.")))
        return false;
    g_string_prepend(g_string_erase(pattern, 0, (gssize)subdomain), "*.");
    return true;
}

/* Returns whether the query combines values. */
static bool append_query(GString *pattern, Span query)
{
    g_string_append_c(pattern, '?');
    if (combines_values(query)) {
        g_string_append(pattern, "*&*");
        return true;
    }
    Span value = query;
    const Span name = span_cut(&value, '=');
    if (value.data) {
        append_blanked(pattern, name);
        g_string_append_c(pattern, '=');
    }
    g_string_append_c(pattern, '*');
    return false;
}

PatternShape pattern_of(const Url *url, bool join_subdomains, GString *pattern)
{
    g_string_truncate(pattern, 0);
    PatternShape shape = {.any_subdomain = append_host(pattern, url->host, join_subdomains)};
    if (repeats_segments(url->path)) {
        g_string_append(pattern, "/(repeating segments)");
        shape.combines = true;
    } else {
        append_blanked(pattern, url->path);
        if (url->query.data)
            shape.combines = append_query(pattern, url->query);
    }
    shape.varies =
        shape.any_subdomain || shape.combines || url->query.data || strchr(pattern->str, '#');
    shape.year = shape.varies ? first_year(url_target(url)) : 0;
    return shape;
}
