/* robots.txt by RFC 9309, with Crawl-delay and Sitemap lines. */
#pragma once

#include "base/clock.h"
#include "base/span.h"

#define ROBOTS_TOKEN "evcrawl"

/* What is read of a file. A last line that the limit cuts is dropped. */
#define ROBOTS_MAX_SIZE ((size_t)512 * 1024)

typedef struct Robots Robots;

typedef void RobotsSitemapFn(Span url, void *user);

/* Keeps only what applies to `token`. Never fails. `on_sitemap` may be NULL. */
Robots *robots_parse(Span file, const char *token, RobotsSitemapFn *on_sitemap, void *user);
void robots_free(Robots *robots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Robots, robots_free)

/* `target` is a path with its query. */
bool robots_allows(const Robots *robots, Span target);

/* The line that decides about `target`, such as "Disallow: /private/"; NULL if none matches. */
char *robots_deciding_rule(const Robots *robots, Span target);

/* 0 if none is asked for. */
Usec robots_crawl_delay(const Robots *robots);

/* The kept rules and delay as a short robots.txt that parses to the same Robots. */
char *robots_to_text(const Robots *robots);
