/* The state that the files of the core share. Nothing outside crawl/ includes this. */
#pragma once

#include "base/bloom.h"
#include "base/memo.h"
#include "crawl/crawl.h"
#include "crawl/gates.h"
#include "crawl/normalizer.h"
#include "crawl/readers/readers.h"
#include "frontier/pace.h"
#include "frontier/schedule.h"
#include "store/anchors.h"
#include "store/responses.h"
#include "store/urls.h"
#include "web/html/html.h"
#include "web/robots.h"

typedef struct Site Site;
typedef struct Subscription Subscription;

/* A scheme, host and port, and what its robots.txt says. */
typedef struct {
    char *text;
    Site *site;
    Crawl *crawl;
    Robots *robots; /* NULL while it is unknown, unreachable or left on disk */
    size_t size;    /* of those rules, as text */
    Usec crawl_delay;
    bool without_sitemaps;
    Reason failure;    /* why it is unreachable */
    const char *doubt; /* of that failure, as in Response */
    Usec expires;      /* when either must be asked again */
    bool pending;      /* a request for it is under way */
} Origin;

/* A request, from when it is planned until it is settled. */
typedef struct {
    Request request; /* first, so that a Request of ours is its Job */
    GString *url;
    Site *site;
    GList in_flight;
    Usec started_at;
    Usec sent_at; /* 0 until it has left */

    /* For a row of the url table. */
    UrlId id;
    bool probe;
    bool sitemap;
    bool in_session;    /* see sessions.h */
    bool spends_budget; /* it would add one to the pages fetched */

    /* For a robots.txt, which has no row. After a redirect, `site` may not be the origin's. */
    Origin *origin;
    unsigned hops;
    unsigned attempts;
    bool one_try;           /* a failure only means that https was the wrong guess */
    bool wants_sitemaps;    /* the origin is being crawled, not just probed */
    bool may_guess_sitemap; /* a typed seed led here */

    /* For a request to a WebSub hub, which has no row either. It is a probe, and counts hops. */
    Subscription *subscription;
} Job;

typedef enum {
    SITE_IDLE,    /* has no work, or waits on disk for its turn; may be dropped from memory */
    SITE_ACTIVE,  /* keeps the crawl alive */
    SITE_RESTING, /* set aside: it wakes if the crawl lasts that long */
} SiteState;

/* The part of a host's queue that is in memory: see queue.h. */
typedef struct {
    GArray *head;
    guint next;
    UrlId preferred; /* goes before the head; 0 for none */
    GQueue retries;
    unsigned held;
    bool head_is_postponed; /* its last URL is, so new ones go before that */
} SiteQueue;

/* See names.h. */
typedef struct {
    AddressList addresses;
    Usec expires;
    unsigned failures;
    bool pending;
    bool unused; /* no request has used the latest answer, so even a short TTL allows one */
    bool left_to_proxy;
} SiteName;

/* What scope.c remembers of a host. Zeroed, it knows nothing. */
typedef struct {
    bool known;
    bool has_rules;
    bool has_whole_port;
    unsigned whole_port;
} SiteScope;

/* A host in memory. */
struct Site {
    char *name;
    const char *domain;
    HostId id;
    int64_t pages;
    int64_t queued; /* those in flight too */
    Reason reason;
    const char *robots_state;
    double clock;
    bool dirty;
    bool is_new; /* no URL of it was known before this one came into memory, nor since */

    SiteState state;
    GList idle_place;
    ScheduleEntry schedule_entry;
    bool starved;  /* it has a free slot, but no URL that is due */
    unsigned pins; /* work elsewhere that points to it */

    Pace pace;
    unsigned in_flight;
    unsigned pages_in_flight;
    unsigned unsent;

    SiteQueue queue;
    SiteName lookup;
    SiteScope scope;
    GSList *origins;
    GQueue errands; /* Jobs for a robots.txt or a hub, which go before its queue */
    unsigned empty_sitemaps;

    /* In a cluster: its partition, and its pace as the other nodes know it. */
    unsigned partition;
    Usec told_crawl_delay;
    Usec told_not_before;
};

/* The hosts in memory, and the way through those that wait on disk: see sites.h. */
typedef struct {
    GHashTable *by_name;
    Site *latest;
    GQueue idle;
    GPtrArray *dirty;
    HostId cursor;
    bool more_after_cursor;
    bool more_before_cursor;
    Usec last_rewind;
} Sites;

typedef struct ClusterNode ClusterNode;
typedef struct OldAnchors OldAnchors;
typedef struct Recrawl Recrawl;
typedef struct Subscriptions Subscriptions;
typedef struct Traps Traps;

struct Crawl {
    CrawlSetup setup;
    Db *db;
    const Settings *settings;
    Usec now; /* as the caller last told it */
    Activity activity;
    int64_t pages;
    int64_t links;
    int64_t bytes;
    int64_t hosts_left_to_proxy;
    unsigned moves_reported;

    /* An earlier run may have asked any host until this time, without recording it. */
    Usec unrecorded_until;
    Usec last_start;

    Usec commit_by;
    int64_t changes; /* to rows, since the last commit */
    int64_t max_changes;
    bool has_parked;

    UrlTable *urls;
    AnchorTable *anchors;
    Memo seen;
    Bloom forgotten;       /* what `seen` had no room for */
    bool seen_is_complete; /* so a URL that is in neither is new */
    Memo hrefs;
    bool counts_links;   /* by the strategy */
    GHashTable *counted; /* the URLs whose in-degree the current page has raised */
    GRand *random;

    Sites sites;
    size_t robots_size; /* of all origins in memory */
    Schedule *schedule;
    GHashTable *held;     /* the queued URLs that are in flight or waiting to be retried */
    GHashTable *sessions; /* id to URL: see sessions.h */
    GQueue names;         /* Sites to look up */
    GQueue jobs;          /* in flight */
    int64_t pages_in_flight;
    int64_t max_in_flight; /* --connections, or less while the machine is short of sockets */

    GHashTable *typed; /* host name to GPtrArray of TypedSeed */
    bool has_secrets;
    Normalizer *normalizer;
    Gates *gates;
    Traps *traps;
    Recrawl *recrawl;
    Subscriptions *subscriptions; /* NULL without --websub */
    ClusterNode *node;            /* NULL without --cluster */
    HtmlReader *html;
    Readers *readers;

    /* The work that needs no network: see chores.h. */
    bool has_nearer;
    Usec next_spread;
    unsigned review;
    UrlId review_next;
    UrlId review_last;
    GQueue sitemaps;
    OldAnchors *old_anchors; /* nothing is requested until it is NULL */

    /* Working space. */
    GString *body;
    GString *resolved;
    GString *base;
    GString *packed_links;
    GArray *page_links;
};

/* Something must be saved within `patience`. */
static inline void crawl_commit_within(Crawl *crawl, Usec patience)
{
    crawl->commit_by = MIN(crawl->commit_by, crawl->now + patience);
}

/* Short enough that a commit is over within a second of what it saves. */
#define COMMIT_INTERVAL MILLISECONDS(800)

/* For what a server asks of us, which a kill must not make us forget. */
#define URGENT_COMMIT MILLISECONDS(20)

static inline void crawl_changed(Crawl *crawl)
{
    crawl->changes++;
    crawl_commit_within(crawl, COMMIT_INTERVAL);
}
