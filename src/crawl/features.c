#include "crawl/features.h"

#include "crawl/certificates.h"
#include "crawl/soft_404.h"
#include "crawl/websub/discovery.h"
#include "crawl/websub/subscriptions.h"

Features features_start_crawl(const FeatureSetup *setup, Usec now)
{
    Crawl *crawl = crawl_new(&setup->core, now);
    Features features = {.crawl = crawl, .recrawl = recrawl_attach(crawl, setup->recrawl)};
    features.node = cluster_attach(crawl);
    if (setup->websub)
        features.subscriptions = subscriptions_attach(crawl, features.recrawl, setup->websub);
    discovery_attach(crawl, features.subscriptions);
    soft_404_attach(crawl);
    certificates_attach(crawl);
    crawl_start(crawl);
    return features;
}
