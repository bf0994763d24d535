#include "crawl/queue.h"

enum {
    HEAD_SIZE = 32
};

typedef struct {
    UrlId id;
    Usec when;
} Retry;

bool queue_holds(const Crawl *crawl, UrlId id)
{
    return g_hash_table_contains(crawl->held, GUINT_TO_POINTER(id));
}

/* Breadth-first, new URLs join at the back, so a head stays true. Otherwise any link can change
 * which URL is first, and the table is asked each time. */
static bool head_lasts(const Crawl *crawl, const SiteQueue *queue)
{
    return crawl->settings->strategy == STRATEGY_BFS && !queue->head_is_postponed;
}

static bool ends_in_a_postponed_url(Crawl *crawl, const GArray *ids)
{
    UrlRow row;
    return crawl->settings->strategy == STRATEGY_BFS && ids->len > 0 &&
           urls_get(crawl->urls, g_array_index(ids, UrlId, ids->len - 1), &row, NULL) &&
           rank_is_postponed(row.rank);
}

static void refill(Crawl *crawl, Site *site)
{
    SiteQueue *queue = &site->queue;
    if (!queue->head)
        queue->head = g_array_new(FALSE, FALSE, sizeof(UrlId));
    g_array_set_size(queue->head, 0);
    queue->next = 0;
    /* The held ones are among the rows read, so reading as many again keeps the cost linear. */
    const size_t wanted = head_lasts(crawl, queue) ? MAX(HEAD_SIZE, queue->held) : 1;
    urls_list_queued(crawl->urls, site->id, queue->held + wanted, queue->head);

    guint kept = 0;
    for (guint i = 0; i < queue->head->len; i++) {
        const UrlId id = g_array_index(queue->head, UrlId, i);
        if (!queue_holds(crawl, id))
            g_array_index(queue->head, UrlId, kept++) = id;
    }
    g_array_set_size(queue->head, kept);
    queue->head_is_postponed = ends_in_a_postponed_url(crawl, queue->head);
}

static UrlId first_of_head(const SiteQueue *queue)
{
    return queue->head && queue->next < queue->head->len
               ? g_array_index(queue->head, UrlId, queue->next)
               : 0;
}

static UrlId first_untried(Crawl *crawl, Site *site)
{
    if (site->queued <= site->queue.held)
        return 0;
    if (site->queue.preferred)
        return site->queue.preferred;
    if (!head_lasts(crawl, &site->queue) || !first_of_head(&site->queue))
        refill(crawl, site);
    return first_of_head(&site->queue);
}

UrlId queue_peek(Crawl *crawl, Site *site, Usec *later)
{
    const Retry *retry = g_queue_peek_head(&site->queue.retries);
    *later = retry ? retry->when : USEC_NEVER;
    const UrlId due = retry && retry->when <= crawl->now ? retry->id : 0;
    /* While a host is failing, only another URL can tell whether it is the host or the URL. */
    if (due && site->pace.ailing_count == 0)
        return due;
    const UrlId untried = first_untried(crawl, site);
    return untried ? untried : due;
}

void queue_take(Crawl *crawl, Site *site, UrlId id)
{
    SiteQueue *queue = &site->queue;
    if (g_hash_table_add(crawl->held, GUINT_TO_POINTER(id))) {
        queue->next++;
        queue->held++;
        if (queue->preferred)
            queue_drop_head(queue);
    } else {
        g_free(g_queue_pop_head(&queue->retries));
    }
}

void queue_prefer(Crawl *crawl, Site *site, UrlId id)
{
    if (!queue_holds(crawl, id))
        site->queue.preferred = id;
}

void queue_release(Crawl *crawl, Site *site, UrlId id)
{
    g_hash_table_remove(crawl->held, GUINT_TO_POINTER(id));
    site->queue.held--;
}

void queue_retry(Site *site, UrlId id, Usec when)
{
    Retry *retry = g_new(Retry, 1);
    *retry = (Retry){id, when};
    GList *before = site->queue.retries.tail;
    while (before && ((const Retry *)before->data)->when > when)
        before = before->prev;
    g_queue_insert_after(&site->queue.retries, before, retry);
}

void queue_drop_head(SiteQueue *queue)
{
    queue->preferred = 0;
    g_clear_pointer(&queue->head, g_array_unref);
}

void queue_clear(SiteQueue *queue)
{
    queue_drop_head(queue);
    g_queue_clear_full(&queue->retries, g_free);
}
