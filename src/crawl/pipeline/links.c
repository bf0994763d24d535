#include "crawl/pipeline/links.h"

#include "base/hash.h"
#include "crawl/pipeline/rules.h"
#include "crawl/pipeline/scope_growth.h"
#include "store/link_list.h"
#include "store/readers/link_faults.h"
#include "web/fields.h"
#include "web/route.h"
#include "web/unsafe.h"

/* Each link may repeat the base, so a small page could otherwise make gigabytes of URLs. */
#define MAX_BASE_BYTES_A_PAGE ((size_t)64 << 20)

#define MAX_BAD_HREFS_A_PAGE 1000

struct LinkRecorder {
    GString *base;
    GString *target;
    GArray *links; /* of StoredLink */
    GString *packed;
};

LinkRecorder *link_recorder_new(void)
{
    LinkRecorder *recorder = g_new(LinkRecorder, 1);
    *recorder = (LinkRecorder){
        .base = g_string_new(NULL),
        .target = g_string_new(NULL),
        .links = g_array_new(FALSE, FALSE, sizeof(StoredLink)),
        .packed = g_string_new(NULL),
    };
    return recorder;
}

void link_recorder_free(LinkRecorder *recorder)
{
    g_string_free(recorder->base, TRUE);
    g_string_free(recorder->target, TRUE);
    g_array_unref(recorder->links);
    g_string_free(recorder->packed, TRUE);
    g_free(recorder);
}

/* How much of the base URL an href's meaning depends on. "/about" means the same on every page of
 * an origin and "intro.html" on every page of a folder, so those pages share its entry in the cache
 * of aliases. "?page=2" needs all of the base. */
typedef enum {
    NEEDS_NOTHING,
    NEEDS_ORIGIN,
    NEEDS_FOLDER,
    NEEDS_ALL,
    NEED_KINDS,
} BaseNeed;

typedef struct {
    Crawl *crawl;
    LinkRecorder *recorder;
    Memo *aliases;
    const LinkSource *source;
    Referrer referrer;
    Url base;
    const Charset *charset;
    bool heeds_nofollow;
    double cash;
    /* Not with credentials, since each anchor must then be read for words such as "Delete". */
    bool uses_memo;
    Vouching vouching;
    uint64_t seeds[NEED_KINDS];
    size_t stored; /* in recorder->links */
    size_t bad_hrefs;
} Run;

/* A link with its keys in the memos. Those are made for a batch of links before any is looked up,
 * since otherwise each look-up would wait for memory. */
typedef struct {
    const Link *link;
    Span reference; /* without its fragment */
    uint64_t reference_key;
    uint64_t anchor_key;
} Keyed;

enum {
    BATCH = 32
};

static void set_base(Run *run, const Url *base, const Charset *charset)
{
    run->base = *base;
    run->charset = charset;
    Span folder = span_slice(base->text, 0, base->origin.length + base->path.length);
    while (folder.length > 0 && folder.data[folder.length - 1] != '/')
        folder.length--;
    const uint64_t seed = hash_secret() + (uintptr_t)charset;
    run->seeds[NEEDS_NOTHING] = seed;
    run->seeds[NEEDS_ORIGIN] = memo_key(base->origin, seed);
    run->seeds[NEEDS_FOLDER] = memo_key(folder, seed);
    run->seeds[NEEDS_ALL] = memo_key(base->text, seed + 1);
}

static BaseNeed base_need(Span reference)
{
    if (reference.length == 0 || reference.data[0] == '?' ||
        (unsigned char)reference.data[0] <= ' ')
        return NEEDS_ALL;
    if (reference.data[0] == '/')
        return NEEDS_ORIGIN;
    if (span_has_prefix(reference, SPAN("https://")) || span_has_prefix(reference, SPAN("http://")))
        return NEEDS_NOTHING;
    return NEEDS_FOLDER;
}

/* Two rare forms are not cached, since their key would not say all: "http:?a" takes the whole path
 * of the base, and the space in "a #b" is part of the URL while that in "a " is not. */
static bool can_be_remembered(Span reference)
{
    if (reference.length == 0)
        return true;
    return (unsigned char)reference.data[reference.length - 1] > ' ' &&
           (base_need(reference) != NEEDS_FOLDER || !memchr(reference.data, ':', reference.length));
}

static void note_unusable(Run *run, Span href)
{
    const HrefFault fault = unusable_link_fault(href);
    if (fault == HREF_HARMLESS || run->bad_hrefs++ >= MAX_BAD_HREFS_A_PAGE)
        return;
    page_bad_href_write(run->crawl->db, run->source->row->id, span_trim(href), fault);
    crawl_changed(run->crawl);
}

