#include "crawl/websub/subscriptions.h"

#include "base/hash.h"
#include "base/log.h"
#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "crawl/websub/calls.h"
#include "store/recrawl/hubs.h"

#include <sys/random.h>

enum {
    MAX_SUBSCRIPTIONS = 10000,
    MAX_PAGES_OF_TOPIC = 10,
    STEPS = 100,
    /* A topic gets this many visits at once, and then one in each VISIT_INTERVAL. */
    VISITS_IN_A_BURST = 3,
};

#define VISIT_INTERVAL MINUTES(1)
#define BUSY_PAGE_WAIT SECONDS(1)

static Nonce nonce_new(void)
{
    Nonce nonce;
    uint8_t bytes[sizeof nonce.text / 2];
    if (getrandom(bytes, sizeof bytes, 0) != (ssize_t)sizeof bytes)
        g_error("the kernel gives no random bytes");
    for (size_t i = 0; i < sizeof bytes; i++)
        g_snprintf(&nonce.text[2 * i], 3, "%02x", bytes[i]);
    return nonce;
}

static void subscription_free(gpointer pointer)
{
    Subscription *subscription = pointer;
    g_free(subscription->hub);
    g_free(subscription->topic);
    g_free(subscription);
}

static guint hash_topic(gconstpointer pointer)
{
    const Subscription *subscription = pointer;
    return hash_string(subscription->hub) * 31 + hash_string(subscription->topic);
}

static gboolean have_same_topic(gconstpointer a, gconstpointer b)
{
    const Subscription *first = a;
    const Subscription *second = b;
    return g_str_equal(first->hub, second->hub) && g_str_equal(first->topic, second->topic);
}

static bool has_room(Subscriptions *all)
{
    if (g_hash_table_size(all->by_token) < MAX_SUBSCRIPTIONS)
        return true;
    if (!all->has_overflowed)
        log_warning("more than %d topics have a hub; the rest are only visited by the plan",
                    MAX_SUBSCRIPTIONS);
    all->has_overflowed = true;
    return false;
}

bool subscriptions_add(Subscriptions *all, const char *hub, const char *topic)
{
    if (g_hash_table_contains(all->by_topic,
                              &(Subscription){.hub = (char *)hub, .topic = (char *)topic}))
        return true;
    if (!has_room(all))
        return false;
    Subscription *subscription = g_new(Subscription, 1);
    *subscription = (Subscription){
        .hub = g_strdup(hub),
        .topic = g_strdup(topic),
        .host = calls_host_of(all, hub),
        .token = nonce_new(),
        .secret = nonce_new(),
    };
    g_hash_table_insert(all->by_token, subscription->token.text, subscription);
    g_hash_table_add(all->by_topic, subscription);
    heap_set(&all->calls, &subscription->call_timer, all->crawl->now);
    return true;
}

static bool add_stored(const char *hub, const char *topic, void *all)
{
    return subscriptions_add(all, hub, topic);
}

static void subscriptions_free(void *state)
{
    Subscriptions *all = state;
    heap_clear(&all->calls);
    heap_clear(&all->visits);
    heap_clear(&all->ready_hosts);
    g_hash_table_unref(all->hosts);
    g_hash_table_unref(all->by_topic);
    g_hash_table_unref(all->by_token);
    g_free(all);
}

/* Its callback then answers 410, which tells the hub. */
static void drop(Subscriptions *all, Subscription *subscription)
{
    heap_remove(&all->visits, &subscription->visit_timer);
    calls_leave_host(all, subscription->host);
    g_hash_table_remove(all->by_topic, subscription);
    g_hash_table_remove(all->by_token, subscription->token.text);
}

static void call_or_drop(Subscriptions *all, Subscription *subscription)
{
    g_autoptr(GPtrArray) pages =
        hubs_pages_of(all->crawl->db, subscription->hub, subscription->topic, 1);
    /* When no page names the topic any more, the hub is asked once to unsubscribe. The subscription
     * is kept until its next timer, so that the hub can verify that request. */
    const bool must_leave = subscription->was_verified && !subscription->is_leaving;
    if (pages->len == 0 && !must_leave) {
        drop(all, subscription);
        return;
    }
    if (subscription->is_leaving)
        subscription->unverified_calls = 0;
    subscription->is_leaving = pages->len == 0;
    calls_queue(all, subscription);
}

