#include "frontier/pattern.h"

#include "base/decimal.h"
#include "base/memo.h"
#include "web/domain.h"

#define GROWING_PATHS "/(growing paths)"

enum {
    /* Real paths repeat a segment now and then, as in /docs/api/docs/; few do it twice. */
    MAX_REPEATS = 1,
    MAX_SEGMENTS = 24,
    LEAST_CODE = 4,
    LEAST_DECIMAL_CODE = 6,
    LEAST_HEX_TOKEN = 8,
    LEAST_TOKEN = 16,
    LONGEST_MONTH = 24, /* in a URL, escapes included */
    SECONDS_A_YEAR = 31556952,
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

/* The word of letters and digits that starts at `at`, or else the one character or escape there. */
static Span piece_at(Span text, size_t at)
{
    size_t end = at;
    while (end < text.length && g_ascii_isalnum(text.data[end]))
        end++;
    if (end == at)
        end = MIN(at + (text.data[at] == '%' ? 3 : 1), text.length);
    return span_slice(text, at, end);
}

static void append_blanked(GString *pattern, Span text)
{
    for (size_t at = 0; at < text.length;) {
        const Span piece = piece_at(text, at);
        if (g_ascii_isalnum(piece.data[0]))
            append_word(pattern, piece);
        else
            append_span(pattern, piece);
        at += piece.length;
    }
}

/* Long, and with a digit in it or changing case more often than any name does. */
static bool is_token(Span word)
{
    size_t capitals = 0;
    for (size_t i = 1; i < word.length && word.length >= LEAST_TOKEN; i++)
        capitals += g_ascii_isupper(word.data[i]) && g_ascii_islower(word.data[i - 1]);
    return word.length >= LEAST_TOKEN && (is_variable(word) || capitals * 5 > word.length);
}

/* Takes 2027, 202701, 20270102 and Unix time, in seconds or milliseconds, alike. */
static int year_of(const char *digits, size_t count)
{
    const bool unix_time = count == 10 || count == 13;
    if (!unix_time && count != 4 && count != 6 && count != 8)
        return 0;
    const int64_t month = count == 6 || count == 8 ? decimal_value((Span){digits + 4, 2}) : 1;
    if (month < 1 || month > 12)
        return 0;
    const int64_t number = decimal_value((Span){digits, unix_time ? 10 : 4});
    const int64_t year = unix_time ? 1970 + number / SECONDS_A_YEAR : number;
    return year >= FIRST_YEAR && year <= LAST_YEAR ? (int)year : 0;
}

static void read_numbers(Span word, PatternShape *shape)
{
    for (size_t at = 0; at < word.length; at++) {
        const size_t start = at;
        for (; at < word.length && g_ascii_isdigit(word.data[at]); at++)
            shape->numbers = shape->numbers * 131 + (uint64_t)word.data[at];
        if (at > start && shape->year == 0)
            shape->year = year_of(word.data + start, at - start);
    }
}

/* Returns whether any word is a token. */
static bool read_words(Span text, PatternShape *shape)
{
    for (size_t at = 0; at < text.length;) {
        const Span piece = piece_at(text, at);
        if (is_token(piece))
            return true;
        if (piece.data[0] != '%')
            read_numbers(piece, shape);
        at += piece.length;
    }
    return false;
}

/* One word after a year is a month, in whatever language. */
static void append_path(GString *pattern, Span path)
{
    bool after_year = false;
    span_cut(&path, '/');
    while (path.data) {
        const Span segment = span_cut(&path, '/');
        g_string_append_c(pattern, '/');
        const size_t word = strspn(segment.data, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%");
        if (after_year && word > 0 && word == segment.length && word <= LONGEST_MONTH)
            append_blank(pattern);
        else
            append_blanked(pattern, segment);
        after_year = segment.length == 4 && strspn(segment.data, G_CSET_DIGITS) == 4 &&
                     year_of(segment.data, 4);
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

/* Such as "3fa2" or "x7kq", but not "page7"; or a long number that is a folder. */
static bool is_code(Span word, bool is_folder)
{
    if (word.length < LEAST_CODE || is_month(word))
        return false;
    const size_t letters = strspn(word.data, G_CSET_a_2_z G_CSET_A_2_Z);
    const size_t digits = strspn(word.data + letters, G_CSET_DIGITS);
    if (digits == word.length)
        return is_folder && digits >= LEAST_DECIMAL_CODE;
    return letters + digits < word.length || is_variable(word);
}

static uint64_t read_codes(Span path)
{
    uint64_t codes = 0;
    for (size_t at = 0; at < path.length;) {
        const Span piece = piece_at(path, at);
        at += piece.length;
        if (is_code(piece, at + 1 < path.length && path.data[at] == '/'))
            codes = memo_key(piece, codes);
    }
    return codes;
}

static bool is_separator(Span piece)
{
    static const char *const separators[] = {"&", ",", ";", "|", "+", "%2C", "%7C", "%2B", "%20"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators) && !g_ascii_isalnum(piece.data[0]); i++)
        if (span_equal_nocase(piece, span_of(separators[i])))
            return true;
    return false;
}

/* "a=1&b=2" has two, and so has a list such as "f=red,large". */
static unsigned count_values(Span query)
{
    unsigned values = query.data != NULL;
    for (size_t at = 0; query.data && at < query.length;) {
        const Span piece = piece_at(query, at);
        values += is_separator(piece);
        at += piece.length;
    }
    return values;
}

static bool is_page_number(Span parameter)
{
    static const char *const names[] = {"page",  "paged",  "pagenum",    "pg",
                                        "start", "offset", "limitstart", "st"};
    Span value = parameter;
    const Span name = span_cut(&value, '=');
    if (value.length == 0 || strspn(value.data, G_CSET_DIGITS) != value.length)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (span_equal_nocase(name, span_of(names[i])))
            return true;
    return false;
}

static bool has_page_number(Span query)
{
    while (query.data)
        if (is_page_number(span_cut(&query, '&')))
            return true;
    return false;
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

static void append_single_query(GString *pattern, Span query)
{
    g_string_append_c(pattern, '?');
    const Span name = span_cut(&query, '=');
    if (query.data) {
        append_blanked(pattern, name);
        g_string_append_c(pattern, '=');
    }
    g_string_append_c(pattern, '*');
}

static PatternKind append_target(GString *pattern, const Url *url, bool grown, PatternShape *shape)
{
    const size_t host_length = pattern->len;
    const bool has_token = read_words(url_target(url), shape);
    if (has_token || repeats_segments(url->path)) {
        g_string_append(pattern, has_token ? "/(long tokens)" : GROWING_PATHS);
        return has_token ? PATTERN_TOKEN : PATTERN_PATHS;
    }
    append_path(pattern, url->path);
    if (shape->values > 1) {
        g_string_append(pattern, "?*&*");
        return PATTERN_QUERIES;
    }
    if (shape->values == 1)
        append_single_query(pattern, url->query);
    if (shape->values == 1 || strchr(pattern->str, '#'))
        return PATTERN_PLAIN;
    if (!grown)
        return shape->any_subdomain ? PATTERN_PLAIN : PATTERN_NONE;
    g_string_append(g_string_truncate(pattern, host_length), GROWING_PATHS);
    return PATTERN_PATHS;
}

bool pattern_grows(const Url *source, const Url *target)
{
    const Span stem = span_slice(source->text, 0, source->origin.length + source->path.length);
    if (target->text.length <= stem.length || !span_has_prefix(target->text, stem))
        return false;
    if (target->path.length > source->path.length)
        return source->path.length > 1;
    return source->query.data && target->query.length > source->query.length &&
           count_values(target->query) > count_values(source->query);
}

PatternShape pattern_of(const Url *url, bool grown, bool join_subdomains, GString *pattern)
{
    g_string_truncate(pattern, 0);
    PatternShape shape = {
        .any_subdomain = append_host(pattern, url->host, join_subdomains),
        .values = count_values(url->query),
    };
    shape.kind = append_target(pattern, url, grown, &shape);
    shape.is_paged = shape.kind == PATTERN_QUERIES && has_page_number(url->query);
    if ((shape.kind == PATTERN_PLAIN || shape.kind == PATTERN_QUERIES) && !shape.year)
        shape.codes = read_codes(url->path);
    return shape;
}

PatternShape pattern_of_copies(const Url *url, bool join_subdomains, GString *pattern)
{
    g_string_truncate(pattern, 0);
    const bool any_subdomain = append_host(pattern, url->host, join_subdomains);
    g_string_append(pattern, "/(found on copies)");
    return (PatternShape){.kind = PATTERN_COPIES, .any_subdomain = any_subdomain};
}

bool pattern_swap_last_two(const Url *url, GString *swapped)
{
    const Span list = url->query.data ? url->query : url->path;
    Span first = {0};
    Span last = {0};
    for (size_t at = 0, start = 0; at < list.length;) {
        const Span piece = piece_at(list, at);
        at += piece.length;
        if (is_separator(piece) || piece.data[0] == '/') {
            start = at;
            continue;
        }
        if (last.data != list.data + start)
            first = last;
        last = span_slice(list, start, at);
    }
    if (!first.data || span_equal(first, last))
        return false;
    const char *after_first = first.data + first.length;
    g_string_truncate(swapped, 0);
    append_span(swapped, (Span){url->text.data, (size_t)(first.data - url->text.data)});
    append_span(swapped, last);
    append_span(swapped, (Span){after_first, (size_t)(last.data - after_first)});
    append_span(swapped, first);
    g_string_append(swapped, last.data + last.length);
    return true;
}
