/* Which URLs make the nodes of the graph, and which node a link to each URL reaches. Only
 * graph_source.c includes this. */
#pragma once

#include "store/graph/graph_source.h"
#include "store/link_list.h"

#define NO_NODE UINT32_MAX

/* What is known of a URL. */
enum {
    MARK_PAGE = 1 << 0,      /* it answered 2xx */
    MARK_TARGET = 1 << 1,    /* a link that counts leads here */
    MARK_REDIRECTS = 1 << 2, /* it leads somewhere else */
    MARK_WALKED = 1 << 3,    /* its redirects have been, or are being, followed */
    MARK_LOOPS = 1 << 4,     /* they never end */
};

typedef struct {
    Db *db;
    GraphOptions options;

    size_t url_limit; /* one past the greatest UrlId */
    uint8_t *marks;
    /* By UrlId, the node that a link to the URL reaches. Until the nodes are numbered, a URL that
     * redirects holds the UrlId it leads to instead. */
    uint32_t *reaches;

    GArray *rows;         /* by node: see graph_source_row() */
    const char *name_sql; /* finds a node's name by its row */
    /* Above page level, the pages of node n are pages[first_page[n]] up to first_page[n + 1]. */
    uint32_t *first_page;
    UrlId *pages;
} GraphNodes;

GraphNodes *graph_nodes_find(Db *db, const GraphOptions *options);
void graph_nodes_free(GraphNodes *nodes);

/* An id that is safe as an index whatever the file holds. No row has the id 0. */
static inline uint32_t id_below(int64_t id, size_t limit)
{
    return (uint64_t)id < limit ? (uint32_t)id : 0;
}

static inline UrlId graph_nodes_url_column(const GraphNodes *nodes, DbRows *rows, int column)
{
    return id_below(db_int(rows, column), nodes->url_limit);
}

static inline bool graph_nodes_link_counts(const GraphNodes *nodes, const StoredLink *link)
{
    return (link->kind == LINK_A || link->kind == LINK_FRAME || link->kind == LINK_REFRESH) &&
           (!link->nofollow || nodes->options.with_nofollow) &&
           (link->region == REGION_CONTENT || !nodes->options.content_only) &&
           link->target < nodes->url_limit;
}

static inline bool graph_nodes_has_url(const GraphNodes *nodes, UrlId id)
{
    return id != 0 && nodes->marks[id] & (MARK_PAGE | MARK_TARGET);
}

static inline bool graph_nodes_has_page(const GraphNodes *nodes, UrlId id)
{
    return nodes->marks[id] & MARK_PAGE && nodes->reaches[id] != NO_NODE;
}