/* A response that is already on its way may be older than the hub's notice, yet would count as the
 * visit. So the visit waits for it. */
static bool is_being_fetched(Crawl *crawl, const GPtrArray *urls)
{
    for (guint i = 0; i < urls->len; i++) {
        const Url url = url_view(span_of(urls->pdata[i]));
        UrlRow row;
        if (admit_find(crawl, &url, &row) && frontier_holds(crawl->frontier, row.id))
            return true;
    }
    return false;
}

static void visit(Subscriptions *all, Subscription *subscription)
{
    Crawl *crawl = all->crawl;
    Heap *visits = &all->visits;
    const Usec allowed = subscription->visits_paid_until - (VISITS_IN_A_BURST - 1) * VISIT_INTERVAL;
    if (allowed > crawl->now) {
        heap_set(visits, &subscription->visit_timer, allowed);
        return;
    }
    g_autoptr(GPtrArray) urls =
        hubs_pages_of(crawl->db, subscription->hub, subscription->topic, MAX_PAGES_OF_TOPIC);
    if (urls->len == 0)
        return;
    g_ptr_array_add(urls, g_strdup(subscription->topic));
    if (is_being_fetched(crawl, urls)) {
        heap_set(visits, &subscription->visit_timer, crawl->now + BUSY_PAGE_WAIT);
        return;
    }
    for (guint i = 0; i < urls->len; i++) {
        const Url url = url_view(span_of(urls->pdata[i]));
        recrawl_make_due(all->recrawl, &url);
    }
    subscription->visits_paid_until =
        MAX(subscription->visits_paid_until, crawl->now) + VISIT_INTERVAL;
}

static Usec subscriptions_time(const void *state)
{
    const Subscriptions *all = state;
    return MIN(heap_first_key(&all->visits),
               MIN(heap_first_key(&all->calls), heap_first_key(&all->ready_hosts)));
}

/* NULL if nothing is due. */
static HeapNode *take_due(Heap *heap, Usec now)
{
    HeapNode *node = heap_first_key(heap) <= now ? heap_first(heap) : NULL;
    if (node)
        heap_remove(heap, node);
    return node;
}

static void subscriptions_work(void *state)
{
    Subscriptions *all = state;
    Crawl *crawl = all->crawl;
    for (int step = 0; step < STEPS && subscriptions_time(all) <= crawl->now; step++) {
        HeapNode *node = take_due(&all->visits, crawl->now);
        if (node)
            visit(all, HEAP_OWNER(node, Subscription, visit_timer));
        node = take_due(&all->calls, crawl->now);
        if (node)
            call_or_drop(all, HEAP_OWNER(node, Subscription, call_timer));
        node = take_due(&all->ready_hosts, crawl->now);
        if (node)
            calls_start(all, HEAP_OWNER(node, HubHost, timer));
    }
}

Subscriptions *subscriptions_attach(Crawl *crawl, Recrawl *recrawl, const char *callback_prefix)
{
    static const Extension hooks = {
        .free = subscriptions_free,
        .work_time = subscriptions_time,
        .work = subscriptions_work,
    };
    Subscriptions *all = g_new(Subscriptions, 1);
    *all = (Subscriptions){
        .crawl = crawl,
        .recrawl = recrawl,
        .callback_prefix = callback_prefix,
        .by_token = g_hash_table_new_full(hash_string, g_str_equal, NULL, subscription_free),
        .by_topic = g_hash_table_new(hash_topic, have_same_topic),
        .hosts = g_hash_table_new_full(hash_string, g_str_equal, NULL, calls_host_free),
    };
    hubs_each(crawl->db, add_stored, all);
    extension_attach(crawl, &hooks, all);
    return all;
}
