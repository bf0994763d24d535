/* Single DNS questions, asked through c-ares on the libevent loop. */
#pragma once

#include "web/exchange.h"

struct event_base;

typedef struct DnsChannel DnsChannel;

typedef enum {
    DNS_FOUND,
    DNS_NO_RECORD, /* the name exists, without addresses of that family */
    DNS_NO_NAME,
    DNS_FAILED, /* silence, a server's error or an answer that cannot be read */
} DnsOutcome;

typedef struct {
    DnsOutcome outcome;
    AddressList addresses;
    Usec ttl;            /* the least of the addresses' and their aliases' */
    bool is_from_server; /* and no error */
} DnsAnswer;

typedef struct DnsQuestion DnsQuestion;
struct DnsQuestion {
    int family; /* AF_INET or AF_INET6; AF_UNSPEC asks for name servers, and gets no addresses */
    /* Called once, perhaps from within dns_channel_ask() or dns_channel_free(). */
    void (*answered)(DnsQuestion *question, const DnsAnswer *answer);
    void *user;
    bool searches; /* the search domains of resolv.conf are tried; otherwise only the name itself */
};

/* `server` is as for resolver_new(). */
DnsChannel *dns_channel_new(struct event_base *base, const char *server, GError **error);
void dns_channel_free(DnsChannel *channel);

/* Reads resolv.conf again, and fails the open questions. If it cannot, nothing changes. */
void dns_channel_reload(DnsChannel *channel);

/* The question is borrowed until it is answered. */
void dns_channel_ask(DnsChannel *channel, const char *name, DnsQuestion *question);
