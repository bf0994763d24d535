#include "web/text/query.h"

#include "base/error.h"
#include "web/url.h"

typedef struct {
    char *url;
    bool any_scheme;
    bool unwanted;
} SiteFilter;

typedef struct {
    Span text;
    bool unwanted;
    bool quoted;
} Piece;

/* Keyboards and word processors put in typographic ones. */
static bool is_quote(gunichar c)
{
    return c == '"' || c == U'“' || c == U'”' || c == U'„' || c == U'«' || c == U'»';
}

static bool ends_word(gunichar c)
{
    return g_unichar_isspace(c) || is_quote(c);
}

static const char *skip_until(const char *at, bool (*stops)(gunichar))
{
    while (*at && !stops(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    return at;
}

/* A quotation that is never closed runs to the end. */
static bool next_piece(const char **rest, Piece *piece)
{
    const char *at = *rest;
    while (g_unichar_isspace(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    if (!*at)
        return false;
    /* Two dashes start the name of an option, which is a thing to search for. */
    piece->unwanted = at[0] == '-' && at[1] != '-';
    at += piece->unwanted;
    piece->quoted = is_quote(g_utf8_get_char(at));
    const char *start = piece->quoted ? g_utf8_next_char(at) : at;
    const char *end = skip_until(start, piece->quoted ? is_quote : ends_word);
    piece->text = (Span){start, (size_t)(end - start)};
    *rest = piece->quoted && *end ? g_utf8_next_char(end) : end;
    return true;
}

/* What follows `name` in the piece; absent if it is no such operator. */
static Span operand(const Piece *piece, Span name)
{
    const Span text = piece->text;
    const bool named = !piece->quoted && text.length >= name.length &&
                       span_equal_nocase(span_slice(text, 0, name.length), name);
    return named ? span_slice(text, name.length, text.length) : (Span){0};
}

static bool add_site(Query *query, Span site, bool unwanted, GError **error)
{
    if (site.length == 0)
        return error_usage(error, "site: needs a host or the start of a URL, with no space before "
                                  "it, as in site:example.org/docs/");
    g_auto(TypedUrl) typed = {0};
    if (!url_parse_typed(site, &typed, error)) {
        g_prefix_error(error, "site: ");
        return false;
    }
    const SiteFilter filter = {g_steal_pointer(&typed.url), typed.bare, unwanted};
    g_array_append_val(query->sites, filter);
    return true;
}

static bool set_age(Query *query, Span age, bool unwanted, GError **error)
{
    static const struct {
        const char *name;
        int days;
    } ages[] = {{"day", 1}, {"week", 7}, {"month", 31}, {"year", 366}};
    if (unwanted)
        return error_usage(error, "age: cannot be negated");
    for (size_t i = 0; i < G_N_ELEMENTS(ages); i++) {
        if (span_equal_nocase(age, span_of(ages[i].name))) {
            const Usec limit = DAYS(ages[i].days);
            query->max_age = query->max_age ? MIN(query->max_age, limit) : limit;
            return true;
        }
    }
    return error_usage(error, "age: takes day, week, month or year, not '%.*s'", SPAN_ARGS(age));
}

static bool add_term(Query *query, const Piece *piece, GString *whole, GError **error)
{
    g_autoptr(Term) term = term_new(piece->text);
    if (!term)
        return error_usage(error,
                           "a phrase may have at most %d words, or characters of a script "
                           "without spaces",
                           TERM_MAX_WORDS);
    if (term->length == 0)
        return true;
    g_ptr_array_add(piece->unwanted ? query->unwanted : query->wanted, g_steal_pointer(&term));
    if (!piece->unwanted)
        g_string_append_printf(whole, "%.*s ", SPAN_ARGS(piece->text));
    return true;
}

static bool add_piece(Query *query, const Piece *piece, GString *whole, GError **error)
{
    const Span site = operand(piece, SPAN("site:"));
    const Span age = operand(piece, SPAN("age:"));
    if (site.data)
        return add_site(query, site, piece->unwanted, error);
    if (age.data)
        return set_age(query, age, piece->unwanted, error);
    return add_term(query, piece, whole, error);
}

static bool parse(Query *query, const char *text, GError **error)
{
    if (strlen(text) > QUERY_MAX_LENGTH)
        return error_usage(error, "a query may have at most %d bytes", QUERY_MAX_LENGTH);
    if (!g_utf8_validate(text, -1, NULL))
        return error_usage(error, "the query is not UTF-8");
    g_autoptr(GString) whole = g_string_new(NULL);
    for (Piece piece; next_piece(&text, &piece);) {
        if (!add_piece(query, &piece, whole, error))
            return false;
        if (query->wanted->len + query->unwanted->len + query->sites->len > QUERY_MAX_PARTS)
            return error_usage(error, "a query may have at most %d words, phrases and sites",
                               QUERY_MAX_PARTS);
    }
    if (query->wanted->len == 0 && query->sites->len == 0 && query->max_age == 0)
        return error_usage(error, "the query has nothing to look for: give a word of letters or "
                                  "digits, or site: or age:");
    query->whole = query->wanted->len > 1 ? term_new(span_of_string(whole)) : NULL;
    return true;
}

static void clear_site(gpointer filter)
{
    g_free(((SiteFilter *)filter)->url);
}

Query *query_parse(const char *text, GError **error)
{
    g_autoptr(Query) query = g_new0(Query, 1);
    query->wanted = term_array_new();
    query->unwanted = term_array_new();
    query->sites = g_array_new(FALSE, FALSE, sizeof(SiteFilter));
    g_array_set_clear_func(query->sites, clear_site);
    return parse(query, text, error) ? g_steal_pointer(&query) : NULL;
}

void query_free(Query *query)
{
    g_ptr_array_unref(query->wanted);
    g_ptr_array_unref(query->unwanted);
    g_clear_pointer(&query->whole, term_free);
    g_array_unref(query->sites);
    g_free(query);
}

static bool is_host_within(Span host, Span site)
{
    if (host.length < site.length)
        return false;
    const size_t start = host.length - site.length;
    return span_equal(span_slice(host, start, host.length), site) &&
           (start == 0 || host.data[start - 1] == '.');
}

static bool site_holds(const SiteFilter *filter, const Url *url)
{
    const Url site = url_view(span_of(filter->url));
    if (!filter->any_scheme)
        return span_has_prefix(url->text, site.text);
    const bool names_port = site.port != (site.https ? 443 : 80);
    return is_host_within(url->host, site.host) && (!names_port || url->port == site.port) &&
           span_has_prefix(url_target(url), url_target(&site));
}

bool query_admits_url(const Query *query, Span url)
{
    const Url view = url_view(url);
    bool is_asked = false;
    bool is_held = false;
    for (guint i = 0; i < query->sites->len; i++) {
        const SiteFilter *filter = &g_array_index(query->sites, SiteFilter, i);
        const bool holds = site_holds(filter, &view);
        if (holds && filter->unwanted)
            return false;
        is_asked |= !filter->unwanted;
        is_held |= holds;
    }
    return is_held || !is_asked;
}