/* 0 if the reference is no http or https URL. */
static Seen resolve_and_admit(Run *run, const Link *link, Arrival arrival)
{
    Crawl *crawl = run->crawl;
    Url target;
    if (!url_parse(link->href, &run->base, run->charset, run->recorder->target, &target)) {
        note_unusable(run, link->href);
        return 0;
    }
    /* Another site's routes are not crawled, so it is asked for only once. */
    if (crawl->settings->render && span_equal(target.origin, run->referrer.url->origin))
        route_attach(route_of(link->href), run->recorder->target, &target);
    target = admit_normalize_as(crawl, &run->referrer, &target, arrival.flags);
    if (traits_grows(&run->source->job->request.url, &target))
        arrival.flags_if_new |= URL_GROWN;
    if (crawl->has_secrets && unsafe_anchor(&target, link->anchor))
        arrival.flags |= URL_UNSAFE;
    if (run->vouching == VOUCHES_FOR_SOME && arrival.flags & URL_FOLLOWED &&
        traps_vouches_for(crawl->traps, &target))
        arrival.flags |= URL_VOUCHED;
    const Admitted admitted = admit(crawl, &target, &arrival);
    if (admitted.is_new && arrival.flags & URL_VOUCHED)
        traps_note_new_link(crawl->traps, &target);
    return admitted.seen;
}

static Keyed keyed(const Run *run, const Link *link)
{
    Span rest = link->href;
    const Span reference = span_cut(&rest, '#');
    const uint64_t key = memo_key(reference, run->seeds[base_need(reference)]);
    memo_prefetch(run->aliases, key);
    return (Keyed){link, reference, key, anchors_key(run->crawl->anchors, link->anchor, link->rel)};
}

static UrlId find_target(Run *run, const Keyed *link, const Arrival *arrival)
{
    Arrival at_best = *arrival;
    if (run->vouching == VOUCHES_FOR_SOME && arrival->flags & URL_FOLLOWED)
        at_best.flags |= URL_VOUCHED;
    const Settings *settings = run->crawl->settings;
    const bool uses_memo = run->uses_memo && !(settings->render && route_of(link->link->href).data);
    Seen seen = 0;
    if (uses_memo && memo_get(run->aliases, link->reference_key, &seen) &&
        admit_is_needless(run->crawl, seen, &at_best))
        return seen_id(seen);

    seen = resolve_and_admit(run, link->link, *arrival);
    if (uses_memo && seen && can_be_remembered(link->reference))
        memo_put(run->aliases, link->reference_key, seen);
    return seen_id(seen);
}

/* A feed or an API document is no page, and is treated like an image. */
static bool is_resource(const Run *run, const Link *link)
{
    return link->kind == LINK_ASSET || (link->kind == LINK_ALTERNATE &&
                                        !run->crawl->mode.follows_feeds && link_is_to_data(link));
}

static unsigned flags_of(const Run *run, const Link *link, bool nofollow)
{
    const bool is_shown =
        link->kind == LINK_ASSET ||
        (link->kind == LINK_FRAME && settings_keep_requisites(run->crawl->settings));
    const unsigned flags = is_shown ? URL_ASSET | URL_REQUISITE : 0;
    if (is_resource(run, link))
        return flags | URL_ASSET;
    if (nofollow)
        return flags;
    return flags | URL_FOLLOWED | (run->vouching == VOUCHES_FOR_ALL ? URL_VOUCHED : 0);
}

static void add_link(Run *run, const Keyed *keys)
{
    const Link *link = keys->link;
    const UrlRow *row = run->source->row;
    const bool nofollow = run->heeds_nofollow && (link->nofollow || run->source->nofollow);
    const bool unfollowed = nofollow && !run->crawl->settings->follow_nofollow;
    const Arrival arrival = {
        .depth = depth_after(row->depth, link->kind),
        .parent = row->id,
        .flags = flags_of(run, link, unfollowed),
        .cash = unfollowed ? 0 : run->cash,
        .flags_if_new = run->vouching == VOUCHES_FOR_NEW && !unfollowed ? URL_VOUCHED : 0,
    };
    const UrlId target = find_target(run, keys, &arrival);
    if (!target)
        return;
    g_array_index(run->recorder->links, StoredLink, run->stored++) = (StoredLink){
        .target = target,
        .anchor_id = anchors_intern(run->crawl->anchors, keys->anchor_key, link->anchor, link->rel),
        .kind = (uint8_t)link->kind,
        .region = (uint8_t)link->region,
        .nofollow = nofollow,
    };
}

static void add_links(Run *run, const Link *links, size_t count)
{
    g_array_set_size(run->recorder->links, (guint)(run->stored + count));
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t size = MIN(count - first, BATCH);
        Keyed batch[BATCH];
        for (size_t i = 0; i < size; i++)
            batch[i] = keyed(run, &links[first + i]);
        for (size_t i = 0; i < size; i++)
            add_link(run, &batch[i]);
    }
}

static void add_header_link(const Link *link, void *run)
{
    add_links(run, link, 1);
}

