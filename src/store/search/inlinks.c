#include "store/search/inlinks.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/memo.h"
#include "graph/array.h"
#include "graph/pagerank.h"
#include "store/link_list.h"

#include <math.h>

enum {
    MAX_HOPS = 32, /* more than a crawl follows */
    TEXT_CHUNK_SIZE = 65536
};

/* A vote is a pair of a target page and an anchor. The memo that finds them is emptied between
 * pages once it has this many, so that it stays in the processor's cache. The votes that recur
 * most, those of a menu, are few and are back after one page. */
#define REMEMBERED_VOTES 8000
#define MAX_VOTE_SLOTS ((size_t)1 << 24)

/* The links to one page with one anchor. After the memo is emptied the same pair gets a further
 * Vote, for other sources. */
typedef struct {
    Node target;
    AnchorId anchor_id;
    uint32_t pages;
    Node latest_source;
} Vote;

/* Nodes are the pages that answered 2xx, in the order of their ids. */
struct Inlinks {
    size_t url_limit; /* one past the greatest UrlId */
    Node *reaches;    /* by UrlId: the node that a link to it counts for, or NODE_NONE */
    GArray *ids;      /* by node: its UrlId */

    double *ranks; /* by node */
    double best_rank;

    GArray *votes;
    Adjacency votes_of; /* by node: places in `votes` */
    GStringChunk *text_storage;
    GPtrArray *anchor_texts; /* by AnchorId: its anchor, or NULL */
};

/* Safe as an index whatever the file holds. No row has the id 0. */
static UrlId checked_id(const Inlinks *inlinks, int64_t id)
{
    return (uint64_t)id < inlinks->url_limit ? (UrlId)id : 0;
}

static Node node_reached(const Inlinks *inlinks, int64_t id)
{
    return inlinks->reaches[checked_id(inlinks, id)];
}

/* Numbers the nodes. A copy leads on to its original, as a redirect does to its target. */
static void read_responses(Db *db, Inlinks *inlinks, UrlId *leads_to)
{
    g_autoptr(DbRows) pages =
        db_query(db, "SELECT id, original FROM search_candidate ORDER BY id", DB_NO_ARGS);
    while (db_next(db, pages)) {
        const UrlId id = checked_id(inlinks, db_int(pages, 0));
        const UrlId original = checked_id(inlinks, db_int(pages, 1));
        inlinks->reaches[id] = inlinks->ids->len;
        g_array_append_val(inlinks->ids, id);
        leads_to[id] = original != id ? original : 0;
    }
    g_autoptr(DbRows) redirects =
        db_query(db, "SELECT id, redirect FROM response WHERE redirect IS NOT NULL", DB_NO_ARGS);
    while (db_next(db, redirects))
        leads_to[checked_id(inlinks, db_int(redirects, 0))] =
            checked_id(inlinks, db_int(redirects, 1));
}

static void find_nodes(Db *db, Inlinks *inlinks)
{
    const int64_t last_id = db_scalar(db, "SELECT max(id) FROM url", DB_NO_ARGS);
    inlinks->url_limit = (size_t)CLAMP(last_id, 0, SCHEMA_MAX_ID) + 1;
    inlinks->reaches = g_new(Node, inlinks->url_limit);
    memset(inlinks->reaches, 0xff, inlinks->url_limit * sizeof(Node));
    g_autofree UrlId *leads_to = g_new0(UrlId, inlinks->url_limit);
    read_responses(db, inlinks, leads_to);

    for (UrlId id = 1; id < inlinks->url_limit; id++) {
        UrlId end = id;
        for (int hops = 0; leads_to[end] && hops < MAX_HOPS; hops++)
            end = leads_to[end];
        inlinks->reaches[id] = inlinks->reaches[end];
    }
}

