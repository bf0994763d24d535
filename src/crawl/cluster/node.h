/* The state that the files of cluster/ share, and what they do for each other. */
#pragma once

#include "crawl/cluster/cluster.h"
#include "crawl/pipeline/extension.h"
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
                URL_REQUISITE | URL_VOUCHED | URL_BARE | URL_UNSAFE))

typedef struct {
    NoteKind kind;
    int64_t numbers[3];
    Span text;
} Note;

typedef enum {
    OWNERSHIP_NONE,
    OWNERSHIP_HELD,
    OWNERSHIP_ENDING, /* it is released once Redis has the notes made so far */
} Ownership;

typedef struct {
    Ownership ownership;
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
    Crawl *crawl;
    NodeRecord record;
    Partition partitions[PARTITIONS];
    Log logs[LOGS];
    size_t news_size;
    bool has_notes;
    NoteKind hearing; /* the kind of note being applied, or 0 */
    GString *url;
    GString *heard_url;
    Memo told_paces; /* by host: a digest of its pace as the other nodes know it */

    int64_t committed; /* the last batch that may be sent */
    int64_t sending;   /* the last in the report that is under way */
    int64_t
        handover; /* the last that ending ownerships wait for; INT64_MAX until the next commit */
    bool must_commit; /* before any report */

    Usec joined_at;
    Usec reported_at;
    Usec lease_ends; /* 0 while it must not fetch */
    bool is_placed;  /* Redis has named its partitions since it last joined */
    bool is_behind;  /* its logs have more to read */
    bool is_loading; /* it is catching up on a partition's log, and must not fetch yet */
    bool is_leaving;
    bool has_ended;
    bool others_are_idle;
    int64_t serial; /* of the cluster's state, as last heard */
    Usec members_due;

    int64_t allowance; /* of --max-pages: this node's pages stay within it */
    int64_t last_used;

    Leases *leases;
    GHashTable *overrunning; /* the Hosts that were handed over with transfers in flight */
    Usec overruns_told_at;

    UrlId review_next;    /* 0 unless held-back URLs are being looked at again */
    UrlId rebuild_next;   /* 0 unless the rows are being told again */
    char *rebuild_domain; /* likewise NULL, for the scope */
};

unsigned cluster_partition_of(const char *name);

static inline unsigned partition_of(const Host *host)
{
    return cluster_partition_of(host->name);
}

static inline bool node_holds(const ClusterNode *node, const Host *host)
{
    return node->partitions[partition_of(host)].ownership == OWNERSHIP_HELD;
}

/* node.c. Whether nothing at all may start, for want of a lease, of the logs or of budget. */
bool node_holds_back(const void *state);

/* outbox.c. The first four are functions of the Extension. */
void outbox_tell_new_url(void *state, const Host *host, Span url, const UrlRow *row);
void outbox_tell_change(void *state, const Host *host, const UrlRow *before, const UrlRow *after);
void outbox_tell_scope(void *state, const ScopeRule *rule);
void outbox_tell_pace(void *state, const Host *host);
void outbox_add_pace(ClusterNode *node, const Host *host);
void outbox_note_pace_as_known(ClusterNode *node, const Host *host);
void outbox_add(ClusterNode *node, unsigned log, const Note *note);
void outbox_tell_row(ClusterNode *node, unsigned log, Span url, const UrlRow *row);
void outbox_tell_nearer(ClusterNode *node, Span url, const UrlRow *row);
void outbox_flush(ClusterNode *node);
void outbox_fill_report(ClusterNode *node, ClusterReport *report);
bool outbox_is_empty(const ClusterNode *node);

/* inbox.c */
void inbox_read(ClusterNode *node, Span notes);

/* ownership.c. `marks` has a character for each partition: see sync.lua. */
void ownership_update(ClusterNode *node, Span marks);
void ownership_end_all(ClusterNode *node);
void ownership_watch_overruns(ClusterNode *node);
void ownership_fill_report(const ClusterNode *node, json_t *fields);

/* rebuild.c */
void rebuild_begin(ClusterNode *node);
void rebuild_work(ClusterNode *node);

/* leases.c */
Leases *leases_new(void);
void leases_free(Leases *leases);
void leases_lose_all(Leases *leases);
/* Whether this node has the leases that a request needs. If not, it asks for them, and wakes the
 * host when they come. */
bool leases_allow(void *state, Host *host, const AddressList *addresses);
bool leases_are_in_play(const Leases *leases, Usec now);
bool leases_cover_host(const Leases *leases, const Host *host);
void leases_fill_report(ClusterNode *node, json_t *fields);
void leases_take_reply(ClusterNode *node, const json_t *reply);
