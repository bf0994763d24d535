#include "crawl/pipeline/review.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"

#define META_REVIEW "review"
#define META_REVIEW_NEXT "review_next"
#define META_REVIEW_LAST "review_last"

enum {
    SLICE = 1000
};

typedef struct {
    Crawl *crawl;
    unsigned aims; /* 0 once it is done */
    UrlId next;
    UrlId last;
} Review;

static bool deserves_another_try(unsigned aims, const UrlRow *row)
{
    if (row->flags & URL_PARKED)
        return aims & (REVIEW_PARKED | REVIEW_FAILURES);
    const bool failed = row->state == STATE_FAILED ||
                        (row->state == STATE_FETCHED &&
                         (retry_policy(row->status, REASON_NONE) || row->reason == REASON_TIMEOUT ||
                          row->reason == REASON_TRUNCATED || row->reason == REASON_RENDER));
    return failed && aims & REVIEW_FAILURES;
}

static void review_url(Crawl *crawl, unsigned aims, UrlId id)
{
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, NULL))
        return;
    if (deserves_another_try(aims, &row))
        admit_requeue(crawl, id, 0);
    else if (aims & REVIEW_RULES)
        admit_reconsider(crawl, id);
    if (aims & REVIEW_RANKS)
        admit_reset_rank(crawl, id);
}

static unsigned states_to_review(unsigned aims)
{
    unsigned states = 0;
    if (aims & (REVIEW_RULES | REVIEW_RANKS))
        states |= 1U << STATE_SKIPPED;
    if (aims & REVIEW_FAILURES)
        states |= 1U << STATE_FAILED | 1U << STATE_FETCHED;
    if (aims & REVIEW_RANKS)
        states |= 1U << STATE_QUEUED;
    return states;
}

static Usec work_time(const void *state)
{
    const Review *review = state;
    return review->aims ? 0 : USEC_NEVER;
}

static void work(void *state)
{
    Review *review = state;
    Crawl *crawl = review->crawl;
    if (!review->aims)
        return;
    const UrlId last = MIN(review->next + SLICE - 1, review->last);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_list_between(crawl->urls, review->next, last, states_to_review(review->aims),
                      URL_PARKED | (review->aims & REVIEW_RULES ? URL_PROBED : 0), ids);
    for (guint i = 0; i < ids->len; i++)
        review_url(crawl, review->aims, g_array_index(ids, UrlId, i));
    review->next = last + 1;
    if (last == review->last)
        review->aims = 0;
    crawl_commit_within(crawl, COMMIT_INTERVAL);
}

static void save(void *state, G_GNUC_UNUSED bool is_last)
{
    const Review *review = state;
    Db *db = review->crawl->db;
    db_set_meta(db, META_REVIEW, review->aims);
    db_set_meta(db, META_REVIEW_NEXT, review->next);
    db_set_meta(db, META_REVIEW_LAST, review->last);
}

void review_attach(Crawl *crawl, unsigned aims)
{
    static const Extension hooks = {
        .free = g_free,
        .work_time = work_time,
        .work = work,
        .before_commit = save,
    };
    const UrlId last = urls_last_id(crawl->urls);
    Review *review = g_new(Review, 1);
    *review = (Review){
        .crawl = crawl,
        .aims = (unsigned)db_meta(crawl->db, META_REVIEW) | (last > 0 ? aims : 0),
        .next = aims ? 1 : (UrlId)db_meta(crawl->db, META_REVIEW_NEXT),
        .last = aims ? last : (UrlId)db_meta(crawl->db, META_REVIEW_LAST),
    };
    extension_attach(crawl, &hooks, review);
}
