/* Trouble on our own side: a lost network, a DNS server that is down, or a machine with no socket
 * to give. No site is blamed for it. The crawl waits, and if the trouble lasts it stops with its
 * URLs still queued. */
#pragma once

#include "net/uplink.h"

/* Zeroed to begin with. */
typedef struct {
    Usec started_at;
    Usec checked_at;
    Usec patient_since; /* the last response, or the end of a suspend */
    Usec last_fault;    /* the last request that failed through our own fault */
    unsigned shortages; /* in a row, with nothing else in flight */
    Usec first_shortage;
    const char *lasting_shortage;
    bool has_told_of_dns;
    bool has_told_of_network;
} Stall;

/* `is_alone` if no other transfer is running. */
void stall_note_response(Stall *stall, Usec now, const Response *response, bool is_alone);

typedef struct {
    NetworkOutage network;
    ResolverOutage dns;
    bool awaits_names; /* the crawl has nothing to do but that */
    bool never_ends;   /* so it waits for the network and for DNS as long as it takes */
} Surroundings;

/* False once the crawl should stop. Due at least once a minute. */
bool stall_check(Stall *stall, Usec now, const Surroundings *surroundings, GError **error);
