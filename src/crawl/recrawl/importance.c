#include "crawl/recrawl/importance.h"

#include "store/link_list.h"

#define DAMPING 0.85F

/* Ids follow the crawl's order, so one sweep carries cash from a seed all the way down. The cash
 * that is still on its way after the last counts as held. */
enum {
    SWEEPS = 3,
    LINKS_PER_STEP = 200000,
    PAGE_COST = 50,
    MAX_KEPT_TARGETS = 4 << 20
};

struct Importance {
    float *estimate;
    size_t estimate_size;

    size_t size; /* of the next two, by URL id */
    float *cash;
    float *held;
    unsigned sweep;
    UrlId cursor;
    GArray *links;
    GArray *pages; /* of Source: those that have links, whose mean sets the scale */
    guint pages_done;

    /* The targets of the first pages, which spares the later sweeps the reading of them; then those
     * of the page in hand. */
    GArray *targets;
    guint kept_pages;
};

typedef struct {
    UrlId id;
    guint targets_end; /* if its targets are kept */
} Source;

Importance *importance_new(void)
{
    Importance *importance = g_new0(Importance, 1);
    importance->links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    importance->pages = g_array_new(FALSE, FALSE, sizeof(Source));
    return importance;
}

void importance_free(Importance *importance)
{
    g_free(importance->estimate);
    g_free(importance->cash);
    g_free(importance->held);
    g_array_unref(importance->links);
    g_array_unref(importance->pages);
    g_clear_pointer(&importance->targets, g_array_unref);
    g_free(importance);
}

void importance_begin(Importance *importance, Crawl *crawl)
{
    importance->size = (size_t)urls_last_id(crawl->urls) + 1;
    importance->held = g_new0(float, importance->size);
    importance->cash = g_new(float, importance->size);
    for (size_t id = 0; id < importance->size; id++)
        importance->cash[id] = 1;
    importance->sweep = 0;
    importance->cursor = 0;
    importance->pages_done = importance->kept_pages = 0;
    importance->targets = g_array_new(FALSE, FALSE, sizeof(UrlId));
    anchors_begin_census(crawl->anchors);
}

static bool carries_cash(const Importance *importance, UrlId source, const StoredLink *link)
{
    return link->kind <= LINK_REDIRECT && !link->nofollow && link->target != source &&
           link->target < importance->size;
}

/* Returns the work it took. */
static size_t hand_on(Importance *importance, UrlId source, guint first_target, guint end)
{
    const float cash = importance->cash[source];
    importance->held[source] += cash;
    importance->cash[source] = 0;
    const float share = DAMPING * cash / (float)MAX(end - first_target, 1);
    for (guint i = first_target; i < end; i++)
        importance->cash[g_array_index(importance->targets, UrlId, i)] += share;
    return end - first_target + PAGE_COST;
}

static void conclude(Importance *importance)
{
    for (size_t id = 0; id < importance->size; id++)
        importance->held[id] += importance->cash[id];
    double total = 0;
    for (guint i = 0; i < importance->pages->len; i++)
        total += importance->held[g_array_index(importance->pages, Source, i).id];
    const float scale = total > 0 ? (float)(importance->pages->len / total) : 1;
    for (size_t id = 0; id < importance->size; id++)
        importance->held[id] *= scale;

    g_free(importance->estimate);
    importance->estimate = g_steal_pointer(&importance->held);
    importance->estimate_size = importance->size;
    g_clear_pointer(&importance->cash, g_free);
    g_clear_pointer(&importance->targets, g_array_unref);
    g_array_set_size(importance->pages, 0);
}

static void append_targets(Importance *importance, UrlId source)
{
    const GArray *links = importance->links;
    guint count = importance->targets->len;
    g_array_set_size(importance->targets, count + links->len);
    for (guint i = 0; i < links->len; i++) {
        const StoredLink *link = &g_array_index(links, StoredLink, i);
        if (carries_cash(importance, source, link))
            g_array_index(importance->targets, UrlId, count++) = link->target;
    }
    g_array_set_size(importance->targets, count);
}

static size_t sweep_stored_page(Importance *importance, Crawl *crawl)
{
    const UrlId id = link_list_read_next(crawl->db, importance->cursor, importance->links);
    importance->cursor = id;
    if (!id)
        return 0;
    const bool is_first_sweep = importance->sweep == 0;
    if (is_first_sweep)
        anchors_count_used(crawl->anchors, (const StoredLink *)(void *)importance->links->data,
                           importance->links->len);
    if (id >= importance->size)
        return PAGE_COST;

    const guint kept = importance->targets->len;
    append_targets(importance, id);
    const Source source = {id, importance->targets->len};
    if (is_first_sweep)
        g_array_append_val(importance->pages, source);
    const size_t work = hand_on(importance, id, kept, source.targets_end);
    if (is_first_sweep && kept < MAX_KEPT_TARGETS)
        importance->pages_done = ++importance->kept_pages;
    else
        g_array_set_size(importance->targets, kept);
    return work;
}

/* Returns the work it took, or 0 at the end of a sweep. */
static size_t sweep_next_page(Importance *importance, Crawl *crawl)
{
    if (importance->pages_done == importance->kept_pages)
        return sweep_stored_page(importance, crawl);
    const Source *source = &g_array_index(importance->pages, Source, importance->pages_done);
    const guint first_target = importance->pages_done++ > 0 ? source[-1].targets_end : 0;
    importance->cursor = source->id;
    return hand_on(importance, source->id, first_target, source->targets_end);
}

bool importance_step(Importance *importance, Crawl *crawl)
{
    for (size_t work = 0; work < LINKS_PER_STEP && importance->sweep < SWEEPS;) {
        const size_t done = sweep_next_page(importance, crawl);
        if (done == 0) {
            importance->sweep++;
            importance->pages_done = 0;
        }
        work += done;
    }
    if (importance->sweep < SWEEPS || anchors_drop_some_unused(crawl->anchors))
        return true;
    conclude(importance);
    return false;
}

double importance_of(const Importance *importance, UrlId id)
{
    if (!importance->estimate)
        return 0;
    return id < importance->estimate_size ? importance->estimate[id] : 1;
}
