#include "crawl/old_anchors.h"

#include "crawl/admit.h"
#include "store/link_list.h"
#include "web/unsafe.h"

/* Its value is the version of the verbs that the stored anchors have been read for; 0 for none. */
#define META_ANCHORS_READ "anchors_read"
#define VERBS_VERSION 2
#define VERDICT_SLOTS ((size_t)1 << 20)

enum {
    LINKS_PER_SLICE = 10000
};

struct OldAnchors {
    UrlId cursor;
    Memo may_be_commands; /* by anchor */
};

void old_anchors_init(Crawl *crawl)
{
    if (!crawl->has_secrets) {
        db_set_meta(crawl->db, META_ANCHORS_READ, 0);
    } else if (db_meta(crawl->db, META_ANCHORS_READ) != VERBS_VERSION) {
        crawl->old_anchors = g_new0(OldAnchors, 1);
        memo_init(&crawl->old_anchors->may_be_commands, VERDICT_SLOTS);
    }
}

void old_anchors_free(OldAnchors *anchors)
{
    memo_clear(&anchors->may_be_commands);
    g_free(anchors);
}

static bool may_be_a_command(Crawl *crawl, AnchorId anchor_id)
{
    Memo *verdicts = &crawl->old_anchors->may_be_commands;
    const uint64_t key = memo_key((Span){(const char *)&anchor_id, sizeof anchor_id}, 0);
    uint64_t verdict = 0;
    if (!memo_get(verdicts, key, &verdict)) {
        g_autofree char *anchor = anchors_text(crawl->db, anchor_id);
        verdict = unsafe_anchor_at_worst(span_of(anchor));
        memo_put(verdicts, key, verdict);
    }
    return verdict;
}

static void read_anchor(Crawl *crawl, const StoredLink *link)
{
    UrlRow row;
    if (!may_be_a_command(crawl, link->anchor_id) ||
        !urls_get(crawl->urls, link->target, &row, crawl->resolved) || row.flags & URL_UNSAFE)
        return;
    const Url target = url_view(span_of_string(crawl->resolved));
    g_autofree char *anchor = anchors_text(crawl->db, link->anchor_id);
    if (unsafe_anchor(&target, span_of(anchor)))
        admit_by_id(crawl, row.id,
                    &(Arrival){.depth = DEPTH_UNKNOWN, .flags = URL_UNSAFE, .hops = row.hops});
}

void old_anchors_work(Crawl *crawl)
{
    OldAnchors *anchors = crawl->old_anchors;
    GArray *links = crawl->page_links;
    for (size_t work = 0; work < LINKS_PER_SLICE; work += 1 + links->len) {
        anchors->cursor = link_list_read_next(crawl->db, anchors->cursor, links);
        if (!anchors->cursor) {
            db_set_meta(crawl->db, META_ANCHORS_READ, VERBS_VERSION);
            g_clear_pointer(&crawl->old_anchors, old_anchors_free);
            return;
        }
        for (guint i = 0; i < links->len; i++)
            read_anchor(crawl, &g_array_index(links, StoredLink, i));
    }
}
