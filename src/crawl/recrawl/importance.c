#include "crawl/recrawl/importance.h"

#include "store/link_list.h"

#define DAMPING 0.85F

/* Ids follow the crawl's order, so one sweep carries cash from a seed all the way down. The cash
 * that is still on its way after the last counts as held. */
enum {
    SWEEPS = 3,
    LINKS_PER_STEP = 200000,
    PAGE_COST = 50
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
    GArray *pages; /* those that have links, whose mean sets the scale */
};

Importance *importance_new(void)
{
    Importance *importance = g_new0(Importance, 1);
    importance->links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    importance->pages = g_array_new(FALSE, FALSE, sizeof(UrlId));
    return importance;
}

void importance_free(Importance *importance)
{
    g_free(importance->estimate);
    g_free(importance->cash);
    g_free(importance->held);
    g_array_unref(importance->links);
    g_array_unref(importance->pages);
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
    labels_begin_census(crawl->labels);
}

static bool carries_cash(const Importance *importance, UrlId source, const StoredLink *link)
{
    return link->kind <= LINK_REDIRECT && !link->nofollow && link->target != source &&
           link->target < importance->size;
}

static void hand_on(Importance *importance, UrlId source, const StoredLink *links, size_t count)
{
    size_t takers = 0;
    for (size_t i = 0; i < count; i++)
        takers += carries_cash(importance, source, &links[i]);
    const float cash = importance->cash[source];
    importance->held[source] += cash;
    importance->cash[source] = 0;
    const float share = DAMPING * cash / (float)MAX(takers, 1);
    for (size_t i = 0; i < count; i++)
        if (carries_cash(importance, source, &links[i]))
            importance->cash[links[i].target] += share;
}

static void conclude(Importance *importance)
{
    for (size_t id = 0; id < importance->size; id++)
        importance->held[id] += importance->cash[id];
    double total = 0;
    for (guint i = 0; i < importance->pages->len; i++)
        total += importance->held[g_array_index(importance->pages, UrlId, i)];
    const float scale = total > 0 ? (float)(importance->pages->len / total) : 1;
    for (size_t id = 0; id < importance->size; id++)
        importance->held[id] *= scale;

    g_free(importance->estimate);
    importance->estimate = g_steal_pointer(&importance->held);
    importance->estimate_size = importance->size;
    g_clear_pointer(&importance->cash, g_free);
    g_array_set_size(importance->pages, 0);
}

/* Returns the work it took, or 0 at the end of a sweep. */
static size_t sweep_next_page(Importance *importance, Crawl *crawl)
{
    const UrlId id = link_list_read_next(crawl->db, importance->cursor, importance->links);
    importance->cursor = id;
    if (!id)
        return 0;
    const StoredLink *links = (const StoredLink *)(void *)importance->links->data;
    const size_t count = importance->links->len;
    if (importance->sweep == 0)
        labels_count_used(crawl->labels, links, count);
    if (id < importance->size) {
        hand_on(importance, id, links, count);
        if (importance->sweep == 0)
            g_array_append_val(importance->pages, id);
    }
    return count + PAGE_COST;
}

bool importance_step(Importance *importance, Crawl *crawl)
{
    for (size_t work = 0; work < LINKS_PER_STEP && importance->sweep < SWEEPS;) {
        const size_t done = sweep_next_page(importance, crawl);
        importance->sweep += done == 0;
        work += done;
    }
    if (importance->sweep < SWEEPS || labels_drop_some_unused(crawl->labels))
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
