/* Leases on what several nodes may need. With --ip-delay, only an address's holder sends to it.
 * And a robots.txt that redirects to another node's host borrows that host from its owner.
 *
 * A lease lasts as long as its node's membership. It is given back when another node asks and it
 * has had its turn, or when it has long been unused. Whoever gets one assumes that it was used
 * just before. */
#include "crawl/cluster/node.h"

#include "base/hash.h"
#include "crawl/dispatch.h"
#include "crawl/sites.h"

/* A host's key has this before its name, which may be an address too. */
#define HOST_MARK '@'

#define ADDRESS_TURN MILLISECONDS(200)
#define HOST_TURN SECONDS(5)
/* A host that stood in line would have come by now. */
#define LINE_SLACK MILLISECONDS(10)
#define UNUSED_FOR SECONDS(30)
/* For this long after it was last asked for a lease, a node listens closely for more. */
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
    GHashTable *waiting; /* of pinned Sites; NULL for none */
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

static char *key_of_host(const Site *site)
{
    return g_strdup_printf("%c%s", HOST_MARK, site->name);
}

/* An owner needs no lease on a host that it has never lent. */
static Lease *lease_for_host(ClusterNode *node, const Site *site)
{
    if (node_holds(node, site) && !node->leases->has_hosts)
        return NULL;
    g_autofree char *key = key_of_host(site);
    return node_holds(node, site) ? g_hash_table_lookup(node->leases->by_key, key)
                                  : lease_for(node->leases, key);
}

static bool use_or_await(Crawl *crawl, Lease *lease, Site *site)
{
    if (lease->state == LEASE_HELD) {
        lease->needed_until = crawl->now + crawl->settings->ip_delay + LINE_SLACK;
        return true;
    }
    if (!lease->waiting) {
        lease->waiting = g_hash_table_new(NULL, NULL);
        lease->wanted_at = crawl->now;
    }
    site->pins += g_hash_table_add(lease->waiting, site) ? 1 : 0;
    if (lease->state == LEASE_FREE)
        lease->state = LEASE_WANTED;
    g_hash_table_add(crawl->node->leases->unsettled, lease);
    return false;
}

bool cluster_has_leases(Crawl *crawl, Site *site, const AddressList *addresses)
{
    Lease *host = lease_for_host(crawl->node, site);
    if (host && host->state != LEASE_HELD)
        return use_or_await(crawl, host, site);
    if (crawl->settings->ip_delay > 0 && addresses->count > 0) {
        const AddressText key = address_text(&addresses->items[0]);
        if (!use_or_await(crawl, lease_for(crawl->node->leases, key.text), site))
            return false;
    }
    return !host || use_or_await(crawl, host, site);
}

bool leases_cover_host(const Leases *leases, const Site *site)
{
    g_autofree char *key = key_of_host(site);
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
    for (gpointer site; g_hash_table_iter_next(&each, &site, NULL);) {
        ((Site *)site)->pins--;
        sites_wake(crawl, site);
    }
}

/* A host's lease is remembered even when free: that is how its owner knows to ask for it. */
static gboolean sweep(G_GNUC_UNUSED gpointer key, gpointer value, gpointer user)
{
    Lease *lease = value;
    const Crawl *crawl = user;
    GHashTable *unsettled = crawl->node->leases->unsettled;
    if (lease->state == LEASE_HELD && crawl->now > lease->needed_until + UNUSED_FOR)
        g_hash_table_add(unsettled, lease);
    return lease->state == LEASE_FREE && !host_of(lease) &&
           !g_hash_table_contains(unsettled, lease);
}

static void mark_unsent_requests(Crawl *crawl)
{
    for (const GList *place = crawl->jobs.head; place; place = place->next) {
        const Job *job = place->data;
        if (job->sent_at || job->request.addresses.count == 0)
            continue;
        const AddressText key = address_text(&job->request.addresses.items[0]);
        Lease *lease = g_hash_table_lookup(crawl->node->leases->by_key, key.text);
        if (lease && lease->state == LEASE_ENDING)
            lease->is_in_use = true;
    }
}

