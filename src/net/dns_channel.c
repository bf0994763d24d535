#include "net/dns_channel.h"

#include "base/error.h"
#include "net/address_list.h"
#include "net/timer.h"

/* What replaces ares_query() in c-ares 1.28 does not exist in 1.18. */
#define CARES_NO_DEPRECATED
#include <ares.h>
#include <arpa/nameser.h>

enum {
    FIRST_WAIT_MS = 1000, /* doubled for each further try */
    TRIES = 3,
    RECORDS_MAX = 256,
    RECEIVE_BUFFER_BYTES = 1024 * 1024,
};

/* Asking c-ares for its next timeout takes a walk over every question, so it is polled. */
#define TICK MILLISECONDS(100)

struct DnsChannel {
    struct event_base *base;
    ares_channel ares;
    struct ares_addr_port_node server; /* its family is 0 for those of resolv.conf */
    GHashTable *watches; /* descriptor to event; c-ares has sockets only while it has questions */
    struct event *tick;
};

static void on_socket(evutil_socket_t fd, short events, void *user)
{
    const DnsChannel *channel = user;
    ares_process_fd(channel->ares, events & EV_READ ? fd : ARES_SOCKET_BAD,
                    events & EV_WRITE ? fd : ARES_SOCKET_BAD);
}

static void on_tick(evutil_socket_t fd G_GNUC_UNUSED, short events G_GNUC_UNUSED, void *user)
{
    DnsChannel *channel = user;
    ares_process_fd(channel->ares, ARES_SOCKET_BAD, ARES_SOCKET_BAD);
    if (g_hash_table_size(channel->watches) > 0)
        timer_set(channel->tick, TICK, 0);
}

static void on_socket_state(void *user, ares_socket_t fd, int readable, int writable)
{
    DnsChannel *channel = user;
    g_hash_table_remove(channel->watches, GINT_TO_POINTER(fd));
    if (!readable && !writable)
        return;
    const int events = EV_PERSIST | (readable ? EV_READ : 0) | (writable ? EV_WRITE : 0);
    struct event *watch = event_new(channel->base, fd, (short)events, on_socket, channel);
    event_add(watch, NULL);
    g_hash_table_insert(channel->watches, GINT_TO_POINTER(fd), watch);
    if (!evtimer_pending(channel->tick, NULL))
        timer_set(channel->tick, TICK, 0);
}

static bool parse_server(const char *text, struct ares_addr_port_node *server)
{
    Address address;
    guint64 port = NS_DEFAULTPORT;
    if (!address_parse(span_of(text), &address)) {
        const char *colon = strrchr(text, ':');
        if (!colon || !address_parse((Span){text, (size_t)(colon - text)}, &address) ||
            !g_ascii_string_to_unsigned(colon + 1, 10, 1, UINT16_MAX, &port, NULL))
            return false;
    }
    *server = (struct ares_addr_port_node){.udp_port = (int)port, .tcp_port = (int)port};
    server->family = address_is_v4(&address) ? AF_INET : AF_INET6;
    if (server->family == AF_INET)
        memcpy(&server->addr.addr4, &address.bytes[12], sizeof server->addr.addr4);
    else
        memcpy(&server->addr.addr6, address.bytes, sizeof server->addr.addr6);
    return true;
}

static int start_ares(DnsChannel *channel, ares_channel *ares)
{
    struct ares_options options = {
        .timeout = FIRST_WAIT_MS,
        .tries = TRIES,
        .sock_state_cb = on_socket_state,
        .sock_state_cb_data = channel,
        .socket_receive_buffer_size = RECEIVE_BUFFER_BYTES,
    };
    int given = ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_SOCK_STATE_CB | ARES_OPT_SOCK_RCVBUF;
#ifdef ARES_OPT_QUERY_CACHE
    /* A lifetime of 0 turns off the cache of c-ares 1.31 and later. It has no bound, and its
     * answers would hide that the server is down. */
    given |= ARES_OPT_QUERY_CACHE;
#endif
    const int status = ares_init_options(ares, &options, given);
    return status == ARES_SUCCESS && channel->server.family
               ? ares_set_servers_ports(*ares, &channel->server)
               : status;
}

static void watch_free(void *watch)
{
    event_free(watch);
}