static void store_links(Crawl *crawl, UrlId source, const StoredLink *links, size_t count)
{
    if (count > 0)
        link_list_write(crawl->db, source, links, count, crawl->link_recorder->packed);
    crawl->totals.links += (int64_t)count;
}

/* Never 0, which would mean that the links do not count. */
static double cash_per_link(const Crawl *crawl, const UrlRow *row, size_t link_count)
{
    const double cash = strategy_cash(crawl->settings->strategy, row->rank);
    return MAX(cash / (double)MAX(link_count, 1), G_MINDOUBLE);
}

static Reason add_body_links(Run *run, const Link *links, size_t count)
{
    const size_t kept = MIN(count, MAX_BASE_BYTES_A_PAGE / run->base.text.length);
    add_links(run, links, kept);
    return kept < count ? REASON_TRUNCATED : REASON_NONE;
}

static Reason add_resources(Run *run, const ResourceList *list)
{
    if (!list)
        return REASON_NONE;
    return add_body_links(run, (const Link *)(void *)list->links->data, list->links->len);
}

static Reason add_page_links(Run *run, const HtmlPage *page)
{
    const Url base = html_base_url(page, &run->base, run->recorder->base);
    set_base(run, &base, page->charset);
    return add_body_links(run, page->links, page->link_count);
}

Reason links_record(Crawl *crawl, const LinkSource *source)
{
    const Settings *settings = crawl->settings;
    Run run = {
        .crawl = crawl,
        .recorder = crawl->link_recorder,
        .aliases = seen_set_aliases(crawl->seen),
        .source = source,
        .referrer = {.url = &source->job->request.url,
                     .response = source->response,
                     .page = source->page},
        .heeds_nofollow =
            !settings->ignore_robots || !crawl_is_users_host(crawl, source->job->host),
        .cash = cash_per_link(crawl, source->row, source->page ? source->page->link_count : 1),
        .uses_memo = !crawl->has_secrets,
        .vouching = source->resources ? VOUCHES_FOR_NONE : traps_vouching(crawl->traps),
    };
    ranker_begin_page(&crawl->ranker);
    if (source->page)
        normalizer_note_page(crawl->normalizer, run.referrer.url, source->page);
    set_base(&run, &source->job->request.url, NULL);
    if (!source->job->kind->is_probe)
        fields_links(source->response, add_header_link, &run);
    const Reason cut =
        source->page ? add_page_links(&run, source->page) : add_resources(&run, source->resources);
    store_links(crawl, source->row->id, (const StoredLink *)(void *)run.recorder->links->data,
                run.stored);
    return cut;
}

/* A redirect's target is wanted for whatever its source was: as a page, an asset or a requisite.
 * Past MAX_REDIRECTS it is recorded, but not wanted. */
static Arrival redirect_arrival(Crawl *crawl, const UrlRow *row)
{
    const unsigned claims = URL_FOLLOWED | URL_ASSET | URL_REQUISITE;
    Arrival arrival = {
        .depth = row->depth,
        .parent = row->id,
        .flags = row->flags & (claims | URL_VOUCHED),
        .hops = row->hops + 1,
        .cash = cash_per_link(crawl, row, 1),
    };
    if (arrival.hops > MAX_REDIRECTS)
        arrival.flags &= ~claims;
    return arrival;
}

/* A Location without a fragment inherits that of the request (RFC 9110, 10.2.2). */
bool links_find_redirect_target(const Crawl *crawl, const Url *source, const Response *response,
                                GString *buffer, Url *target)
{
    Span reference = span_of(response_navigation(response));
    if (!(reference.data ? url_parse(reference, source, NULL, buffer, target)
                         : fields_location(response, source, buffer, target)))
        return false;
    if (!reference.data) {
        const Span location = response_field(response, SPAN("location"));
        reference = span_contains(location, "#") ? location : source->text;
    }
    route_attach(settings_route_of(crawl->settings, reference), buffer, target);
    return true;
}

UrlId links_record_redirect(Crawl *crawl, const Job *job, const UrlRow *row,
                            const Response *response)
{
    Url target;
    if (!links_find_redirect_target(crawl, &job->request.url, response,
                                    crawl->link_recorder->target, &target))
        return 0;
    target = admit_normalize_as(crawl, &(Referrer){.url = &job->request.url, .response = response},
                                &target, row->flags);
    const Arrival arrival = redirect_arrival(crawl, row);
    traps_note_redirect(crawl->traps, &job->request.url, row);
    if (row->depth == 0)
        scope_growth_follow_redirect(crawl, &job->request.url, &target);
    ranker_begin_page(&crawl->ranker);
    const StoredLink link = {.target = seen_id(admit(crawl, &target, &arrival).seen),
                             .kind = LINK_REDIRECT};
    store_links(crawl, row->id, &link, 1);
    return link.target;
}
