/* Leases on what several nodes may need. With --ip-delay, only an address's holder sends to it.
 * And a robots.txt that redirects to another node's host borrows that host from its owner.
 *
 * A lease lasts as long as its node's membership. It is given back when another node asks and it
 * has had its turn, or when it has long been unused. Whoever gets one assumes that it was used
 * just before. */
#include "base/hash.h"
#include "crawl/cluster/node.h"
#include "crawl/pipeline/pacing.h"

/* A host's key has this before its name, which may be an address too. */
#define HOST_MARK '@'

#define ADDRESS_TURN MILLISECONDS(200)
#define HOST_TURN SECONDS(5)
/* Added to --ip-delay. If no host has used the lease by then, none was waiting for its address. */
#define LINE_SLACK MILLISECONDS(10)
#define UNUSED_FOR SECONDS(30)
/* For this long after another node asked for a lease, this one reports more often, so as to hand
 * leases over sooner. */
#define ATTENTION SECONDS(1)

enum {
    MAX_WANTS = 2000
};

typedef enum {
    LEASE_FREE,
    LEASE_WANTED,
    LEASE_HELD,
    LEASE_ENDING, /* nothing more starts; it is released once all that has started is sent */
} LeaseState;

typedef struct {
    char *key;
    LeaseState state;
    Usec wanted_at;
    Usec turn_ends;
    Usec needed_until;
    bool is_in_use;
    GHashTable *waiting; /* of pinned Hosts; NULL for none */
} Lease;

struct Leases {
    GHashTable *by_key;
    GHashTable *unsettled; /* the Leases that are wanted, asked for or ending */
    bool has_hosts;
    Usec asked_at;
    Usec swept_at;
};

static void lease_free(gpointer pointer)
{
    Lease *lease = pointer;
    g_clear_pointer(&lease->waiting, g_hash_table_unref);
    g_free(lease->key);
    g_free(lease);
}

Leases *leases_new(void)
{
    Leases *leases = g_new0(Leases, 1);
    leases->by_key = g_hash_table_new_full(hash_string, g_str_equal, NULL, lease_free);
    leases->unsettled = g_hash_table_new(NULL, NULL);
    return leases;
}

void leases_free(Leases *leases)
{
    g_hash_table_unref(leases->unsettled);
    g_hash_table_unref(leases->by_key);
    g_free(leases);
}

static const char *host_of(const Lease *lease)
{
    return lease->key[0] == HOST_MARK ? lease->key + 1 : NULL;
}

static Lease *lease_for(Leases *leases, const char *key)
{
    Lease *lease = g_hash_table_lookup(leases->by_key, key);
    if (!lease) {
        lease = g_new0(Lease, 1);
        lease->key = g_strdup(key);
        g_hash_table_insert(leases->by_key, lease->key, lease);
        leases->has_hosts |= host_of(lease) != NULL;
    }
    return lease;
}

static char *key_of_host(const Host *host)
{
    return g_strdup_printf("%c%s", HOST_MARK, host->name);
}

/* An owner needs no lease on a host that it has never lent. */
static Lease *lease_for_host(ClusterNode *node, const Host *host)
{
    if (node_holds(node, host) && !node->leases->has_hosts)
        return NULL;
    g_autofree char *key = key_of_host(host);
    return node_holds(node, host) ? g_hash_table_lookup(node->leases->by_key, key)
                                  : lease_for(node->leases, key);
}

static bool use_or_await(ClusterNode *node, Lease *lease, Host *host)
{
    if (lease->state == LEASE_HELD) {
        lease->needed_until = node->crawl->now + node->crawl->settings->ip_delay + LINE_SLACK;
        return true;
    }
    if (!lease->waiting) {
        lease->waiting = g_hash_table_new(NULL, NULL);
        lease->wanted_at = node->crawl->now;
    }
    host->pins += g_hash_table_add(lease->waiting, host) ? 1 : 0;
    if (lease->state == LEASE_FREE)
        lease->state = LEASE_WANTED;
    g_hash_table_add(node->leases->unsettled, lease);
    return false;
}