DnsChannel *dns_channel_new(struct event_base *base, const char *server, GError **error)
{
    struct ares_addr_port_node node = {0};
    if (server && !parse_server(server, &node)) {
        error_set(error, ERROR_USAGE, "--dns-server: '%s' is not an IP address or ADDR:PORT",
                  server);
        return NULL;
    }
    DnsChannel *channel = g_new0(DnsChannel, 1);
    channel->base = base;
    channel->server = node;
    channel->watches = g_hash_table_new_full(NULL, NULL, NULL, watch_free);
    channel->tick = evtimer_new(base, on_tick, channel);

    const int status = start_ares(channel, &channel->ares);
    if (status != ARES_SUCCESS) {
        error_set(error, ERROR_FAILED, "cannot set up name look-ups: %s", ares_strerror(status));
        g_clear_pointer(&channel, dns_channel_free);
    }
    return channel;
}

void dns_channel_reload(DnsChannel *channel)
{
    ares_channel fresh = NULL;
    if (start_ares(channel, &fresh) == ARES_SUCCESS) {
        ares_destroy(channel->ares);
        channel->ares = fresh;
    } else if (fresh) {
        ares_destroy(fresh);
    }
}

void dns_channel_free(DnsChannel *channel)
{
    if (channel->ares)
        ares_destroy(channel->ares);
    g_hash_table_unref(channel->watches);
    event_free(channel->tick);
    g_free(channel);
}

static void add_record(DnsAnswer *answer, Address address, int ttl)
{
    address_list_add(&answer->addresses, &address);
    /* A TTL with its top bit set means zero (RFC 2181, section 8). */
    answer->ttl = MIN(answer->ttl, SECONDS(MAX(ttl, 0)));
}

static int read_v4(const unsigned char *packet, int length, DnsAnswer *answer)
{
    struct ares_addrttl records[RECORDS_MAX];
    int count = RECORDS_MAX;
    const int status = ares_parse_a_reply(packet, length, NULL, records, &count);
    for (int i = 0; status == ARES_SUCCESS && i < count; i++)
        add_record(answer, address_from_v4(&records[i].ipaddr), records[i].ttl);
    return status;
}

static int read_v6(const unsigned char *packet, int length, DnsAnswer *answer)
{
    struct ares_addr6ttl records[RECORDS_MAX];
    int count = RECORDS_MAX;
    const int status = ares_parse_aaaa_reply(packet, length, NULL, records, &count);
    for (int i = 0; status == ARES_SUCCESS && i < count; i++) {
        Address address;
        memcpy(address.bytes, &records[i].ip6addr, sizeof address.bytes);
        add_record(answer, address, records[i].ttl);
    }
    return status;
}

static DnsOutcome outcome_of(int status, const DnsAnswer *answer)
{
    switch (status) {
    case ARES_SUCCESS:
    case ARES_ENODATA:
        return answer->addresses.count > 0 ? DNS_FOUND : DNS_NO_RECORD;
    case ARES_ENOTFOUND:
        return DNS_NO_NAME;
    default:
        return DNS_FAILED;
    }
}

static void on_reply(void *user, int status, int timeouts G_GNUC_UNUSED, unsigned char *packet,
                     int length)
{
    DnsQuestion *question = user;
    DnsAnswer answer = {.ttl = USEC_NEVER};
    const bool was_sent = status != ARES_EBADNAME;
    if (!was_sent) /* DNS cannot spell it: an empty label, or too long */
        status = ARES_ENOTFOUND;
    else if (status == ARES_SUCCESS && question->family != AF_UNSPEC)
        status = (question->family == AF_INET ? read_v4 : read_v6)(packet, length, &answer);
    answer.outcome = outcome_of(status, &answer);
    answer.is_from_server = was_sent && answer.outcome != DNS_FAILED;
    question->answered(question, &answer);
}

static int type_for(int family)
{
    if (family == AF_UNSPEC)
        return ns_t_ns;
    return family == AF_INET ? ns_t_a : ns_t_aaaa;
}

void dns_channel_ask(DnsChannel *channel, const char *name, DnsQuestion *question)
{
    const int type = type_for(question->family);
    if (question->searches)
        ares_search(channel->ares, name, ns_c_in, type, on_reply, question);
    else
        ares_query(channel->ares, name, ns_c_in, type, on_reply, question);
}
