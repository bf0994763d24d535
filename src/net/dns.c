/* A look-up is two DNS questions, A and AAAA. It is queued, then asked, then due, then delivered to
 * the caller. It is freed once it has been delivered and c-ares has finished with both
 * questions. */
#include "net/dns.h"

#include "base/heap.h"
#include "net/address_list.h"
#include "net/dns_health.h"
#include "net/file_watch.h"
#include "net/hosts_file.h"
#include "net/timer.h"

#include <netdb.h>
#include <resolv.h>

enum {
    /* How many look-ups may be started in a burst; more would overflow a server's socket buffer.
     * After RECENT_TIME a look-up no longer counts, so that names that get no answer do not hold up
     * the rest. */
    RECENT_MAX = 100,
    /* Far below the 65,536 ids that DNS has for questions. */
    ASKED_MAX = 4096,
};

#define RECENT_TIME MILLISECONDS(250)
/* How long an answer to A waits for that to AAAA, which some servers never give. */
#define V6_GRACE MILLISECONDS(200)
#define LOCAL_TTL MINUTES(1)
#define SETTINGS_INTERVAL MILLISECONDS(100)
#define NO_NAME_TTL MINUTES(10)
#define FAILURE_TTL SECONDS(5)
#define DOUBT_TIME MILLISECONDS(50)
/* A server that is down is asked less and less often. */
#define OUTAGE_PAUSE_MIN SECONDS(1)
#define OUTAGE_PAUSE_MAX SECONDS(10)

typedef struct {
    Resolver *resolver;
    char *name;
    bool searches;
    DnsQuestion v4;
    DnsQuestion v6;
    unsigned unanswered;
    Resolution resolution;
    bool v4_has_no_name;
    bool any_failed;
    bool delivered;
    Usec asked_at;
    GList recent_link; /* its data is NULL when outside */
    HeapNode due;
} Lookup;

struct Resolver {
    DnsChannel *channel;
    DnsHealth health;
    bool detects_outages;
    OfflineFn *is_offline; /* or NULL */
    HostsFile *hosts;
    FileWatch hosts_watch;
    FileWatch resolv_conf_watch;
    Usec settings_checked_at;
    ResolvedFn *resolved;
    void *user;
    struct event *work;
    GQueue queued;
    GQueue recent;
    Heap due;
    size_t asked; /* look-ups with an unanswered question */
};

static void stop_being_recent(Lookup *lookup)
{
    if (lookup->recent_link.data)
        g_queue_unlink(&lookup->resolver->recent, &lookup->recent_link);
    lookup->recent_link.data = NULL;
}

static void lookup_free(void *pointer)
{
    Lookup *lookup = pointer;
    g_free(lookup->name);
    g_free(lookup);
}

static void free_if_finished(Lookup *lookup)
{
    if (lookup->delivered && lookup->unanswered == 0)
        lookup_free(lookup);
}

static void take_answer(Lookup *lookup, bool v4, const DnsAnswer *answer)
{
    Resolution *resolution = &lookup->resolution;
    for (size_t i = 0; i < answer->addresses.count; i++)
        address_list_add(&resolution->addresses, &answer->addresses.items[i]);
    resolution->ttl = MIN(resolution->ttl, answer->ttl);
    lookup->any_failed |= answer->outcome == DNS_FAILED;
    /* Some servers deny the whole name when asked for AAAA (RFC 4074), so only A is believed. */
    lookup->v4_has_no_name |= v4 && answer->outcome == DNS_NO_NAME;

    if (lookup->unanswered == 0)
        heap_set(&lookup->resolver->due, &lookup->due, 0);
    else if (v4 && (answer->outcome == DNS_FOUND || answer->outcome == DNS_NO_NAME))
        heap_set(&lookup->resolver->due, &lookup->due, clock_now() + V6_GRACE);
}

static void on_answer(DnsQuestion *question, const DnsAnswer *answer)
{
    Lookup *lookup = question->user;
    Resolver *resolver = lookup->resolver;
    dns_health_note(&resolver->health, lookup->name, answer);
    if (--lookup->unanswered == 0) {
        resolver->asked--;
        stop_being_recent(lookup);
    }
    if (lookup->delivered)
        free_if_finished(lookup);
    else
        take_answer(lookup, question == &lookup->v4, answer);
    event_active(resolver->work, 0, 0);
}

