#include "crawl/sessions.h"

#include "crawl/admit.h"
#include "crawl/job.h"
#include "crawl/queue.h"
#include "crawl/rules.h"
#include "web/fields.h"

#define AS_WRITTEN (G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED)

static bool fits_a_request_line(const char *text)
{
    while (g_ascii_isgraph(*text))
        text++;
    return *text == '\0';
}

/* The Location as it was written, on the target's origin. NULL if that is the target itself, or
 * anything but another spelling of it. */
static char *spelling_of(const Job *job, const Response *response, const Url *target)
{
    g_autofree char *location = span_dup(response_field(response, SPAN("location")));
    g_autoptr(GUri) base = g_uri_parse(job->url->str, AS_WRITTEN, NULL);
    g_autoptr(GUri) uri = g_uri_parse_relative(base, location, AS_WRITTEN, NULL);
    if (!uri || g_uri_get_path(uri)[0] != '/')
        return NULL;
    const char *query = g_uri_get_query(uri);
    g_autofree char *text =
        g_strdup_printf("%.*s%s%s%s", SPAN_ARGS(target->origin), g_uri_get_path(uri),
                        query ? "?" : "", query ? query : "");
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url again;
    const bool usable = !g_str_equal(text, target->text.data) && strlen(text) <= MAX_URL_LENGTH &&
                        fits_a_request_line(text) &&
                        url_parse(span_of(text), NULL, NULL, buffer, &again) &&
                        span_equal(again.text, target->text);
    return usable ? g_steal_pointer(&text) : NULL;
}

static bool remember(Crawl *crawl, UrlId id, char *spelling)
{
    if (spelling)
        g_hash_table_insert(crawl->sessions, GUINT_TO_POINTER(id), spelling);
    return spelling != NULL;
}

static bool was_turned_away(const UrlRow *row)
{
    return row->state == STATE_FETCHED && row->status / 100 == 3 &&
           !(row->flags & (URL_REVISITED | URL_DUE));
}

bool sessions_follow(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response)
{
    Url target;
    if (!response_redirects(response) ||
        !fields_location(response, &job->request.url, crawl->resolved, &target))
        return false;
    if (!span_equal(target.text, job->request.url.text)) {
        /* The id may come from a gate that the page sent us to. */
        UrlRow page;
        if (admit_find(crawl, &target, &page) && was_turned_away(&page) &&
            remember(crawl, page.id, spelling_of(job, response, &target)))
            admit_anew(crawl, page.id, URL_REVISITED);
        return false;
    }
    /* A cookie is tried first, by record.c, since the site may then do without the id. */
    g_autofree char *cookies = cookie_jar_header(crawl->setup.cookies, &target, crawl->now);
    const bool tries_cookie = cookies && response_field(response, SPAN("set-cookie")).data &&
                              !(row->flags & (URL_REVISITED | URL_DUE | URL_SITEMAP));
    if (job->in_session || tries_cookie ||
        !remember(crawl, job->id, spelling_of(job, response, &target)))
        return false;
    queue_retry(job->site, job->id, crawl->now);
    return true;
}

bool sessions_apply(Crawl *crawl, Job *job)
{
    const char *spelling = g_hash_table_lookup(crawl->sessions, GUINT_TO_POINTER(job->id));
    if (!spelling)
        return false;
    g_string_assign(job->url, spelling);
    job_url_changed(job);
    job->in_session = true;
    return true;
}

void sessions_forget(Crawl *crawl, UrlId id)
{
    g_hash_table_remove(crawl->sessions, GUINT_TO_POINTER(id));
}
