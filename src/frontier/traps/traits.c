#include "frontier/traps/traits.h"

#include "base/decimal.h"

enum {
    LEAST_HEX_TOKEN = 7,
    LEAST_TOKEN = 16,
    SECONDS_A_YEAR = 31556952,
    FIRST_YEAR = 1600,
    LAST_YEAR = 2499,
};

static const char *const page_names[] = {"page",   "paged",      "pagenum", "pg",  "start",
                                         "offset", "limitstart", "st",      "ofs", NULL};

bool traits_is_one_of(Span word, const char *const *list)
{
    /* The first letter, made lower case, rules out nearly all. */
    const int first = word.length > 0 ? word.data[0] | 0x20 : 0;
    for (; *list; list++)
        if (**list == first && span_equal_nocase(word, span_of(*list)))
            return true;
    return false;
}

Span traits_next_word(Span *rest)
{
    size_t start = 0;
    while (start < rest->length && !g_ascii_isalnum(rest->data[start]))
        start = MIN(start + (rest->data[start] == '%' ? 3 : 1), rest->length);
    size_t end = start;
    while (end < rest->length && g_ascii_isalnum(rest->data[end]))
        end++;
    const Span word = span_slice(*rest, start, end);
    *rest = span_slice(*rest, end, rest->length);
    return word;
}

static bool starts_with_a_parameter(Span text)
{
    size_t length = 0;
    while (length < text.length && (g_ascii_isalnum(text.data[length]) || text.data[length] == '_'))
        length++;
    return length > 0 && length < text.length && text.data[length] == '=';
}

Span traits_next_parameter(Span *query)
{
    const Span all = *query;
    for (size_t i = 0; i < all.length; i++) {
        const Span rest = span_slice(all, i + 1, all.length);
        if (all.data[i] == '&' || (all.data[i] == ';' && starts_with_a_parameter(rest))) {
            *query = rest;
            return span_slice(all, 0, i);
        }
    }
    *query = (Span){0};
    return all;
}

bool traits_is_token(Span word)
{
    if (word.length < LEAST_HEX_TOKEN)
        return false;
    size_t digits = 0;
    size_t hex_digits = 0;
    size_t changes = 0; /* from a lower-case letter to a capital or a digit */
    for (size_t i = 0; i < word.length; i++) {
        digits += g_ascii_isdigit(word.data[i]);
        hex_digits += g_ascii_isxdigit(word.data[i]);
        changes += i > 0 && g_ascii_islower(word.data[i - 1]) && !g_ascii_islower(word.data[i]);
    }
    if (hex_digits == word.length && digits < word.length)
        return digits > 0 || word.length > LEAST_HEX_TOKEN;
    return word.length >= LEAST_TOKEN && (digits > 3 || changes * 5 > word.length);
}

bool traits_is_month(Span word)
{
    static const char *const months[] = {
        "january",   "february", "march",    "april",    "may", "june", "july", "august",
        "september", "october",  "november", "december", "jan", "feb",  "mar",  "apr",
        "jun",       "jul",      "aug",      "sep",      "oct", "nov",  "dec",  NULL};
    return word.length <= strlen("september") && traits_is_one_of(word, months);
}

/* Takes 2027, 202701, 20270102 and Unix time, in seconds or milliseconds, alike. */
static bool is_date(Span word)
{
    const size_t count = word.length;
    const bool is_unix_time = count == 10 || count == 13;
    if ((!is_unix_time && count != 4 && count != 6 && count != 8) || decimal_value(word) < 0)
        return false;
    const int64_t month = count == 6 || count == 8 ? decimal_value(span_slice(word, 4, 6)) : 1;
    const int64_t number = decimal_value(span_slice(word, 0, is_unix_time ? 10 : 4));
    const int64_t year = is_unix_time ? 1970 + number / SECONDS_A_YEAR : number;
    return month >= 1 && month <= 12 && year >= FIRST_YEAR && year <= LAST_YEAR;
}

/* The "7" of "page7"; empty if the word does not end in digits. */
static Span final_digits(Span word)
{
    size_t start = word.length;
    while (start > 0 && g_ascii_isdigit(word.data[start - 1]))
        start--;
    return span_slice(word, start, word.length);
}

static bool is_page_extension(Span word)
{
    static const char *const extensions[] = {"html", "htm", "php", "asp", "aspx", "jsp", NULL};
    return traits_is_one_of(word, extensions);
}