static bool is_under(const char *name, const char *top_label)
{
    const char *dot = strrchr(name, '.');
    return strcmp(dot ? dot + 1 : name, top_label) == 0;
}

/* True for what is never sent to a server: an address, a name in the hosts file, and the special
 * names of RFC 6761 and RFC 7686. */
static bool resolve_locally(const Resolver *resolver, const char *name, AddressList *addresses)
{
    const gssize length = (gssize)strlen(name) - g_str_has_suffix(name, ".");
    g_autofree char *plain = g_ascii_strdown(name, length);
    const AddressList *listed = hosts_file_find(resolver->hosts, plain);
    if (address_parse(span_of(name), &addresses->items[0])) {
        addresses->count = 1;
    } else if (listed) {
        *addresses = *listed;
    } else if (is_under(plain, "localhost")) {
        address_parse(SPAN("127.0.0.1"), &addresses->items[0]);
        address_parse(SPAN("::1"), &addresses->items[1]);
        addresses->count = 2;
    }
    return addresses->count > 0 || is_under(plain, "onion");
}

static void ask(Lookup *lookup, Usec now)
{
    Resolver *resolver = lookup->resolver;
    lookup->v4 = (DnsQuestion){AF_INET, on_answer, lookup, lookup->searches};
    lookup->v6 = (DnsQuestion){AF_INET6, on_answer, lookup, lookup->searches};
    lookup->unanswered = 2;
    lookup->resolution.ttl = USEC_NEVER;
    lookup->asked_at = now;
    lookup->recent_link.data = lookup;
    g_queue_push_tail_link(&resolver->recent, &lookup->recent_link);
    resolver->asked++;
    dns_channel_ask(resolver->channel, lookup->name, &lookup->v4);
    dns_channel_ask(resolver->channel, lookup->name, &lookup->v6);
}

static void follow_settings(Resolver *resolver, Usec now)
{
    if (now < resolver->settings_checked_at + SETTINGS_INTERVAL)
        return;
    resolver->settings_checked_at = now;
    if (file_watch_has_changed(&resolver->hosts_watch)) {
        hosts_file_free(resolver->hosts);
        resolver->hosts = hosts_file_read(_PATH_HOSTS);
    }
    if (file_watch_has_changed(&resolver->resolv_conf_watch)) {
        dns_channel_reload(resolver->channel);
        dns_health_note_new_servers(&resolver->health);
    }
}

static void begin_next(Resolver *resolver, Usec now)
{
    Lookup *lookup = g_queue_pop_head(&resolver->queued);
    if (resolve_locally(resolver, lookup->name, &lookup->resolution.addresses)) {
        lookup->resolution.ttl = LOCAL_TTL;
        heap_set(&resolver->due, &lookup->due, 0);
    } else {
        ask(lookup, now);
    }
}

/* When the next queued name may begin. */
static Usec begin_time(const Resolver *resolver)
{
    if (resolver->queued.length == 0 || resolver->asked >= ASKED_MAX)
        return USEC_NEVER;
    if (resolver->recent.length < RECENT_MAX)
        return 0;
    const Lookup *oldest = resolver->recent.head->data;
    return oldest->asked_at + RECENT_TIME;
}

static Lookup *take_first_due(Resolver *resolver)
{
    Lookup *lookup = HEAP_OWNER(heap_first(&resolver->due), Lookup, due);
    heap_remove(&resolver->due, &lookup->due);
    lookup->delivered = true;
    return lookup;
}

static bool got_no_answer(const Lookup *lookup)
{
    return lookup->resolution.addresses.count == 0 && lookup->any_failed && !lookup->v4_has_no_name;
}

/* A failed look-up is held back until we know whether the name or the DNS server is at fault. True
 * if the first due look-up was held back. */
static bool postpone_first(Resolver *resolver, Usec now)
{
    Lookup *lookup = HEAP_OWNER(heap_first(&resolver->due), Lookup, due);
    if (!resolver->detects_outages || !got_no_answer(lookup) || lookup->resolution.resolver_is_down)
        return false;
    DnsHealth *health = &resolver->health;
    const bool is_offline = resolver->is_offline && resolver->is_offline(resolver->user);
    const DnsVerdict verdict = is_offline
                                   ? DNS_SERVER_DOWN
                                   : dns_health_judge(health, resolver->channel, lookup->asked_at);
    if (verdict == DNS_SERVER_UP)
        return false;
    lookup->resolution.resolver_is_down = verdict == DNS_SERVER_DOWN;
    const Usec outage = health->down_since ? now - health->down_since : 0;
    const Usec pause = CLAMP(outage, OUTAGE_PAUSE_MIN, OUTAGE_PAUSE_MAX);
    heap_set(&resolver->due, &lookup->due, now + (verdict == DNS_SERVER_DOWN ? pause : DOUBT_TIME));
    return true;
}

