#include "crawl/url_finder.h"

#include "base/error.h"
#include "store/url_lookup.h"
#include "web/route.h"
#include "web/url_params.h"

/* A path is put behind this, to be normalised as the crawl's URLs were. It is never asked for. */
#define ANY_ORIGIN "https://host.invalid"

static bool find_page_or_sitemap(UrlTable *urls, const char *url, UrlRow *row)
{
    g_autofree char *sitemap = g_strconcat(SITEMAP_KEY_PREFIX, url, NULL);
    return urls_find(urls, span_of(url), row) || urls_find(urls, span_of(sitemap), row);
}

/* "example.org/a" may mean https or http. The https URL is preferred if it was fetched. */
static bool find_url(UrlTable *urls, const char *url, bool is_bare, UrlRow *row)
{
    const bool found = find_page_or_sitemap(urls, url, row);
    if (!is_bare || (found && row->state == STATE_FETCHED))
        return found;
    g_autofree char *plain = g_strconcat("http", url + strlen("https"), NULL);
    return find_page_or_sitemap(urls, plain, row) || found;
}

/* The crawl stores "/a?utm_source=x" as "/a". NULL if there is nothing to strip. */
static char *without_params(const Settings *settings, const char *text)
{
    const Url url = url_view(span_of(text));
    const ParamRules rules = {.strip = settings->strip_params,
                              .keep = settings->keep_params,
                              .session_id = url_ambiguous_id(url.text).value};
    GString *stripped = g_string_new(NULL);
    return g_string_free(stripped, !url_strip_params(&url, &rules, stripped, &(Url){0}));
}

static bool refuse_rivals(UrlTable *urls, PathMatch match, GError **error)
{
    g_autoptr(GString) one = g_string_new(NULL);
    g_autoptr(GString) other = g_string_new(NULL);
    urls_get(urls, match.id, &(UrlRow){0}, one);
    urls_get(urls, match.rival, &(UrlRow){0}, other);
    return error_usage(error, "several hosts have that path, as in %s and %s: give the whole URL",
                       one->str, other->str);
}

bool url_finder_find(Db *db, UrlTable *urls, const Settings *settings, const char *text,
                     UrlRow *row, GError **error)
{
    /* This also finds the nodes of an imported graph, whose names need not be URLs. */
    if (urls_find(urls, span_of(text), row))
        return true;
    const Span trimmed = span_trim(span_of(text));
    const bool is_path =
        span_has_prefix(trimmed, SPAN("/")) && !span_has_prefix(trimmed, SPAN("//"));
    g_autofree char *whole =
        g_strdup_printf("%s%.*s", is_path ? ANY_ORIGIN : "", SPAN_ARGS(trimmed));
    g_auto(TypedUrl) typed = {0};
    if (!url_parse_typed(span_of(whole), &typed, error))
        return false;

    const size_t skipped = is_path ? strlen(ANY_ORIGIN) : 0;
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Url plain = url_view(span_of(typed.url));
    const Span route = settings_route_of(settings, span_of(typed.route));
    const char *url = route_join(&plain, route, buffer).text.data;
    g_autofree char *stripped = without_params(settings, url);
    const char *const forms[] = {url, stripped, NULL};
    for (const char *const *form = forms; *form; form++) {
        const PathMatch match =
            is_path ? url_lookup_path(db, span_of(*form + skipped)) : (PathMatch){0};
        if (match.rival)
            return refuse_rivals(urls, match, error);
        if (is_path ? match.id && urls_get(urls, match.id, row, NULL)
                    : find_url(urls, *form, typed.bare, row))
            return true;
    }
    return db_check(db, error) &&
           error_failed(error, "%s is not known: no seed, sitemap or fetched page names it",
                        url + skipped);
}
