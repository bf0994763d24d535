/* Where the core calls on the cluster. All but the first may be called only if `crawl->node` is
 * set. */
#pragma once

#include "crawl/core.h"
#include "store/scope_rules.h"

/* Sets `crawl->node` if the settings name a cluster. Due before any host is in memory. */
void cluster_init(Crawl *crawl);
void cluster_clear(Crawl *crawl);

/* Due before each commit, after the hosts are written. */
void cluster_flush(Crawl *crawl);

unsigned cluster_partition_of(const char *host);

bool cluster_has_chores(const Crawl *crawl);
void cluster_work(Crawl *crawl);

bool cluster_is_out_of_budget(const Crawl *crawl);

/* Whether a URL that the rules allow is for another node to fetch, or has been fetched by one. */
bool cluster_is_elsewhere(const Crawl *crawl, const Site *site, const UrlRow *row);

/* Whether nothing at all may start, for want of a lease, of the logs or of budget. */
bool cluster_holds_back(const Crawl *crawl);

/* Takes it that the host's last owner asked it just before this node took over. */
void cluster_inherit_pace(const Crawl *crawl, Site *site);

/* Whether this node has the leases that a request needs. If not, it asks, and wakes the host when
 * they come. */
bool cluster_has_leases(Crawl *crawl, Site *site, const AddressList *addresses);

/* What other nodes may need to know. */
void cluster_tell_new_url(Crawl *crawl, const Site *site, Span url, const UrlRow *row);
void cluster_tell_change(Crawl *crawl, const Site *site, const UrlRow *before, const UrlRow *after);
void cluster_tell_scope(Crawl *crawl, const ScopeRule *rule);
void cluster_tell_pace(Crawl *crawl, Site *site);
