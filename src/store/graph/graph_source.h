/* The one definition of a crawl's graph, which export and analyze share.
 *
 * Nodes are the pages that answered 2xx, or their hosts or domains. An edge joins two different
 * nodes when a followed link of kind a, frame or refresh leads from one to the other, directly or
 * through redirects; its weight is the number of such links. A link into a redirect loop leads to
 * the URL it names. Between hosts or domains a link counts whether or not its target was fetched.
 *
 * Nodes are numbered from 0 in the byte order of their names, so nothing here depends on the order
 * in which pages were found. Memory is about 13 bytes a URL, and one node's edges.
 *
 * The caller holds a transaction (db_begin) while it uses a source, which makes it one snapshot.
 * Failures stick to the database: ask db_check() at the end. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"
#include "store/schema.h"
#include "web/link.h"

typedef enum {
    LEVEL_PAGE,
    LEVEL_HOST,
    LEVEL_DOMAIN,
} GraphLevel;

/* Zeroed, these give the default graph of pages. */
typedef struct {
    GraphLevel level;
    bool all_nodes; /* wherever a link that counts leads is a node too */
    bool content_only;
    bool with_nofollow;
    bool reversed_names; /* hosts and domains are named, and so ordered, as "org.example.www" */
} GraphOptions;

/* The options as they would be typed, such as "--level page --nodes fetched". */
char *graph_options_text(const GraphOptions *options);

typedef struct GraphSource GraphSource;

/* Never NULL; after a failure the graph is incomplete. */
GraphSource *graph_source_open(Db *db, const GraphOptions *options);
void graph_source_free(GraphSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraphSource, graph_source_free)

uint32_t graph_source_node_count(const GraphSource *source);

/* The node's UrlId; or its HostId; or, for a domain, the HostId of one of its hosts. */
uint32_t graph_source_row(const GraphSource *source, uint32_t node);

/* A new array of all nodes, by ascending row. Querying them in this order reads each table
 * sequentially; in the order of their names, each query can cost a page read. */
uint32_t *graph_source_stored_order(const GraphSource *source);

/* How many pages that answered 2xx the node stands for. */
uint32_t graph_source_pages(const GraphSource *source, uint32_t node);

/* Its URL, host or domain. NUL-terminated, and valid until the next call. */
Span graph_source_name(GraphSource *source, uint32_t node);

/* The same, far cheaper when going through the nodes in ascending order. */
Span graph_source_name_in_order(GraphSource *source, uint32_t node);

/* A new array, by node: the host of each page. Above page level, graph_source_row(). */
HostId *graph_source_hosts(const GraphSource *source);

/* A new array, by node: when it (or the first of its pages) answered 2xx, or USEC_NEVER. This is
 * the order of the crawl. */
Usec *graph_source_fetch_times(const GraphSource *source);

typedef struct {
    const uint32_t *targets; /* ascending */
    const uint32_t *weights; /* of each target, in the same order */
    uint32_t count;
} GraphEdges;

/* The edges that leave `node`, valid until the next call. */
GraphEdges graph_source_edges(GraphSource *source, uint32_t node);