/* Reads a path or a query. One word may follow a year, for a month in any language. */
static void read_words(Span text, UrlTraits *traits)
{
    Span previous = {0};
    for (Span word; (word = traits_next_word(&text)).length > 0; previous = word) {
        if (is_page_extension(word))
            continue;
        const bool is_token = traits_is_token(word);
        const Span digits = is_token ? (Span){0} : final_digits(word);
        traits->has_token |= is_token;
        if (!traits->is_paged)
            traits->number = decimal_value(digits);
        traits->is_paged |= digits.length == word.length && traits_is_one_of(previous, page_names);
        const bool continues_date =
            traits->is_dated &&
            ((digits.length > 0 && word.length <= 3) || traits_is_month(word) || is_date(previous));
        traits->is_dated = is_date(digits) || continues_date;
    }
}

static unsigned count_list_items(Span value)
{
    unsigned items = 1;
    for (size_t i = 0; i < value.length; i++) {
        const Span escape = span_slice(value, i, MIN(i + 3, value.length));
        static const char *const escapes[] = {"%2c", "%7c", "%2b", "%20", NULL};
        items += strchr(",;|+", value.data[i]) || traits_is_one_of(escape, escapes);
    }
    return items;
}

static bool is_page_number(Span parameter)
{
    const Span name = span_cut(&parameter, '=');
    return traits_is_one_of(name, page_names) && decimal_value(parameter) >= 0;
}

static unsigned count_values(Span query)
{
    unsigned values = 0;
    while (query.data) {
        const Span parameter = traits_next_parameter(&query);
        values += is_page_number(parameter) ? 0 : count_list_items(parameter);
    }
    return values;
}

static bool is_url(Span value)
{
    static const char *const starts[] = {"/", "%2F", "%2f", "http:", "https:", "http%3", "https%3"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (span_has_prefix(value, span_of(starts[i])))
            return true;
    return false;
}

static const char *find_search(const Url *url)
{
    static const char *const marks[] = {
        "q=", "s=", "k=", "query=", "search=", "term=", "keyword=", "keywords="};
    for (Span rest = url->query; rest.data;) {
        Span value = traits_next_parameter(&rest);
        const Span parameter = value;
        span_cut(&value, '=');
        for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
            if (span_has_prefix(parameter, span_of(marks[i])) && decimal_value(value) < 0)
                return marks[i];
    }
    return span_contains(url->path, "/search/") ? "search/" : NULL;
}

UrlTraits traits_of(const Url *url)
{
    UrlTraits traits = {
        .values = count_values(url->query), .number = -1, .search = find_search(url)};
    read_words(url->path, &traits);
    for (Span rest = url->query; rest.data;) {
        Span parameter = traits_next_parameter(&rest);
        UrlTraits own = {.number = -1};
        read_words(parameter, &own);
        span_cut(&parameter, '=');
        traits.has_token |= own.has_token;
        if (is_url(parameter)) {
            traits.has_return_url = true;
            continue;
        }
        traits.number = traits.is_paged ? traits.number : own.number;
        traits.is_paged |= own.is_paged;
        traits.is_dated |= own.is_dated;
    }
    traits.is_dated &= !traits.is_paged;
    return traits;
}

bool traits_grows(const Url *source, const Url *target)
{
    const Span stem = span_slice(source->text, 0, source->origin.length + source->path.length);
    if (target->text.length <= stem.length || !span_has_prefix(target->text, stem))
        return false;
    if (target->path.length > source->path.length)
        return source->path.length > 1;
    return source->query.data && count_values(target->query) > count_values(source->query);
}

/* The "item" of /shop/item/17 and of /shop/item.php?id=17. */
static Span last_name(Span path)
{
    Span name = {0};
    for (Span word; (word = traits_next_word(&path)).length > 0;)
        if (final_digits(word).length == 0 && !is_page_extension(word) && !traits_is_token(word))
            name = word;
    return name;
}

bool traits_has_number(Span text, int64_t number)
{
    for (Span word; (word = traits_next_word(&text)).length > 0;)
        if (decimal_value(word) == number)
            return true;
    return false;
}

static bool has_number_near(Span text, int64_t number)
{
    for (Span word; (word = traits_next_word(&text)).length > 0;) {
        const int64_t found = decimal_value(final_digits(word));
        if (found >= 0 && ABS(found - number) <= 1)
            return true;
    }
    return false;
}

static bool is_in_the_same_folder(Span path, Span other)
{
    while (path.length > 0 && path.data[path.length - 1] != '/')
        path.length--;
    return path.length > 1 && span_has_prefix(other, path);
}

static bool is_of_the_same_kind(const Url *a, const Url *b)
{
    return span_equal(a->host, b->host) &&
           (span_equal(last_name(a->path), last_name(b->path)) ||
            (!a->query.data && is_in_the_same_folder(a->path, b->path)));
}

bool traits_is_entry(const Url *source, const UrlTraits *traits, const Url *target)
{
    if (traits->number < 0 || traits->is_dated || traits->has_token ||
        !traits_has_number(url_target(source), traits->number))
        return false;
    return !is_of_the_same_kind(source, target) &&
           !has_number_near(url_target(target), traits->number);
}
