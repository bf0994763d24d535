#include "crawl/websub/discovery.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/rules.h"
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

typedef struct {
    Crawl *crawl;
    Subscriptions *subscriptions;
} Discovery;

static bool reads_type(const void *state, const MimeType *type)
{
    const Discovery *discovery = state;
    if (!discovery->subscriptions)
        return false;
    g_autofree char *word = g_strconcat(" ", type->essence, " ", NULL);
    return strstr(FEED_TYPES, word) != NULL;
}

static bool needs_body(void *state, UrlId id)
{
    Discovery *discovery = state;
    return discovery->subscriptions && hubs_is_unread_feed(discovery->crawl->db, FEED_TYPES, id);
}

/* Earlier runs fetched these without reading them, or skipped them. */
static void queue_unread_feeds(Discovery *discovery)
{
    g_autoptr(GPtrArray) feeds =
        hubs_unread_feeds(discovery->crawl->db, FEED_TYPES, MAX_UNREAD_FEEDS);
    for (guint i = 0; i < feeds->len; i++) {
        const Url url = url_view(span_of(feeds->pdata[i]));
        recrawl_make_due(discovery->subscriptions->recrawl, &url);
    }
    g_autoptr(GPtrArray) skipped = hubs_skipped_feeds(discovery->crawl->db, MAX_UNREAD_FEEDS);
    for (guint i = 0; i < skipped->len; i++) {
        const Url url = url_view(span_of(skipped->pdata[i]));
        admit(discovery->crawl, &url,
              &(Arrival){.depth = DEPTH_UNKNOWN, .flags = URL_FOLLOWED | URL_VOUCHED});
    }
}

static char *resolve(Span reference, const Url *base)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url url;
    const bool usable = span_trim(reference).length > 0 &&
                        url_parse(reference, base, NULL, buffer, &url) &&
                        url.text.length <= MAX_URL_LENGTH;
    return usable ? span_dup(url.text) : NULL;
}

/* False if the links name no hub. One that names no self is taken to mean the URL at hand. */
static bool note_links(Discovery *discovery, const Job *job, HubLinks links, const Url *base)
{
    g_autofree char *hub = resolve(links.hub, base);
    if (!hub)
        return false;
    g_autofree char *self = resolve(links.self, base);
    const char *topic = self ? self : job->url->str;
    hubs_write(discovery->crawl->db, job->id, hub, topic);
    if (discovery->subscriptions)
        subscriptions_add(discovery->subscriptions, hub, topic);
    return true;
}

static bool note_header_links(Discovery *discovery, const RecordedPage *recorded)
{
    g_autofree char *hub = fields_link_target(recorded->response, SPAN("hub"));
    if (!hub)
        return false;
    g_autofree char *self = fields_link_target(recorded->response, SPAN("self"));
    return note_links(discovery, recorded->job, (HubLinks){span_of(hub), span_of(self)},
                      &recorded->job->request.url);
}

static bool note_page_links(Discovery *discovery, const Job *job, const HtmlPage *page)
{
    if (!page->hub_links.hub.data)
        return false;
    g_autofree char *stated = resolve(page->base, &job->request.url);
    const Url base = stated ? url_view(span_of(stated)) : job->request.url;
    return note_links(discovery, job, page->hub_links, &base);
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
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url url;
    if (entry->sitemap || ++entries->count > MAX_ENTRIES ||
        !url_parse(entry->url, &entries->job->request.url, NULL, buffer, &url))
        return;
    const Arrival arrival = {
        .depth = DEPTH_UNKNOWN, .parent = entries->job->id, .flags = URL_FOLLOWED};
    const UrlId id = seen_id(admit(crawl, &url, &arrival).seen);
    if (entry->modified)
        extensions_date_url(crawl, id, &url, entry->modified);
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
static bool note_feed_links(Discovery *discovery, const Job *job, Span feed)
{
    g_autoptr(SitemapReader) reader = sitemap_reader_new(feed);
    sitemap_reader_read(reader, MAX_FEED_BYTES, skip_entry, NULL);
    return note_links(discovery, job, sitemap_reader_hub_links(reader), &job->request.url);
}

static Reason read_feed(Discovery *discovery, const RecordedPage *recorded, bool has_hub)
{
    const Job *job = recorded->job;
    Reason cut = REASON_NONE;
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Span feed = coding_decode(recorded->response, MAX_FEED_BYTES, buffer, &cut);
    if (!has_hub && !note_feed_links(discovery, job, feed)) {
        /* What was lost on the way may have named one. */
        if (!recorded->response->failure)
            hubs_write(discovery->crawl->db, job->id, NULL, NULL);
        return REASON_NONE;
    }
    const Reason entries_cut =
        recorded->nofollow ? REASON_NONE : admit_entries(discovery->crawl, job, feed);
    return cut ? cut : entries_cut;
}

static Reason page_recorded(void *state, const RecordedPage *recorded)
{
    Discovery *discovery = state;
    const Job *job = recorded->job;
    const bool has_hub = note_header_links(discovery, recorded) ||
                         (recorded->page && note_page_links(discovery, job, recorded->page));
    if (reads_type(discovery, recorded->type))
        return read_feed(discovery, recorded, has_hub);
    if (!has_hub && recorded->row->flags & URL_DUE)
        hubs_forget(discovery->crawl->db, job->id);
    return REASON_NONE;
}

void discovery_attach(Crawl *crawl, Subscriptions *subscriptions)
{
    static const Extension hooks = {
        .free = g_free,
        .needs_body = needs_body,
        .reads_type = reads_type,
        .page_recorded = page_recorded,
    };
    Discovery *discovery = g_new(Discovery, 1);
    *discovery = (Discovery){crawl, subscriptions};
    extension_attach(crawl, &hooks, discovery);
    if (subscriptions) {
        crawl->mode.follows_feeds = true;
        queue_unread_feeds(discovery);
    }
}