bool leases_allow(void *state, Host *host, const AddressList *addresses)
{
    ClusterNode *node = state;
    Lease *host_lease = lease_for_host(node, host);
    if (host_lease && host_lease->state != LEASE_HELD)
        return use_or_await(node, host_lease, host);
    if (node->crawl->settings->ip_delay > 0 && addresses->count > 0) {
        const AddressText key = address_text(&addresses->items[0]);
        if (!use_or_await(node, lease_for(node->leases, key.text), host))
            return false;
    }
    return !host_lease || use_or_await(node, host_lease, host);
}

bool leases_cover_host(const Leases *leases, const Host *host)
{
    g_autofree char *key = key_of_host(host);
    const Lease *lease = g_hash_table_lookup(leases->by_key, key);
    return lease && lease->state >= LEASE_HELD;
}

bool leases_are_in_play(const Leases *leases, Usec now)
{
    return g_hash_table_size(leases->unsettled) > 0 || now < leases->asked_at + ATTENTION;
}

static void let_go(Lease *lease)
{
    lease->state = lease->waiting ? LEASE_WANTED : LEASE_FREE;
}

void leases_lose_all(Leases *leases)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, leases->by_key);
    for (gpointer lease; g_hash_table_iter_next(&each, NULL, &lease);)
        let_go(lease);
}

static void wake_waiting(Crawl *crawl, Lease *lease)
{
    g_autoptr(GHashTable) waiting = g_steal_pointer(&lease->waiting);
    if (!waiting)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, waiting);
    for (gpointer host; g_hash_table_iter_next(&each, &host, NULL);) {
        ((Host *)host)->pins--;
        host_cache_wake(crawl->hosts, host);
    }
}

/* A host's lease is remembered even when free: that is how its owner knows to ask for it. */
static gboolean sweep(G_GNUC_UNUSED gpointer key, gpointer value, gpointer user)
{
    Lease *lease = value;
    const ClusterNode *node = user;
    const Crawl *crawl = node->crawl;
    GHashTable *unsettled = node->leases->unsettled;
    if (lease->state == LEASE_HELD && crawl->now > lease->needed_until + UNUSED_FOR)
        g_hash_table_add(unsettled, lease);
    return lease->state == LEASE_FREE && !host_of(lease) &&
           !g_hash_table_contains(unsettled, lease);
}

static void mark_unsent_requests(ClusterNode *node)
{
    for (const GList *place = node->crawl->in_flight.jobs.head; place; place = place->next) {
        const Job *job = place->data;
        if (job->sent_at || job->request.addresses.count == 0)
            continue;
        const AddressText key = address_text(&job->request.addresses.items[0]);
        Lease *lease = g_hash_table_lookup(node->leases->by_key, key.text);
        if (lease && lease->state == LEASE_ENDING)
            lease->is_in_use = true;
    }
}

/* Whether the lease can be given back. The next holder of a host does not know its Crawl-delay or
 * Retry-After, so this node waits those out first. */
static bool is_quiet(Crawl *crawl, const Lease *lease)
{
    if (!host_of(lease))
        return !lease->is_in_use;
    const Host *host = host_cache_get(crawl->hosts, span_of(host_of(lease)));
    return host->in_flight == 0 && pace_due(&host->pace, crawl->settings->delay) <= crawl->now;
}

/* If a host's owner has not lent it in this time, the host must have asked for a long pause. It is
 * then set aside here too. */
static void stop_waiting_if_hopeless(ClusterNode *node, Lease *lease)
{
    Crawl *crawl = node->crawl;
    const Usec patience = PACE_PATIENCE + crawl->settings->delay + crawl->settings->timeout;
    if (!host_of(lease) || crawl->now < lease->wanted_at + patience)
        return;
    Host *host = host_cache_get(crawl->hosts, span_of(host_of(lease)));
    if (node_holds(node, host))
        return;
    wake_waiting(crawl, lease);
    pacing_set_aside(crawl, host, REASON_THROTTLED, crawl->now + patience);
    lease->state = LEASE_FREE;
}

