#include "crawl/parts/frontier.h"

enum {
    HEAD_SIZE = 32
};

struct Frontier {
    UrlTable *urls;
    bool is_breadth_first;
    GHashTable *held; /* ids */
};

typedef struct {
    UrlId id;
    Usec when;
} Retry;

Frontier *frontier_new(UrlTable *urls, Strategy strategy)
{
    Frontier *frontier = g_new(Frontier, 1);
    *frontier = (Frontier){urls, strategy == STRATEGY_BFS, g_hash_table_new(NULL, NULL)};
    return frontier;
}

void frontier_free(Frontier *frontier)
{
    g_hash_table_unref(frontier->held);
    g_free(frontier);
}

bool frontier_holds(const Frontier *frontier, UrlId id)
{
    return g_hash_table_contains(frontier->held, GUINT_TO_POINTER(id));
}

/* Breadth-first, new URLs join at the back, so a head that was read stays right. With any other
 * strategy one link can change which URL is first, and the table is asked each time. */
static bool head_stays_right(const Frontier *frontier, const HostQueue *queue)
{
    return frontier->is_breadth_first && !queue->head_is_postponed;
}

static bool ends_in_a_postponed_url(Frontier *frontier, const GArray *ids)
{
    UrlRow row;
    return frontier->is_breadth_first && ids->len > 0 &&
           urls_get(frontier->urls, g_array_index(ids, UrlId, ids->len - 1), &row, NULL) &&
           rank_is_postponed(row.rank);
}

static void refill(Frontier *frontier, HostQueue *queue)
{
    if (!queue->head)
        queue->head = g_array_new(FALSE, FALSE, sizeof(UrlId));
    g_array_set_size(queue->head, 0);
    queue->next = 0;
    /* The held URLs are read too, and dropped. Reading at least as many others keeps the cost of
     * each constant, however many are held. */
    const size_t wanted = head_stays_right(frontier, queue) ? MAX(HEAD_SIZE, queue->held) : 1;
    urls_list_queued(frontier->urls, queue->host, queue->held + wanted, queue->head);

    guint kept = 0;
    for (guint i = 0; i < queue->head->len; i++) {
        const UrlId id = g_array_index(queue->head, UrlId, i);
        if (!frontier_holds(frontier, id))
            g_array_index(queue->head, UrlId, kept++) = id;
    }
    g_array_set_size(queue->head, kept);
    queue->head_is_postponed = ends_in_a_postponed_url(frontier, queue->head);
}

static UrlId first_of_head(const HostQueue *queue)
{
    return queue->head && queue->next < queue->head->len
               ? g_array_index(queue->head, UrlId, queue->next)
               : 0;
}

static UrlId first_untried(Frontier *frontier, HostQueue *queue)
{
    if (queue->length <= queue->held)
        return 0;
    if (queue->preferred)
        return queue->preferred;
    if (!head_stays_right(frontier, queue) || !first_of_head(queue))
        refill(frontier, queue);
    return first_of_head(queue);
}

NextUrl frontier_peek(Frontier *frontier, HostQueue *queue, bool is_failing, Usec now)
{
    const Retry *retry = g_queue_peek_head(&queue->retries);
    const UrlId due = retry && retry->when <= now ? retry->id : 0;
    const UrlId untried = due && !is_failing ? 0 : first_untried(frontier, queue);
    return (NextUrl){untried ? untried : due, retry ? retry->when : USEC_NEVER};
}

void frontier_take(Frontier *frontier, HostQueue *queue, UrlId id)
{
    if (g_hash_table_add(frontier->held, GUINT_TO_POINTER(id))) {
        queue->next++;
        queue->held++;
        if (queue->preferred)
            frontier_drop_head(queue);
    } else {
        g_free(g_queue_pop_head(&queue->retries));
    }
}

void frontier_prefer(Frontier *frontier, HostQueue *queue, UrlId id)
{
    if (!frontier_holds(frontier, id))
        queue->preferred = id;
}

void frontier_release(Frontier *frontier, HostQueue *queue, UrlId id)
{
    g_hash_table_remove(frontier->held, GUINT_TO_POINTER(id));
    queue->held--;
}

void frontier_retry(HostQueue *queue, UrlId id, Usec when)
{
    Retry *retry = g_new(Retry, 1);
    *retry = (Retry){id, when};
    GList *before = queue->retries.tail;
    while (before && ((const Retry *)before->data)->when > when)
        before = before->prev;
    g_queue_insert_after(&queue->retries, before, retry);
}

void frontier_drop_head(HostQueue *queue)
{
    queue->preferred = 0;
    g_clear_pointer(&queue->head, g_array_unref);
}

void frontier_clear_queue(HostQueue *queue)
{
    frontier_drop_head(queue);
    g_queue_clear_full(&queue->retries, g_free);
}
