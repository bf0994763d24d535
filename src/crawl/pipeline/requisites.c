#include "crawl/pipeline/requisites.h"

#include "web/coding.h"
#include "web/resources/resource.h"

/* Neither budgets nor trap rules apply to requisites, so a server whose every stylesheet imports
 * new ones needs limits of its own: on the length of such a chain, and on the URLs that imported
 * sheets may name in one run. */
enum {
    MAX_NESTING = 8,
    MAX_ANCESTORS = 200, /* redirects count too */
    NESTED_LINKS_AT_FIRST = 10000,
    NESTED_LINKS_A_PAGE = 100,
};

bool requisites_are_named_by(const Crawl *crawl, const Url *url, const Response *response)
{
    if (!settings_want_requisites(crawl->settings) || response->status / 100 != 2)
        return false;
    const MimeType type = mime_of_response(response);
    return resource_names_others(url, &type);
}

/* How many stylesheets lie between this URL and its page. */
static unsigned nesting_of(Crawl *crawl, const UrlRow *row)
{
    unsigned nesting = 0;
    UrlRow above = *row;
    for (int step = 0; step < MAX_ANCESTORS; step++) {
        if (!above.parent || !urls_get(crawl->urls, above.parent, &above, NULL) ||
            !(above.flags & URL_PROBED))
            return nesting;
        nesting += above.status / 100 == 2;
    }
    return MAX_NESTING;
}

static void limit_nested_links(Crawl *crawl, unsigned nesting, ResourceList *list)
{
    const int64_t allowed = NESTED_LINKS_AT_FIRST + NESTED_LINKS_A_PAGE * crawl->totals.pages;
    const int64_t left = nesting < MAX_NESTING ? MAX(allowed - crawl->nested_links, 0) : 0;
    if (list->links->len > left) {
        g_array_set_size(list->links, (guint)left);
        list->is_cut = true;
    }
    crawl->nested_links += list->links->len;
}

ResourceList *requisites_find(Crawl *crawl, const Job *job, const UrlRow *row,
                              const Response *response, Reason *cut)
{
    if (!requisites_are_named_by(crawl, &job->request.url, response))
        return NULL;
    const MimeType type = mime_of_response(response);
    g_autoptr(GString) scratch = g_string_new(NULL);
    const Span body = coding_decode(response, (size_t)crawl->settings->max_size, scratch, cut);
    ResourceList *list = resource_list_new();
    resource_find_others(&type, body, list);

    const unsigned nesting = nesting_of(crawl, row);
    if (nesting > 0)
        limit_nested_links(crawl, nesting, list);
    if (response->failure)
        *cut = response->failure;
    else if (list->is_cut)
        *cut = REASON_TRUNCATED;
    return list;
}
