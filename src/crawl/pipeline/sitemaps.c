#include "crawl/pipeline/sitemaps.h"

#include "crawl/parts/sitemap_rights.h"
#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "store/recrawl/failing.h"
#include "store/recrawl/listings.h"
#include "store/responses.h"
#include "web/coding.h"
#include "web/fields.h"
#include "web/route.h"
#include "web/sitemap.h"

/* More than this many waiting are read at once, which bounds their memory. */
enum {
    MAX_WAITING = 3
};

typedef struct {
    Crawl *crawl;
    Job *job;
    unsigned hops;
    SitemapReader *reader;
    GString *entry_url;
    SitemapRights *rights;
    bool has_gained_rights; /* since it began */
    StoredResponse stored;
    Reason cut;
    GArray *entries; /* their ids */
    bool has_pages;
    bool is_in_queue;
    Usec read_again_at; /* 0 for the usual time */
} Reading;

/* Notes that a sitemap is now named more directly: by robots.txt, say, after it was guessed or
 * found in an index. With fewer hops it stays in the crawl even if that index drops it. */
static void note_naming(Crawl *crawl, UrlId id, unsigned hops)
{
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, NULL) || (row.hops <= hops && !(row.flags & URL_GUESSED)))
        return;
    UrlRow after = row;
    after.hops = MIN(row.hops, hops);
    after.flags &= ~(unsigned)URL_GUESSED;
    urls_update(crawl->urls, &row, &after);
    crawl_changed(crawl);
    admit_reconsider(crawl, id);
}

/* The sitemap may now speak for another host (parts/sitemap_rights.h). It is read again, so that
 * its entries on that host count as listed. */
static void read_with_more_rights(Crawl *crawl, UrlId id)
{
    for (const GList *node = crawl->sitemaps.head; node; node = node->next) {
        Reading *reading = node->data;
        reading->has_gained_rights |= reading->job->id == id;
    }
    UrlRow row;
    if (urls_get(crawl->urls, id, &row, NULL) && row.state == STATE_FETCHED)
        admit_requeue(crawl, id, 0);
}

/* `url` lies in `buffer`. */
static UrlId admit_named(Crawl *crawl, Span reference, const Url *base, unsigned hops,
                         GString *buffer, Url *url)
{
    if (!url_parse(reference, base, NULL, buffer, url) ||
        span_equal(url_target(url), SPAN("/robots.txt")))
        return 0;
    const Arrival arrival = {.depth = DEPTH_UNKNOWN, .flags = URL_SITEMAP, .hops = hops};
    const UrlId id = seen_id(admit(crawl, url, &arrival).seen);
    note_naming(crawl, id, hops);
    return id;
}

UrlId sitemaps_admit(Crawl *crawl, Span reference, const Url *base, const char *origin)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url url;
    const UrlId id = admit_named(crawl, reference, base, 0, buffer, &url);
    if (id && sitemap_rights_grant(crawl->db, id, &url, origin ? origin : SITEMAP_OWNER_ANY))
        read_with_more_rights(crawl, id);
    return id;
}

static UrlId admit_nested(Reading *reading, Span reference)
{
    Crawl *crawl = reading->crawl;
    Url url;
    const UrlId id = admit_named(crawl, reference, &reading->job->request.url, reading->hops + 1,
                                 reading->entry_url, &url);
    if (id && sitemap_rights_pass_on(reading->rights, crawl->db, id, &url))
        read_with_more_rights(crawl, id);
    return id;
}

static bool holds_id(const GArray *ids, UrlId id)
{
    for (guint i = 0; i < ids->len; i++)
        if (g_array_index(ids, UrlId, i) == id)
            return true;
    return false;
}

/* A sitemap that no robots.txt names any more is given one hop, as if an index had led to it.
 * recrawl/delisting.c then drops it, unless an index does list it. */
void sitemaps_drop_unnamed(Crawl *crawl, const char *origin, const GArray *named)
{
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_flush(crawl->urls);
    sitemap_owners_list_named(crawl->db, origin, before);
    for (guint i = 0; i < before->len; i++) {
        const UrlId id = g_array_index(before, UrlId, i);
        UrlRow row;
        if (holds_id(named, id) || sitemap_owners_remove(crawl->db, id, origin) > 0 ||
            !urls_get(crawl->urls, id, &row, NULL))
            continue;
        UrlRow after = row;
        after.hops = 1;
        urls_update(crawl->urls, &row, &after);
        EXTENSIONS_TELL(crawl, listing_changed, true);
    }
}

