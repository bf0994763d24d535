/* The state that the files of cluster/ share, and what they do for each other. */
#pragma once

#include "crawl/cluster/cluster.h"
#include "crawl/cluster/hooks.h"
#include "store/cluster.h"

/* Changing these, or the form of notes, means a new PROTOCOL in run/cluster/shared_settings.c. */
enum {
    PARTITIONS = 256,
    COMMON_LOG = PARTITIONS, /* every node reads it */
    LOGS,
};

/* A note is a line: its kind, three numbers, and text without line breaks. */
typedef enum {
    NOTE_URL = 'u',     /* depth, flags, hops, URL */
    NOTE_PAGE = 'p',    /* the same, and it has been fetched as a page */
    NOTE_SETTLED = 's', /* the same, and it has another outcome for good */
    NOTE_NEARER = 'n',  /* the same, for whichever node has the page's links */
    NOTE_SCOPE = 'c',   /* port, prefix_only, 0, site and prefix */
    NOTE_PACE = 'd',    /* Crawl-delay, end of a pause, time of the last request, host */
    NOTE_BUSY = 'b',    /* whether its last owner still has a transfer from it, 0, 0, host */
} NoteKind;

/* How long a host is left alone on one NOTE_BUSY. Its sender repeats it, unless it has died. */
#define BUSY_FOR SECONDS(5)

/* The flags that another node can use. The rest describe an outcome in this file. */
#define SHARED_FLAGS                                                                               \
    ((unsigned)(URL_SITEMAP | URL_SEED | URL_FOLLOWED | URL_IN_SITEMAP | URL_LISTED | URL_ASSET |  \
                URL_VOUCHED | URL_BARE | URL_UNSAFE))

typedef struct {
    NoteKind kind;
    int64_t numbers[3];
    Span text;
} Note;

typedef enum {
    TENURE_NONE,
    TENURE_HELD,
    TENURE_ENDING, /* it is released once Redis has the notes made so far */
} Tenure;

typedef struct {
    Tenure tenure;
    Usec since;
} Partition;

typedef struct {
    /* Notes that are not yet in the outbox. Outcomes go last, so that if a node is lost, no page
     * is known to be fetched whose links are unknown. */
    GString *news;
    GString *outcomes;
    int64_t cursor;
    bool cursor_moved;
} Log;

typedef struct Leases Leases;

struct ClusterNode {
    NodeRecord record;
    Partition partitions[PARTITIONS];
    Log logs[LOGS];
    size_t news_size;
    bool has_notes;
    NoteKind hearing; /* the kind of note being applied, or 0 */
    GString *url;

    int64_t committed; /* the last parcel that may be sent */
    int64_t sending;   /* the last in the report that is under way */
    int64_t handover;  /* the last that ending tenures wait for; INT64_MAX until the next commit */
    bool must_commit;  /* before any report */

    Usec joined_at;
    Usec reported_at;
    Usec lease_ends; /* 0 while it must not fetch */
    bool is_placed;  /* a reply since the join has said what it holds */
    bool is_behind;  /* its logs have more to read */
    bool is_loading; /* and it must not fetch until it has */
    bool is_leaving;
    bool has_ended;
    bool others_are_idle;
    int64_t serial; /* of the cluster's state, as last heard */
    Usec roll_due;

    int64_t allowance; /* of --max-pages: this node's pages stay within it */
    int64_t last_used;

    Leases *leases;
    GHashTable *overrunning; /* the Sites that were handed over with transfers in flight */
    Usec overruns_told_at;

    UrlId review_next;    /* 0 unless held-back URLs are being looked at again */
    UrlId rebuild_next;   /* 0 unless the rows are being told again */
    char *rebuild_domain; /* likewise NULL, for the scope */
};

static inline bool node_holds(const ClusterNode *node, const Site *site)
{
    return node->partitions[site->partition].tenure == TENURE_HELD;
}

/* outbox.c */
void outbox_add(Crawl *crawl, unsigned log, const Note *note);
void outbox_tell_row(Crawl *crawl, unsigned log, Span url, const UrlRow *row);
void outbox_tell_nearer(Crawl *crawl, Span url, const UrlRow *row);
void outbox_flush(Crawl *crawl);
void outbox_fill_report(Crawl *crawl, ClusterReport *report);
bool outbox_is_empty(const ClusterNode *node);

/* inbox.c */
void inbox_read(Crawl *crawl, Span notes);

/* tenure.c. `marks` has a character for each partition: see sync.lua. */
void tenure_update(Crawl *crawl, Span marks);
void tenure_end_all(Crawl *crawl);
void tenure_watch_overruns(Crawl *crawl);
void tenure_fill_report(const ClusterNode *node, json_t *fields);

/* rebuild.c */
void rebuild_begin(ClusterNode *node);
void rebuild_work(Crawl *crawl);

/* leases.c */
Leases *leases_new(void);
void leases_free(Leases *leases);
void leases_lose_all(Leases *leases);
bool leases_are_in_play(const Leases *leases, Usec now);
bool leases_cover_host(const Leases *leases, const Site *site);
void leases_fill_report(Crawl *crawl, json_t *fields);
void leases_take_reply(Crawl *crawl, const json_t *reply);
