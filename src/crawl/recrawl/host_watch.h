/* Tells an outage of a host from changes to its pages.
 *
 * One 404 may be a deleted page, or the first sign that the whole site is down; only the host's
 * other pages can tell. So a response that would wipe out a good copy is held
 * (store/recrawl/held.h) until the host's visits are over. If most of its pages have changed in the
 * same way (see store/recrawl/turn.h), that is an outage, and the copies stay. If too few were
 * visited to know, up to five more are picked at random and visited: these are the "witnesses".
 * Otherwise the held responses are released, and recorded as any others.
 *
 * An outage that is still there the next day is confirmed, and its responses are accepted.
 *
 * Only the counts are in memory. After a kill they start anew, which at worst costs the requests
 * for some witnesses. */
#pragma once

#include "store/recrawl/held.h"
#include "web/url.h"

typedef struct HostWatch HostWatch;

/* Takes up the hosts whose responses an earlier run left held. */
HostWatch *host_watch_new(Db *db, Usec now);
void host_watch_free(HostWatch *watch);

/* A visit to a good copy. */
typedef struct {
    UrlId id;
    HostId host;
    const Url *url;
    Usec now;
    bool expects_change; /* a sitemap or a hub has announced one */
} WatchedVisit;

/* The page is still there, changed or not. */
void host_watch_note_fine(HostWatch *watch, const WatchedVisit *visit);

/* It fails or refuses. */
void host_watch_note_failure(HostWatch *watch, const WatchedVisit *visit, const Failing *failing);

/* Whether a page that changed only a little now equals what a different page of the host has just
 * become. Two different pages that become the same suggest a maintenance notice. */
bool host_watch_is_echo(HostWatch *watch, const WatchedVisit *visit, const Turn *turn);

/* Takes a response that would wipe out the copy. False if it belongs to a confirmed outage, and is
 * to be recorded. */
bool host_watch_hold(HostWatch *watch, const WatchedVisit *visit, const Turn *turn,
                     const Response *response);

/* What the watch needs done. */
typedef struct {
    /* Whether the host has visits waiting, and is in a state to make them. */
    bool (*is_busy)(const char *host, void *user);
    /* Has a page visited soon. False if its host cannot be asked now. */
    bool (*call_witness)(UrlId id, void *user);
    void (*release)(const HeldResponse *held, void *user);
    void *user;
} HostWatchActions;

/* No host awaits a verdict. */
bool host_watch_is_idle(const HostWatch *watch);

/* When host_watch_work() has something to do. In a `lull`, no host is busy. */
Usec host_watch_time(const HostWatch *watch, bool lull);
void host_watch_work(HostWatch *watch, const HostWatchActions *actions, Usec now);