static UrlId admit_guess(Crawl *crawl, const Url *url, unsigned hops)
{
    g_autofree char *key = g_strconcat(SITEMAP_KEY_PREFIX, url->text.data, NULL);
    UrlRow row;
    if (admit_find(crawl, &(Url){.text = span_of(key)}, &row))
        return row.id;
    const Arrival guess = {
        .depth = DEPTH_UNKNOWN, .flags = URL_SITEMAP | URL_GUESSED, .hops = hops};
    return seen_id(admit(crawl, url, &guess).seen);
}

void sitemaps_guess(Crawl *crawl, const char *origin)
{
    g_autofree char *text = g_strconcat(origin, "/sitemap.xml", NULL);
    const Url url = url_view(span_of(text));
    admit_guess(crawl, &url, 0);
}

static void note_hint(Reading *reading, Usec end_of_day)
{
    if (end_of_day && (!reading->read_again_at || end_of_day < reading->read_again_at))
        reading->read_again_at = end_of_day;
}

static UrlId admit_page(Reading *reading, const SitemapEntry *entry)
{
    Crawl *crawl = reading->crawl;
    Url url;
    if (!url_parse(entry->url, &reading->job->request.url, NULL, reading->entry_url, &url))
        return 0;
    route_attach(settings_route_of(crawl->settings, entry->url), reading->entry_url, &url);
    /* A process that shares a crawl does not see the robots.txt of the others' hosts. */
    const bool is_own = crawl->mode.is_shared || sitemap_rights_cover(reading->rights, url.host);
    const Arrival arrival = {.depth = DEPTH_UNKNOWN,
                             .parent = reading->job->id,
                             .flags = URL_FOLLOWED | URL_VOUCHED |
                                      (is_own ? URL_IN_SITEMAP : URL_STRAY)};
    const UrlId id = seen_id(admit(crawl, &url, &arrival).seen);
    if (entry->modified)
        note_hint(reading, extensions_date_url(crawl, id, &url, entry->modified));
    reading->has_pages = true;
    return id;
}

static void add_entry(const SitemapEntry *entry, void *user)
{
    Reading *reading = user;
    const UrlId id =
        entry->sitemap ? admit_nested(reading, entry->url) : admit_page(reading, entry);
    if (id)
        g_array_append_val(reading->entries, id);
}

static void reading_free(gpointer pointer)
{
    Reading *reading = pointer;
    g_clear_pointer(&reading->reader, sitemap_reader_free);
    sitemap_rights_free(reading->rights);
    g_array_unref(reading->entries);
    g_string_free(reading->entry_url, TRUE);
    job_free(reading->job);
    g_free(reading);
}

/* A maintenance page, or an empty body, is no sitemap that has become empty. */
static bool is_no_sitemap(const Reading *reading)
{
    return reading->reader && reading->entries->len == 0 &&
           !sitemap_reader_has_root(reading->reader);
}

/* Replaces the sitemap's stored entries only if it was read whole, or is gone. After a cut, an
 * error or a maintenance page the old entries stay, and any new ones join them. After a redirect
 * the target takes them over until it has been read. */
static void store_entries(Crawl *crawl, const Reading *reading)
{
    Db *db = crawl->db;
    const UrlId id = reading->job->id;
    const int status = reading->stored.status;
    if (is_no_sitemap(reading) && listings_has_entries(db, id)) {
        const Failing failing = {crawl->now, JUDGEMENT_REFUSED, status, "no-sitemap"};
        failing_write(db, id, &failing);
    }
    const bool moves = status / 100 == 3 && reading->entries->len > 0;
    if (moves)
        listings_hand_over(db, id, g_array_index(reading->entries, UrlId, 0));
    const bool is_whole = moves || reading->stored.judgement == JUDGEMENT_GONE ||
                          (reading->stored.judgement == JUDGEMENT_WHOLE && reading->reader &&
                           !is_no_sitemap(reading));
    const bool differs = listings_write(db, id, reading->entries, !is_whole);
    EXTENSIONS_TELL(crawl, listing_changed, differs && is_whole);
}

