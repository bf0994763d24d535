/* Starts a crawl with its optional features. This is the one place in crawl/ that names them. */
#pragma once

#include "crawl/cluster/cluster.h"
#include "crawl/crawl.h"
#include "crawl/recrawl/recrawl.h"
#include "crawl/websub/callbacks.h"

typedef struct {
    CrawlSetup core;
    unsigned recrawl;   /* RECRAWL_DUE and its kin; 0 for a plain crawl */
    const char *websub; /* what each callback URL begins with; NULL for no subscriptions */
} FeatureSetup;

/* The crawl owns the others. */
typedef struct {
    Crawl *crawl;
    Recrawl *recrawl;
    ClusterNode *node;            /* NULL without --cluster */
    Subscriptions *subscriptions; /* NULL without --websub */
} Features;

Features features_start_crawl(const FeatureSetup *setup, Usec now);
