#include "crawl/pipeline/anchor_review.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "web/unsafe.h"

/* Its value is the version of the verbs that the stored anchors have been read for; 0 for none. */
#define META_ANCHORS_READ "anchors_read"
#define VERBS_VERSION 2
#define VERDICT_SLOTS ((size_t)1 << 20)

enum {
    LINKS_PER_SLICE = 10000
};

typedef struct {
    Crawl *crawl;
    bool is_done;
    UrlId cursor;
    Memo may_be_commands; /* by anchor */
    GArray *links;
} AnchorReview;

static void review_free(void *state)
{
    AnchorReview *review = state;
    memo_clear(&review->may_be_commands);
    g_array_unref(review->links);
    g_free(review);
}

static bool may_be_a_command(AnchorReview *review, AnchorId id)
{
    const uint64_t key = memo_key((Span){(const char *)&id, sizeof id}, 0);
    uint64_t verdict = 0;
    if (!memo_get(&review->may_be_commands, key, &verdict)) {
        g_autofree char *anchor = anchors_text(review->crawl->db, id);
        verdict = unsafe_anchor_at_worst(span_of(anchor));
        memo_put(&review->may_be_commands, key, verdict);
    }
    return verdict;
}

static void flag_if_unsafe(Crawl *crawl, const StoredLink *link)
{
    g_autoptr(GString) text = g_string_new(NULL);
    UrlRow row;
    if (!urls_get(crawl->urls, link->target, &row, text) || row.flags & URL_UNSAFE)
        return;
    const Url target = url_view(span_of_string(text));
    g_autofree char *anchor = anchors_text(crawl->db, link->anchor_id);
    if (unsafe_anchor(&target, span_of(anchor)))
        admit_by_id(crawl, row.id,
                    &(Arrival){.depth = DEPTH_UNKNOWN, .flags = URL_UNSAFE, .hops = row.hops});
}

/* False after the last page. */
static bool review_next_page(AnchorReview *review)
{
    review->cursor = link_list_read_next(review->crawl->db, review->cursor, review->links);
    for (guint i = 0; review->cursor && i < review->links->len; i++) {
        const StoredLink *link = &g_array_index(review->links, StoredLink, i);
        if (may_be_a_command(review, link->anchor_id))
            flag_if_unsafe(review->crawl, link);
    }
    return review->cursor != 0;
}

static void work(void *state)
{
    AnchorReview *review = state;
    for (size_t done = 0; !review->is_done && done < LINKS_PER_SLICE;
         done += 1 + review->links->len) {
        review->is_done = !review_next_page(review);
        if (review->is_done)
            db_set_meta(review->crawl->db, META_ANCHORS_READ, VERBS_VERSION);
    }
}

static bool is_under_way(const void *state)
{
    const AnchorReview *review = state;
    return !review->is_done;
}

static Usec work_time(const void *state)
{
    return is_under_way(state) ? 0 : USEC_NEVER;
}

void anchor_review_attach(Crawl *crawl)
{
    static const Extension hooks = {
        .free = review_free,
        .work_time = work_time,
        .work = work,
        .holds_back = is_under_way,
    };
    if (!crawl->has_secrets)
        db_set_meta(crawl->db, META_ANCHORS_READ, 0);
    if (!crawl->has_secrets || db_meta(crawl->db, META_ANCHORS_READ) == VERBS_VERSION)
        return;
    AnchorReview *review = g_new(AnchorReview, 1);
    *review =
        (AnchorReview){.crawl = crawl, .links = g_array_new(FALSE, FALSE, sizeof(StoredLink))};
    memo_init(&review->may_be_commands, VERDICT_SLOTS);
    extension_attach(crawl, &hooks, review);
}