static void read_anchors(Db *db, Inlinks *inlinks)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT id, anchor FROM anchor WHERE anchor != '' AND id BETWEEN 1 AND ? ORDER BY id",
        DB_ARGS(DB_INT(SCHEMA_MAX_ID)));
    while (db_next(db, rows)) {
        g_ptr_array_set_size(inlinks->anchor_texts, (gint)db_int(rows, 0));
        g_ptr_array_add(inlinks->anchor_texts,
                        g_string_chunk_insert(inlinks->text_storage, db_string(rows, 1)));
    }
}

typedef struct {
    Inlinks *inlinks;
    Memo vote_places;
    uint64_t seed;
    Node *latest_source; /* by node: one past the last that linked to it */
    GArray *targets;
    GArray *links;
} Reading;

static void count_vote(Reading *reading, Node source, Node target, AnchorId anchor_id)
{
    const GPtrArray *anchor_texts = reading->inlinks->anchor_texts;
    if (anchor_id >= anchor_texts->len || !anchor_texts->pdata[anchor_id])
        return;
    GArray *votes = reading->inlinks->votes;
    const uint32_t pair[] = {target, anchor_id};
    const uint64_t key = memo_key((Span){(const char *)pair, sizeof pair}, reading->seed);
    uint64_t place = 0;
    if (!memo_get(&reading->vote_places, key, &place)) {
        place = votes->len;
        memo_put(&reading->vote_places, key, place);
        g_array_append_val(votes, ((Vote){target, anchor_id, 0, NODE_NONE}));
    }
    Vote *vote = &g_array_index(votes, Vote, place);
    vote->pages += vote->latest_source != source;
    vote->latest_source = source;
}

static bool link_counts(const StoredLink *link)
{
    return (link->kind == LINK_A || link->kind == LINK_FRAME || link->kind == LINK_REFRESH) &&
           !link->nofollow;
}

static void read_page(Db *db, Reading *reading, Node source)
{
    const Inlinks *inlinks = reading->inlinks;
    const UrlId id = g_array_index(inlinks->ids, UrlId, source);
    if (reading->vote_places.count > REMEMBERED_VOTES) {
        memo_clear(&reading->vote_places);
        memo_init(&reading->vote_places, MAX_VOTE_SLOTS);
    }
    link_list_read(db, id, reading->links);
    for (guint i = 0; i < reading->links->len; i++) {
        const StoredLink *link = &g_array_index(reading->links, StoredLink, i);
        const Node target = node_reached(inlinks, link->target);
        if (!link_counts(link) || target == NODE_NONE || target == node_reached(inlinks, id))
            continue;
        count_vote(reading, source, target, link->anchor_id);
        if (reading->latest_source[target] != source + 1 && reading->targets->len < GRAPH_MAX_EDGES)
            g_array_append_val(reading->targets, target);
        reading->latest_source[target] = source + 1;
    }
}

static Adjacency read_links(Db *db, Inlinks *inlinks)
{
    const uint32_t count = inlinks->ids->len;
    g_autofree Node *latest_source = ARRAY_NEW(Node, count);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    Reading reading = {
        .inlinks = inlinks,
        .seed = hash_secret(),
        .latest_source = latest_source,
        .targets = g_array_sized_new(FALSE, FALSE, sizeof(Node), 1),
        .links = links,
    };
    memo_init(&reading.vote_places, MAX_VOTE_SLOTS);
    uint32_t *start = ARRAY_NEW(uint32_t, count + 1);
    for (Node node = 0; node < count; node++) {
        log_count(node, count);
        read_page(db, &reading, node);
        start[node + 1] = reading.targets->len;
    }
    memo_clear(&reading.vote_places);
    return (Adjacency){start, (Node *)(void *)g_array_free(reading.targets, FALSE)};
}

