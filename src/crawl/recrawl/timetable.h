/* Reads, updates and stores when one page is to be visited next, and queues it when that is due. */
#pragma once

#include "crawl/recrawl/state.h"

/* These go before all else in a host's queue. */
#define PUSHED_RANK (-1e18)  /* a WebSub hub says that the page has changed */
#define WITNESS_RANK (-1e17) /* see host_watch.h */

/* Its record, with the latest importance and rate. False if it has none stored yet. */
bool timetable_read(Recrawl *recrawl, UrlId id, const Url *url, Revisit *revisit);

/* A visit has shown whether the page changed since the last. */
void timetable_note_visit(Recrawl *recrawl, Revisit *revisit, const Url *url, bool changed);

/* How long after a visit the plan wants the next. */
Usec timetable_interval(const Recrawl *recrawl, const Revisit *revisit, const UrlRow *row);

void timetable_write(Recrawl *recrawl, const Revisit *revisit);

/* Puts a fetched or failed URL in its host's queue, keeping its response. */
void timetable_queue(Crawl *crawl, const UrlRow *row, const Url *url, double rank);

/* New URLs come before any revisit, and revisits go by importance. */
double timetable_rank(double importance);

void timetable_flush(Recrawl *recrawl);
