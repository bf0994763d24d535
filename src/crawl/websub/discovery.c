#include "crawl/websub/discovery.h"

#include "crawl/admit.h"
#include "crawl/recrawl/planner.h"
#include "crawl/rules.h"
#include "crawl/websub/subscriptions.h"
#include "store/recrawl/hubs.h"
#include "web/coding.h"
#include "web/fields.h"
#include "web/sitemap.h"

#define FEED_TYPES                                                                                 \
    " application/atom+xml application/rss+xml application/rdf+xml application/xml text/xml "

/* A feed is read in one go, so these bound the stall. Its newest entries come first. */
enum {
    MAX_FEED_BYTES = 2 * 1024 * 1024,
    MAX_ENTRIES = 1000,
    MAX_UNREAD_FEEDS = 1000,
};

bool discovery_wants_body(const Crawl *crawl, const MimeType *type)
{
    if (!crawl->subscriptions)
        return false;
    g_autofree char *word = g_strconcat(" ", type->essence, " ", NULL);
    return strstr(FEED_TYPES, word) != NULL;
}

bool discovery_needs_body(Crawl *crawl, UrlId id)
{
    return crawl->subscriptions && hubs_is_unread_feed(crawl->db, FEED_TYPES, id);
}

void discovery_queue_unread_feeds(Crawl *crawl)
{
    g_autoptr(GPtrArray) feeds = hubs_unread_feeds(crawl->db, FEED_TYPES, MAX_UNREAD_FEEDS);
    for (guint i = 0; i < feeds->len; i++) {
        const Url url = url_view(span_of(feeds->pdata[i]));
        crawl_make_due(crawl, crawl->now, &url);
    }
    g_autoptr(GPtrArray) skipped = hubs_skipped_feeds(crawl->db, MAX_UNREAD_FEEDS);
    for (guint i = 0; i < skipped->len; i++) {
        const Url url = url_view(span_of(skipped->pdata[i]));
        admit(crawl, &url, &(Arrival){.depth = DEPTH_UNKNOWN, .flags = URL_FOLLOWED | URL_VOUCHED});
    }
}

static char *resolve(Crawl *crawl, Span reference, const Url *base)
{
    Url url;
    const bool usable = span_trim(reference).length > 0 &&
                        url_parse(reference, base, NULL, crawl->resolved, &url) &&
                        url.text.length <= MAX_URL_LENGTH;
    return usable ? span_dup(url.text) : NULL;
}

/* False if the links name no hub. One that names no self is taken to mean the URL at hand. */
static bool note_links(Crawl *crawl, const Job *job, HubLinks links, const Url *base)
{
    g_autofree char *hub = resolve(crawl, links.hub, base);
    if (!hub)
        return false;
    g_autofree char *self = resolve(crawl, links.self, base);
    const char *topic = self ? self : job->url->str;
    hubs_write(crawl->db, job->id, hub, topic);
    if (crawl->subscriptions)
        subscriptions_add(crawl, hub, topic);
    return true;
}

static bool note_header_links(Crawl *crawl, const Discovery *discovery)
{
    g_autofree char *hub = fields_link_target(discovery->response, SPAN("hub"));
    if (!hub)
        return false;
    g_autofree char *self = fields_link_target(discovery->response, SPAN("self"));
    return note_links(crawl, discovery->job, (HubLinks){span_of(hub), span_of(self)},
                      &discovery->job->request.url);
}

static bool note_page_links(Crawl *crawl, const Job *job, const HtmlPage *page)
{
    if (!page->hub_links.hub.data)
        return false;
    g_autofree char *stated = resolve(crawl, page->base, &job->request.url);
    const Url base = stated ? url_view(span_of(stated)) : job->request.url;
    return note_links(crawl, job, page->hub_links, &base);
}

typedef struct {
    Crawl *crawl;
    const Job *job;
    int count;
} Entries;

/* As with a sitemap's, an entry has no depth until a link leads to it. */
static void admit_entry(const SitemapEntry *entry, void *user)
{
    Entries *entries = user;
    Crawl *crawl = entries->crawl;
    Url url;
    if (entry->sitemap || ++entries->count > MAX_ENTRIES ||
        !url_parse(entry->url, &entries->job->request.url, NULL, crawl->resolved, &url))
        return;
    const Arrival arrival = {
        .depth = DEPTH_UNKNOWN, .parent = entries->job->id, .flags = URL_FOLLOWED};
    const UrlId id = seen_id(admit(crawl, &url, &arrival).seen);
    if (entry->modified)
        planner_hint(crawl, id, &url, entry->modified);
}

static Reason admit_entries(Crawl *crawl, const Job *job, Span feed)
{
    Entries entries = {.crawl = crawl, .job = job};
    g_autoptr(SitemapReader) reader = sitemap_reader_new(feed);
    sitemap_reader_read(reader, MAX_FEED_BYTES, admit_entry, &entries);
    return entries.count > MAX_ENTRIES ? REASON_TRUNCATED : sitemap_reader_cut(reader);
}

static void skip_entry(G_GNUC_UNUSED const SitemapEntry *entry, G_GNUC_UNUSED void *user)
{
}

/* The hub may come after the entries, so finding it is a pass of its own. */
static bool note_feed_links(Crawl *crawl, const Job *job, Span feed)
{
    g_autoptr(SitemapReader) reader = sitemap_reader_new(feed);
    sitemap_reader_read(reader, MAX_FEED_BYTES, skip_entry, NULL);
    return note_links(crawl, job, sitemap_reader_hub_links(reader), &job->request.url);
}

static Reason read_feed(Crawl *crawl, const Discovery *discovery, bool has_hub)
{
    const Job *job = discovery->job;
    Reason cut = REASON_NONE;
    const Span feed = coding_decode(discovery->response, MAX_FEED_BYTES, crawl->body, &cut);
    if (!has_hub && !note_feed_links(crawl, job, feed)) {
        /* What was lost on the way may have named one. */
        if (!discovery->response->failure)
            hubs_write(crawl->db, job->id, NULL, NULL);
        return REASON_NONE;
    }
    const Reason entries_cut = discovery->nofollow ? REASON_NONE : admit_entries(crawl, job, feed);
    return cut ? cut : entries_cut;
}

Reason discovery_read(Crawl *crawl, const Discovery *discovery)
{
    const Job *job = discovery->job;
    const bool has_hub = note_header_links(crawl, discovery) ||
                         (discovery->page && note_page_links(crawl, job, discovery->page));
    if (discovery_wants_body(crawl, discovery->type))
        return read_feed(crawl, discovery, has_hub);
    if (!has_hub && discovery->row->flags & URL_DUE)
        hubs_forget(crawl->db, job->id);
    return REASON_NONE;
}