static void group_votes(Inlinks *inlinks)
{
    const GArray *votes = inlinks->votes;
    inlinks->votes_of = adjacency_new(inlinks->ids->len, votes->len);
    for (guint i = 0; i < votes->len; i++)
        inlinks->votes_of.start[g_array_index(votes, Vote, i).target + 1]++;
    adjacency_set_starts(&inlinks->votes_of, inlinks->ids->len);
    for (guint i = 0; i < votes->len; i++)
        adjacency_append(&inlinks->votes_of, g_array_index(votes, Vote, i).target, i);
}

Inlinks *inlinks_read(Db *db)
{
    Inlinks *inlinks = g_new0(Inlinks, 1);
    inlinks->ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    inlinks->votes = g_array_new(FALSE, FALSE, sizeof(Vote));
    inlinks->text_storage = g_string_chunk_new(TEXT_CHUNK_SIZE);
    inlinks->anchor_texts = g_ptr_array_new();
    find_nodes(db, inlinks);
    read_anchors(db, inlinks);

    Adjacency links = read_links(db, inlinks);
    g_autoptr(Graph) graph = graph_new(inlinks->ids->len, &links);
    inlinks->ranks = pagerank_of(graph);
    for (Node node = 0; node < graph->node_count; node++)
        inlinks->best_rank = MAX(inlinks->best_rank, inlinks->ranks[node]);
    group_votes(inlinks);
    return inlinks;
}

void inlinks_free(Inlinks *inlinks)
{
    g_free(inlinks->reaches);
    g_array_unref(inlinks->ids);
    g_free(inlinks->ranks);
    g_array_unref(inlinks->votes);
    adjacency_clear(&inlinks->votes_of);
    g_string_chunk_free(inlinks->text_storage);
    g_ptr_array_unref(inlinks->anchor_texts);
    g_free(inlinks);
}

bool inlinks_is_original(const Inlinks *inlinks, UrlId page)
{
    const Node node = node_reached(inlinks, page);
    return node != NODE_NONE && g_array_index(inlinks->ids, UrlId, node) == page;
}

double inlinks_rank(const Inlinks *inlinks, UrlId page)
{
    const Node node = node_reached(inlinks, page);
    if (node == NODE_NONE)
        return 0;
    const double count = inlinks->ids->len;
    return log1p(inlinks->ranks[node] * count) / log1p(inlinks->best_rank * count);
}

static int by_text(gconstpointer first, gconstpointer second)
{
    return strcmp(((const Anchor *)first)->text, ((const Anchor *)second)->text);
}

static int more_pages_first(gconstpointer first, gconstpointer second)
{
    const Anchor *a = first;
    const Anchor *b = second;
    return (a->pages < b->pages) - (a->pages > b->pages);
}

/* Leaves them in the order of their texts. */
static void join_equal_anchors(GArray *anchors)
{
    g_array_sort(anchors, by_text);
    Anchor *all = (Anchor *)(void *)anchors->data;
    guint count = 0;
    for (guint i = 0; i < anchors->len; i++) {
        if (count > 0 && by_text(&all[count - 1], &all[i]) == 0)
            all[count - 1].pages += all[i].pages;
        else
            all[count++] = all[i];
    }
    g_array_set_size(anchors, count);
}

void inlinks_anchors(const Inlinks *inlinks, UrlId page, GArray *anchors)
{
    g_array_set_size(anchors, 0);
    const Node node = node_reached(inlinks, page);
    if (node == NODE_NONE)
        return;
    ADJACENCY_EACH (place, &inlinks->votes_of, node) {
        const Vote *vote = &g_array_index(inlinks->votes, Vote, *place);
        g_array_append_val(anchors,
                           ((Anchor){inlinks->anchor_texts->pdata[vote->anchor_id], vote->pages}));
    }
    join_equal_anchors(anchors);
    g_array_sort(anchors, more_pages_first); /* which is stable */
    size_t bytes = 0;
    for (guint i = 0; i < anchors->len; i++) {
        bytes += strlen(g_array_index(anchors, Anchor, i).text);
        if (bytes > INLINKS_MAX_ANCHOR_BYTES)
            g_array_set_size(anchors, i);
    }
}
