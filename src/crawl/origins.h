/* robots.txt for each origin (RFC 9309). Its request is an errand: a Job that waits at the host it
 * goes to, so that it is paced like any other even when a redirect takes it to another host. */
#pragma once

#include "crawl/names.h"

/* Whether robots.txt lets the job's URL be fetched. `*unreachable` is set if the refusal is only
 * for want of an answer. */
Clearance origins_clear_job(Crawl *crawl, const Job *job, const UrlRow *row, bool *unreachable);

size_t origins_body_limit(const Response *response);

/* Both take the errand, which is at no host. */
void origins_settle(Crawl *crawl, Job *errand, const Response *response);
void origins_give_up(Crawl *crawl, Job *errand, Reason reason);

/* Fails the errands that other hosts have waiting at a host that is set aside. */
void origins_refuse_visitors(Crawl *crawl, Site *site);

/* Drops the host's errands, unless any is another host's. True if it has none left, anywhere. */
bool origins_cancel_own_errands(Site *site);

void origins_clear(Site *site);