static void conclude(Crawl *crawl, Reading *reading)
{
    Host *host = reading->job->host;
    UrlRow row;
    if (urls_get(crawl->urls, reading->job->id, &row, NULL)) {
        UrlRow after = row;
        after.state = STATE_FETCHED;
        after.reason = reading->cut;
        reading->stored.judgement = judgement_of(reading->stored.status, reading->cut);
        after.flags &= ~(unsigned)URL_DUE;
        if (reading->reader && reading->entries->len > 0)
            after.flags &= ~(unsigned)URL_GUESSED;
        admit_update(crawl, host, &row, &after);
        responses_forget(crawl->db, row.id);
        responses_write(crawl->db, row.id, &reading->stored);
        store_entries(crawl, reading);
        EXTENSIONS_TELL(crawl, sitemap_read, reading->job, &after, reading->read_again_at);
    }
    host->empty_sitemaps = reading->has_pages ? 0 : host->empty_sitemaps + 1;
    if (reading->is_in_queue)
        frontier_release(crawl->frontier, &host->queue, reading->job->id);
    if (reading->has_gained_rights)
        admit_requeue(crawl, reading->job->id, 0);
    host_cache_wake(crawl->hosts, host);
    reading_free(reading);
}

static void read_slice(void *state)
{
    Crawl *crawl = state;
    Reading *reading = g_queue_peek_head(&crawl->sitemaps);
    if (!reading || sitemap_reader_step(reading->reader, add_entry, reading))
        return;
    if (!reading->cut)
        reading->cut = sitemap_reader_cut(reading->reader);
    conclude(crawl, g_queue_pop_head(&crawl->sitemaps));
}

static void begin_reading(Crawl *crawl, Reading *reading, const Response *response)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Span body = coding_decode(response, SITEMAP_MAX_SIZE, buffer, &reading->cut);
    if (response->failure)
        reading->cut = response->failure;
    reading->reader = sitemap_reader_new(body);
    g_queue_push_tail(&crawl->sitemaps, reading);
    while (crawl->sitemaps.length > MAX_WAITING)
        read_slice(crawl);
}

/* Many sites send every unknown path to their start page, so a guess is followed only to another
 * name of a sitemap, such as /sitemap_index.xml. */
static void follow_redirect(Reading *reading, const UrlRow *row, const Url *target)
{
    if (!(row->flags & URL_GUESSED)) {
        add_entry(&(SitemapEntry){.url = target->text, .sitemap = true}, reading);
    } else if (g_regex_match_simple("^[^?]*(sitemap|\\.xml)", target->path.data,
                                    G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        const UrlId id = admit_guess(reading->crawl, target, reading->hops + 1);
        sitemap_rights_pass_on(reading->rights, reading->crawl->db, id, target);
        g_array_append_val(reading->entries, id);
    }
}

static void take_response(Crawl *crawl, Job *job, const Response *response, bool is_in_queue)
{
    UrlRow row = {0};
    urls_get(crawl->urls, job->id, &row, NULL);
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){
        .crawl = crawl,
        .job = job,
        .hops = row.hops,
        .entry_url = g_string_new(NULL),
        .rights = sitemap_rights_read(crawl->db, job->id, &job->request.url),
        .is_in_queue = is_in_queue,
        .entries = g_array_new(FALSE, FALSE, sizeof(UrlId)),
        .stored = {.status = response->status,
                   .fetched_at = crawl->now,
                   .duration = response->duration,
                   .size = -1},
    };
    if (response->status / 100 == 2) {
        begin_reading(crawl, reading, response);
        return;
    }
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url target;
    if (response->status / 100 == 3 &&
        fields_location(response, &job->request.url, buffer, &target))
        follow_redirect(reading, &row, &target);
    conclude(crawl, reading);
}

void sitemaps_read(Crawl *crawl, Job *job, const Response *response)
{
    take_response(crawl, job, response, true);
}

void sitemaps_record_late(Crawl *crawl, Job *job, const Response *response)
{
    take_response(crawl, job, response, false);
}

static Usec work_time(const void *state)
{
    const Crawl *crawl = state;
    return crawl->sitemaps.length > 0 ? 0 : USEC_NEVER;
}

static void drop_all(void *state)
{
    Crawl *crawl = state;
    g_queue_clear_full(&crawl->sitemaps, reading_free);
}

void sitemaps_attach(Crawl *crawl)
{
    static const Extension hooks = {.free = drop_all, .work_time = work_time, .work = read_slice};
    extension_attach(crawl, &hooks, crawl);
}
