/* Each host's addresses, kept for their TTL, and the names that wait to be looked up. Failures are
 * cached too. */
#pragma once

#include "web/exchange.h"

/* What is known of one name. Zeroed, that is nothing. Only dns_cache.c changes it. */
typedef struct {
    AddressList addresses; /* empty if it does not resolve */
    Usec expires;
    unsigned failures;
    bool pending;
    bool is_unused; /* no request has used the result yet, so even a TTL of 0 allows one */
    bool is_left_to_proxy;
} DnsEntry;

typedef struct DnsCache DnsCache;

DnsCache *dns_cache_new(void);
void dns_cache_free(DnsCache *cache);

/* Starts a look-up if the entry has expired, and returns whether it did. For an address such as
 * "192.0.2.1" that is over at once. Otherwise the entry is pending, and it and `name` must last. */
bool dns_cache_refresh(DnsCache *cache, DnsEntry *entry, const char *name, Usec now);

/* A name whose look-up is to be sent, or NULL. */
const char *dns_cache_next_name(DnsCache *cache);

/* Returns when the entry is worth looking at again: later than `now` if it is to be retried. */
Usec dns_cache_take_result(DnsCache *cache, DnsEntry *entry, const char *name,
                           const Resolution *resolution, Usec now);

void dns_cache_note_use(DnsEntry *entry);

/* The name does not resolve here, and is sent to the proxy instead. */
void dns_cache_leave_to_proxy(DnsCache *cache, DnsEntry *entry);

int64_t dns_cache_count_pending(const DnsCache *cache);
int64_t dns_cache_count_left_to_proxy(const DnsCache *cache);