/* True if any lease is ending. */
static bool end_turns(ClusterNode *node)
{
    bool any_ending = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, node->leases->unsettled);
    for (gpointer pointer; g_hash_table_iter_next(&each, &pointer, NULL);) {
        Lease *lease = pointer;
        if (lease->state == LEASE_HELD &&
            node->crawl->now >= MIN(lease->turn_ends, lease->needed_until))
            lease->state = LEASE_ENDING;
        else if (lease->state == LEASE_WANTED)
            stop_waiting_if_hopeless(node, lease);
        lease->is_in_use = false;
        any_ending |= lease->state == LEASE_ENDING;
    }
    return any_ending;
}

static json_t *describe(const Lease *lease)
{
    return host_of(lease) ? json_pack("[si]", lease->key, (int)cluster_partition_of(host_of(lease)))
                          : json_pack("[s]", lease->key);
}

void leases_fill_report(ClusterNode *node, json_t *fields)
{
    Leases *leases = node->leases;
    if (node->crawl->now > leases->swept_at + UNUSED_FOR) {
        leases->swept_at = node->crawl->now;
        g_hash_table_foreach_remove(leases->by_key, sweep, node);
    }
    if (end_turns(node))
        mark_unsent_requests(node);

    json_t *wanted = json_array();
    json_t *returned = json_array();
    GHashTableIter each;
    g_hash_table_iter_init(&each, leases->unsettled);
    for (gpointer pointer; g_hash_table_iter_next(&each, &pointer, NULL);) {
        Lease *lease = pointer;
        if (lease->state == LEASE_ENDING && is_quiet(node->crawl, lease)) {
            json_array_append_new(returned, describe(lease));
            let_go(lease);
        }
        if (lease->state == LEASE_WANTED && json_array_size(wanted) < MAX_WANTS)
            json_array_append_new(wanted, describe(lease));
        if (lease->state == LEASE_FREE)
            g_hash_table_iter_remove(&each);
    }
    json_object_set_new(fields, "want", wanted);
    json_object_set_new(fields, "give", returned);
}

static void take(ClusterNode *node, Lease *lease)
{
    Crawl *crawl = node->crawl;
    if (lease->state != LEASE_WANTED)
        return;
    Address address;
    if (host_of(lease)) {
        Pace *pace = &host_cache_get(crawl->hosts, span_of(host_of(lease)))->pace;
        pace->last_start = crawl->now;
        lease->turn_ends = pace_due(pace, crawl->settings->delay) + HOST_TURN;
    } else if (address_parse(span_of(lease->key), &address)) {
        schedule_used(host_cache_schedule(crawl->hosts), &address, crawl->now);
        lease->turn_ends = crawl->now + crawl->settings->ip_delay + ADDRESS_TURN;
    }
    lease->needed_until = lease->turn_ends;
    lease->state = LEASE_HELD;
    g_hash_table_remove(node->leases->unsettled, lease);
    wake_waiting(crawl, lease);
}

/* Another node wants the lease. Redis may name this node as the holder of one that is LEASE_FREE
 * here, because it owns the host or held the lease before a lost connection. That must be given
 * back too. */
static void note_asked(ClusterNode *node, Lease *lease)
{
    if (lease->state == LEASE_FREE)
        lease->state = LEASE_ENDING;
    g_hash_table_add(node->leases->unsettled, lease);
    node->leases->asked_at = node->crawl->now;
}

static void for_each_key(ClusterNode *node, const json_t *keys, void (*act)(ClusterNode *, Lease *))
{
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const char *key = json_string_value(json_array_get(keys, i));
        Lease *lease = key ? lease_for(node->leases, key) : NULL;
        if (lease && act)
            act(node, lease);
    }
}

void leases_take_reply(ClusterNode *node, const json_t *reply)
{
    for_each_key(node, json_object_get(reply, "lent"), NULL);
    for_each_key(node, json_object_get(reply, "granted"), take);
    for_each_key(node, json_object_get(reply, "asked"), note_asked);
}