/* The next holder of a host does not know what it has asked for, so that is waited out here. */
static bool is_quiet(Crawl *crawl, const Lease *lease)
{
    if (!host_of(lease))
        return !lease->is_in_use;
    const Site *site = sites_get(crawl, span_of(host_of(lease)));
    return site->in_flight == 0 && pace_due(&site->pace, crawl->settings->delay) <= crawl->now;
}

/* An owner that does not lend its host in this time has been asked to stay away from it. */
static void stop_waiting_if_hopeless(Crawl *crawl, Lease *lease)
{
    const Usec patience = PACE_PATIENCE + crawl->settings->delay + crawl->settings->timeout;
    if (!host_of(lease) || crawl->now < lease->wanted_at + patience)
        return;
    Site *site = sites_get(crawl, span_of(host_of(lease)));
    if (node_holds(crawl->node, site))
        return;
    wake_waiting(crawl, lease);
    dispatch_set_aside(crawl, site, REASON_THROTTLED, crawl->now + patience);
    lease->state = LEASE_FREE;
}

/* True if any lease is ending. */
static bool end_turns(Crawl *crawl)
{
    bool any_ending = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, crawl->node->leases->unsettled);
    for (gpointer pointer; g_hash_table_iter_next(&each, &pointer, NULL);) {
        Lease *lease = pointer;
        if (lease->state == LEASE_HELD && crawl->now >= MIN(lease->turn_ends, lease->needed_until))
            lease->state = LEASE_ENDING;
        else if (lease->state == LEASE_WANTED)
            stop_waiting_if_hopeless(crawl, lease);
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

void leases_fill_report(Crawl *crawl, json_t *fields)
{
    Leases *leases = crawl->node->leases;
    if (crawl->now > leases->swept_at + UNUSED_FOR) {
        leases->swept_at = crawl->now;
        g_hash_table_foreach_remove(leases->by_key, sweep, crawl);
    }
    if (end_turns(crawl))
        mark_unsent_requests(crawl);

    json_t *wanted = json_array();
    json_t *returned = json_array();
    GHashTableIter each;
    g_hash_table_iter_init(&each, leases->unsettled);
    for (gpointer pointer; g_hash_table_iter_next(&each, &pointer, NULL);) {
        Lease *lease = pointer;
        if (lease->state == LEASE_ENDING && is_quiet(crawl, lease)) {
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

static void take(Crawl *crawl, Lease *lease)
{
    if (lease->state != LEASE_WANTED)
        return;
    Address address;
    if (host_of(lease)) {
        Pace *pace = &sites_get(crawl, span_of(host_of(lease)))->pace;
        pace->last_start = crawl->now;
        lease->turn_ends = pace_due(pace, crawl->settings->delay) + HOST_TURN;
    } else if (address_parse(span_of(lease->key), &address)) {
        schedule_used(crawl->schedule, &address, crawl->now);
        lease->turn_ends = crawl->now + crawl->settings->ip_delay + ADDRESS_TURN;
    }
    lease->needed_until = lease->turn_ends;
    lease->state = LEASE_HELD;
    g_hash_table_remove(crawl->node->leases->unsettled, lease);
    wake_waiting(crawl, lease);
}

/* One that is free here is this node's all the same: as a host's owner, or from before a break. */
static void note_asked(Crawl *crawl, Lease *lease)
{
    if (lease->state == LEASE_FREE)
        lease->state = LEASE_ENDING;
    g_hash_table_add(crawl->node->leases->unsettled, lease);
    crawl->node->leases->asked_at = crawl->now;
}

static void for_each_key(Crawl *crawl, const json_t *keys, void (*act)(Crawl *, Lease *))
{
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const char *key = json_string_value(json_array_get(keys, i));
        Lease *lease = key ? lease_for(crawl->node->leases, key) : NULL;
        if (lease && act)
            act(crawl, lease);
    }
}

void leases_take_reply(Crawl *crawl, const json_t *reply)
{
    for_each_key(crawl, json_object_get(reply, "lent"), NULL);
    for_each_key(crawl, json_object_get(reply, "granted"), take);
    for_each_key(crawl, json_object_get(reply, "asked"), note_asked);
}
