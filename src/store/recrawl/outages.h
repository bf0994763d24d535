/* The outage table: hosts of which most pages turned at once into errors, refusals, one redirect or
 * one and the same page. */
#pragma once

#include "store/recrawl/failing.h"

/* Short of a day, so that the next run of a daily job is sure to count. */
#define OUTAGE_CONFIRMED_AFTER HOURS(20)

/* When nearly all URLs lose their links at once, they are kept until this time in case it is an
 * outage. 0 if none are being kept. */
#define META_SWEEP_PUT_OFF "sweep_put_off_until"

#define CAUSE_REDIRECT "redirect"
#define CAUSE_SAME_PAGE "same-page"

/* What a good copy has turned into. */
typedef struct {
    uint64_t signature; /* equal for pages that turned into the same; 0 for a failure or refusal */
    /* A digest of the old copy, to count copies of one page once; 0 for a sitemap. */
    uint64_t was;
    char cause[FAILING_CAUSE_SIZE]; /* as in Failing, or one of the two above */
    char detail[256];               /* the start of the redirect's target, or of the page's title */
} Turn;

typedef struct {
    Usec since;
    Usec seen_at;
    bool is_confirmed;
    Turn turn;
} Outage;

enum {
    LEAST_OUTAGE_PAGES = 3
};

/* Whether it is an outage if, of that many pages, that many have turned alike. */
static inline bool outages_is_most(int64_t turned, int64_t pages)
{
    return 2 * turned > pages && (turned >= LEAST_OUTAGE_PAGES || (turned == pages && turned > 1));
}

/* False if the host has none. */
bool outages_read(Db *db, HostId host, Outage *outage);
void outages_write(Db *db, HostId host, const Outage *outage);
void outages_end(Db *db, HostId host);

/* The hosts whose outage still keeps pages failing, those with most such pages first. */
typedef void OutageFn(const char *host, const Outage *outage, int64_t pages, void *user);
void outages_each(Db *db, size_t limit, OutageFn *each, void *user);

/* Whether the outages seen since then have spoilt the run: they hit a host that the user typed, or
 * most hosts. A few dead hosts in a long list are the web's normal state. */
bool outages_spoil_run(Db *db, Usec run_started_at);

/* Appends up to `wanted` ids, picked at random among the good copies of that origin which are
 * neither held nor failing. Returns how many there are to pick from, but no more than 5,000. */
int64_t outages_pick_witnesses(Db *db, const char *origin, size_t wanted, GArray *ids);
