/* The url table: the visited set and the frontier. It keeps the tally in step with the rows. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/reason.h"

/* Greater than every real depth. */
#define DEPTH_UNKNOWN ((UINT32_C(1) << 20) - 1)

#define SITEMAP_KEY_PREFIX "sitemap:"

typedef struct {
    UrlId id;
    HostId host;
    UrlState state;
    Reason reason;
    uint32_t depth;
    UrlId parent;
    unsigned flags;
    unsigned hops;
    unsigned attempts;
    double rank;
    int status; /* of its response, while fetched */
} UrlRow;

static inline bool url_row_is_waiting(const UrlRow *row)
{
    return row->state == STATE_QUEUED || row->flags & URL_DUE;
}

static inline bool url_row_has_rank(const UrlRow *row)
{
    return url_row_is_waiting(row) || row->reason == REASON_BUDGET;
}

/* Whether it was skipped at dispatch, for a cause that cannot be worked out again from its row and
 * the stored settings. */
static inline bool url_row_was_refused_at_its_turn(const UrlRow *row)
{
    return row->reason == REASON_ROBOTS || row->reason == REASON_PRIVATE ||
           reason_is_trap(row->reason) || row->reason == REASON_UNSAFE;
}

typedef struct UrlTable UrlTable;

UrlTable *urls_open(Db *db);
void urls_close(UrlTable *urls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UrlTable, urls_close)

/* Writes the batched rows. Call before a commit. */
void urls_flush(UrlTable *urls);

UrlId urls_last_id(const UrlTable *urls);

/* Gives the row its id. `key` is the URL, after SITEMAP_KEY_PREFIX for a sitemap. */
void urls_add(UrlTable *urls, Span key, UrlRow *row);

/* Unlike the other functions here, this may miss rows added since the last flush. The caller must
 * remember those. */
bool urls_find(UrlTable *urls, Span key, UrlRow *row);

/* `url`, unless NULL, gets the URL. */
bool urls_get(UrlTable *urls, UrlId id, UrlRow *row, GString *url);

void urls_update(UrlTable *urls, const UrlRow *before, const UrlRow *after);

/* A page has changed in a way that its row does not show. */
void urls_note_change(UrlTable *urls);

/* Each of these appends to `ids`, an array of UrlId. */

/* The first of a host's queue. */
void urls_list_queued(UrlTable *urls, HostId host, size_t limit, GArray *ids);

/* The same from its end. */
void urls_list_queued_last(UrlTable *urls, HostId host, size_t limit, GArray *ids);

/* Those that start with `prefix`, and were left out as out of scope or only probed. */
void urls_list_outside(UrlTable *urls, Span prefix, GArray *ids);

/* Those from `first` to `last` that have any of `states` (bits, by UrlState) or of `flags`. */
void urls_list_between(UrlTable *urls, UrlId first, UrlId last, unsigned states, unsigned flags,
                       GArray *ids);

/* A queue of fetched pages whose depth has fallen, and whose links still need the new depth. The
 * shallowest comes first. */
void urls_push_nearer(UrlTable *urls, const UrlRow *row);
UrlId urls_pop_nearer(UrlTable *urls);

/* The sitemaps, among the first thousand, that failed or were read only in part. */
typedef void BadSitemapFn(const char *url, int status, Reason reason, void *user);
void urls_each_bad_sitemap(Db *db, BadSitemapFn *each, void *user);
