/* The host table, and the robots.txt of each origin. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"
#include "store/schema.h"
#include "web/address.h"
#include "web/reason.h"

typedef struct {
    HostId id;
    int64_t pages;
    int64_t queued;
    Reason reason;
    Usec last_start;
    Usec not_before;
    Usec crawl_delay;
    double clock;
    /* Only written; NULL leaves the stored value alone. */
    const Address *address;
    const char *robots;
} HostRow;

bool hosts_find(Db *db, const char *name, HostRow *row);
char *hosts_name(Db *db, HostId id); /* NULL if there is no such host */
HostId hosts_add(Db *db, const char *name, const char *domain);
void hosts_update(Db *db, const HostRow *row);

/* The names of the next hosts with queued URLs after id `*cursor`, which moves on. */
GPtrArray *hosts_list_with_work(Db *db, HostId *cursor, size_t limit);

GPtrArray *hosts_list_in_domain(Db *db, const char *domain);

/* As db_start_over(), but the pauses that servers asked for still hold. */
bool hosts_start_over(Db *db, Usec now, GError **error);

int64_t hosts_count(Db *db);

/* Call when one of the host's URLs has become "unlinked". A host that has no others is then left
 * out of the counts and views. */
void hosts_note_unlinked(Db *db, HostId id);
bool hosts_any_with_pages(Db *db, int64_t least);

/* The stored addresses of a few hosts that pages were fetched from. */
AddressList hosts_some_addresses(Db *db);

typedef void SetAsideFn(const char *name, Reason reason, int64_t queued, void *user);
void hosts_each_set_aside(Db *db, size_t limit, SetAsideFn *each, void *user);

/* NULL if none is stored. */
char *hosts_read_robots(Db *db, Span origin, Usec *fetched_at);
void hosts_write_robots(Db *db, Span origin, Usec fetched_at, const char *rules);
