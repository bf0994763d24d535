/* Keeps a crawl in its cluster: carries its reports to the scripts in Redis, and joins again after
 * any break. See crawl/cluster/cluster.h. */
#pragma once

#include "crawl/cluster/cluster.h"
#include "crawl/crawl.h"

struct event_base;

typedef struct Membership Membership;

/* Borrows `settings`, which must name a cluster. */
Membership *membership_new(struct event_base *base, const Settings *settings, GError **error);
void membership_free(Membership *membership);

/* Asks whether the node would be admitted, before anything is written; runs the loop for a few
 * seconds at most. `db` is NULL if there is none yet, and `fresh` says that it is to be wiped. */
bool membership_apply(Membership *membership, Db *db, const GPtrArray *typed_seeds, bool fresh,
                      GError **error);

/* Borrows the crawl, until the membership is freed. */
void membership_begin(Membership *membership, Crawl *crawl, ClusterNode *node, const char *db_path);

/* Sends what is due. False if the cluster has rejected this node. */
bool membership_work(Membership *membership, bool has_more_seeds, GError **error);
Usec membership_wake_time(const Membership *membership);

/* Commits and hands the work over, running the loop for a few seconds at most. No transfer may be
 * running. */
void membership_leave(Membership *membership);