static void deliver_next(Resolver *resolver)
{
    Lookup *lookup = take_first_due(resolver);
    Resolution *resolution = &lookup->resolution;
    if (resolution->addresses.count == 0) {
        resolution->no_such_name = !got_no_answer(lookup);
        resolution->ttl = resolution->no_such_name ? NO_NAME_TTL : FAILURE_TTL;
    } else if (lookup->any_failed && !address_is_v4(&resolution->addresses.items[0])) {
        /* The missing IPv4 address may be the only kind that this machine can reach. */
        resolution->ttl = MIN(resolution->ttl, FAILURE_TTL);
    }
    resolver->resolved(lookup->name, resolution, resolver->user);
    free_if_finished(lookup);
}

static void on_work(evutil_socket_t fd G_GNUC_UNUSED, short events G_GNUC_UNUSED, void *user)
{
    Resolver *resolver = user;
    follow_settings(resolver, clock_now());
    Usec now = clock_now();
    for (const Usec until = now + WORK_SLICE; now < until; now = clock_now()) {
        if (heap_first_key(&resolver->due) <= now) {
            if (!postpone_first(resolver, now))
                deliver_next(resolver);
        } else if (begin_time(resolver) <= now) {
            if (resolver->recent.length >= RECENT_MAX)
                stop_being_recent(resolver->recent.head->data);
            begin_next(resolver, now);
        } else {
            break;
        }
    }
    /* What was done above may have made this event active, which would prolong the turn. */
    event_del(resolver->work);
    timer_set(resolver->work, MIN(heap_first_key(&resolver->due), begin_time(resolver)), now);
}

Resolver *resolver_new(struct event_base *base, const char *server, ResolvedFn *resolved,
                       void *user, GError **error)
{
    DnsChannel *channel = dns_channel_new(base, server, error);
    if (!channel)
        return NULL;
    Resolver *resolver = g_new(Resolver, 1);
    *resolver = (Resolver){
        .channel = channel,
        .hosts = hosts_file_read(_PATH_HOSTS),
        .hosts_watch = file_watch_begin(_PATH_HOSTS),
        .resolv_conf_watch = file_watch_begin(_PATH_RESCONF),
        .resolved = resolved,
        .user = user,
        .work = evtimer_new(base, on_work, resolver),
    };
    return resolver;
}

void resolver_free(Resolver *resolver)
{
    /* This answers every open question, after which all that is left is due. */
    dns_channel_free(resolver->channel);
    while (heap_first(&resolver->due))
        free_if_finished(take_first_due(resolver));
    heap_clear(&resolver->due);
    dns_health_clear(&resolver->health);
    g_queue_clear_full(&resolver->queued, lookup_free);
    hosts_file_free(resolver->hosts);
    event_free(resolver->work);
    g_free(resolver);
}

void resolver_detect_outages(Resolver *resolver)
{
    resolver->detects_outages = true;
}

void resolver_heed_network(Resolver *resolver, OfflineFn *is_offline)
{
    resolver->is_offline = is_offline;
}

DnsVerdict resolver_check_server(Resolver *resolver, Usec since)
{
    if (!resolver->detects_outages || resolver->health.answered_at == 0)
        return DNS_SERVER_UP;
    return dns_health_judge(&resolver->health, resolver->channel, since);
}

ResolverOutage resolver_outage(const Resolver *resolver)
{
    return (ResolverOutage){resolver->health.down_since, resolver->health.answered_at != 0};
}

static void enqueue(Resolver *resolver, const char *name, bool searches)
{
    Lookup *lookup = g_new(Lookup, 1);
    *lookup = (Lookup){.resolver = resolver, .name = g_strdup(name), .searches = searches};
    g_queue_push_tail(&resolver->queued, lookup);
    event_active(resolver->work, 0, 0);
}

void resolver_start(Resolver *resolver, const char *name)
{
    enqueue(resolver, name, false);
}

void resolver_search(Resolver *resolver, const char *name)
{
    enqueue(resolver, name, true);
}
