/* Tells a DNS server that is down from a name that is broken, since both give silence or an error.
 * The server is up as long as it answers anything. In doubt, it is asked two control questions:
 * about the root, which no site can break, and about the last name that resolved, since some
 * servers know only internal names. */
#pragma once

#include "net/dns_channel.h"

typedef enum {
    DNS_SERVER_UP,
    DNS_SERVER_DOWN,
    DNS_SERVER_IN_DOUBT, /* it is being checked: ask again soon */
} DnsVerdict;

/* Zeroed, it knows nothing. Must outlive the channel. */
typedef struct {
    Usec answered_at;     /* 0 if it never has */
    Usec check_failed_at; /* the latest */
    Usec down_since;      /* 0 while it is up */
    char *known_name;
    DnsQuestion about_root;
    DnsQuestion about_known_name;
    unsigned unanswered;
    Usec check_began_at;
} DnsHealth;

void dns_health_clear(DnsHealth *health);

void dns_health_note(DnsHealth *health, const char *name, const DnsAnswer *answer);

/* What was asked of the old servers says nothing about its name, or about the new ones. */
void dns_health_note_new_servers(DnsHealth *health);

/* Judges the server after a question that was asked at `asked_at` has failed. */
DnsVerdict dns_health_judge(DnsHealth *health, DnsChannel *channel, Usec asked_at);
