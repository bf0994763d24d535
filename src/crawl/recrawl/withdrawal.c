#include "crawl/recrawl/withdrawal.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/rules.h"
#include "crawl/recrawl/state.h"
#include "crawl/recrawl/upkeep.h"
#include "store/hosts.h"
#include "store/recrawl/listings.h"

enum {
    LEAST_MASS_LOSS = 20
};

#define NAMED_FLAGS (URL_SEED | URL_LISTED | URL_IN_SITEMAP | URL_STRAY)

/* A URL with its row and its host. */
typedef struct {
    UrlRow row;
    Url url;
    Host *host;
} Known;

static bool load(Recrawl *recrawl, UrlId id, Known *known)
{
    if (!urls_get(recrawl->crawl->urls, id, &known->row, recrawl->url))
        return false;
    known->url = url_view(span_of_string(recrawl->url));
    known->host = host_cache_get(recrawl->crawl->hosts, known->url.host);
    return true;
}

static bool is_live_page(const UrlRow *row)
{
    return row->state == STATE_FETCHED && row->status / 100 == 2 &&
           row->reason != REASON_CHALLENGE && !(row->flags & (URL_PROBED | URL_SITEMAP));
}

void withdrawal_apply(Recrawl *recrawl, UrlId id, Reason reason)
{
    Crawl *crawl = recrawl->crawl;
    Known known;
    if (!load(recrawl, id, &known) || known.row.reason == reason ||
        frontier_holds(crawl->frontier, id))
        return;
    if (is_live_page(&known.row))
        changes_add(crawl->db, id, crawl->now, CHANGE_GONE);
    if (url_row_is_waiting(&known.row))
        frontier_drop_head(&known.host->queue);
    revisits_forget(crawl->db, id);
    listings_forget(crawl->db, id);
    held_drop(crawl->db, id);
    admit_withdraw(crawl, id, reason);
    urls_note_change(crawl->urls);
    recrawl->links_changed = true;
    if (reason == REASON_UNLINKED)
        hosts_note_unlinked(crawl->db, known.row.host);
    else if (known.row.state == STATE_FETCHED) /* depths may have gone by its links */
        upkeep_note_links(recrawl, id, true);
}

static Reason refusal_if_unfollowed(Crawl *crawl, const Known *known)
{
    UrlRow unfollowed = known->row;
    unfollowed.flags &= ~(unsigned)URL_FOLLOWED;
    return rules_judge(crawl, known->host, &known->url, &unfollowed).refusal;
}

static bool takes_unfollowed(UrlId id, void *user)
{
    Recrawl *recrawl = user;
    Known known;
    return load(recrawl, id, &known) &&
           refusal_if_unfollowed(recrawl->crawl, &known) != REASON_NOFOLLOW;
}

static void unfollow(Recrawl *recrawl, UrlId id)
{
    Known known;
    if (!load(recrawl, id, &known))
        return;
    const Reason refusal = refusal_if_unfollowed(recrawl->crawl, &known);
    UrlRow after = known.row;
    after.flags &= ~(unsigned)URL_FOLLOWED;
    admit_update(recrawl->crawl, known.host, &known.row, &after);
    if (refusal == REASON_NOFOLLOW)
        withdrawal_apply(recrawl, id, refusal);
}

/* The row's flags are checked as well as the marks, since a sitemap may have listed the URL after
 * the marking began. */
static void sweep(UrlId id, bool is_linked, void *user)
{
    Recrawl *recrawl = user;
    Crawl *crawl = recrawl->crawl;
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, NULL) || row.flags & (URL_SITEMAP | NAMED_FLAGS) ||
        row.reason == REASON_UNLINKED)
        return;
    if (!is_linked)
        withdrawal_apply(recrawl, id, REASON_UNLINKED);
    else if (row.flags & URL_FOLLOWED)
        unfollow(recrawl, id);
}

/* If a start page is empty for an hour, nothing leads to the rest of its site. So a loss of over
 * nine tenths of the pages is acted on only when it has lasted as long as an outage must. */
static bool may_sweep(int64_t lost, int64_t fetched, void *user)
{
    const Recrawl *recrawl = user;
    const Crawl *crawl = recrawl->crawl;
    const Usec stored = withdrawal_put_off_until(crawl->db);
    const Usec until = stored ? stored : crawl->now + OUTAGE_CONFIRMED_AFTER;
    const bool waits = lost >= LEAST_MASS_LOSS && 10 * lost > 9 * fetched && crawl->now < until &&
                       !(recrawl->mode & RECRAWL_ACCEPTS_OUTAGES);
    db_set_meta(crawl->db, META_SWEEP_PUT_OFF, waits ? until : 0);
    return !waits;
}

ReachActions withdrawal_actions(Recrawl *recrawl)
{
    return (ReachActions){takes_unfollowed, may_sweep, sweep, recrawl};
}

Usec withdrawal_put_off_until(Db *db)
{
    return db_meta(db, META_SWEEP_PUT_OFF);
}
