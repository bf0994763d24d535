/* A crawl as one node of a cluster. No sockets and no clock: run/cluster/ carries its reports to
 * Redis, whose scripts say what each field means, and brings back the replies.
 *
 * Hosts hash into partitions, and each partition has a log in Redis. A node notes in a host's log
 * all that it learns of that host's URLs, whether or not it holds the partition. Whoever holds it
 * reads the log from where its own file left off. So passing a link on, a handover and replacing a
 * lost node are all one thing. Notes only ever add to what is known of a URL, so they may arrive
 * twice and in any order. They are committed with the rows that they tell of, and sent after that.
 */
#pragma once

#include "crawl/setup.h"
#include "web/exchange.h"

#include <jansson.h>

typedef struct ClusterNode ClusterNode;

/* NULL, and nothing is attached, if the settings name no cluster. */
ClusterNode *cluster_attach(Crawl *crawl);

/* One call of a script at a time: each report gets its reply, or cluster_cut_off(). */
typedef struct {
    json_t *fields;
    GPtrArray *batches; /* of strings: the notes for the logs that `fields` lists */
} ClusterReport;

void cluster_report_clear(ClusterReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClusterReport, cluster_report_clear)

/* A node joins at its start, and again after any break. */
json_t *cluster_join_request(const ClusterNode *node);
void cluster_joined(ClusterNode *node, Usec now, const json_t *reply);

/* When the next report should be made. USEC_NEVER while it waits for a commit. */
Usec cluster_report_time(const ClusterNode *node);

/* `has_more_seeds` keeps the cluster from finishing. */
ClusterReport cluster_report(ClusterNode *node, Usec now, bool has_more_seeds);
void cluster_take_reply(ClusterNode *node, Usec now, const json_t *reply, const Span *batches,
                        size_t count);

/* Redis is out of reach. Nothing more is sent until the node has joined again. */
void cluster_cut_off(ClusterNode *node, Usec now);

/* Whether the node knows its share and may fetch. */
bool cluster_is_ready(const ClusterNode *node, Usec now);

/* Whether this node still owns the request's host. It is asked just before the request is sent,
 * since a lease can end while the request connects or the process is suspended. */
bool cluster_may_send(const ClusterNode *node, Usec now, const Request *request);

/* The transfers have been abandoned. After a commit, the next reports hand everything over. */
void cluster_leave(ClusterNode *node, Usec now);

/* It has left, or the whole crawl is done. */
bool cluster_has_ended(const ClusterNode *node);
