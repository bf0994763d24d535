/* What the files of recrawl/ share. */
#pragma once

#include "crawl/pipeline/state.h"
#include "crawl/recrawl/host_watch.h"
#include "crawl/recrawl/importance.h"
#include "crawl/recrawl/mode.h"
#include "store/recrawl/revisits.h"

typedef enum {
    PHASE_READY,
    PHASE_WEIGHING, /* estimating importance */
    PHASE_PLANNING, /* giving every page its time */
} Phase;

typedef struct Recrawl Recrawl;
typedef struct Upkeep Upkeep;

struct Recrawl {
    Crawl *crawl;
    unsigned mode;      /* RECRAWL_DUE and its kin; 0 in a plain crawl */
    Usec horizon;       /* nothing that falls due later is visited in this run */
    UrlId first_new;    /* URLs from this id on were not known to the first crawl */
    Usec last_response; /* from any host: it shows that our own network works */
    bool queues_all;    /* the next plan makes every page due at once */
    Usec pass_began_at; /* of the pass of --all that is under way, perhaps since an earlier run */

    Phase phase;
    Importance *importance;
    bool links_changed;       /* since importance was estimated */
    int64_t weighed_revision; /* 0 if it has not been in this run */
    RevisitPlan plan;
    int64_t budget;
    Usec planned_at;
    UrlId cursor;
    UrlId last_to_plan;
    RevisitSummary summary;
    double fresh_weight;
    double total_weight;

    Usec first_due;
    /* The budget as a clock: a visit adds 1 day / budget, and waits if that would pass now. */
    Usec spent_until;

    HostWatch *watch;
    Upkeep *upkeep;
    GHashTable *folders; /* those in use since the last commit */
    GHashTable *moved;   /* how pages looked that have just begun to redirect */
    GString *url;
    GArray *links;
};

static inline double to_days(Usec time)
{
    return (double)time / DAYS(1);
}
