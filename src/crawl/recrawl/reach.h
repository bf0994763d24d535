/* Finds the URLs that a fresh crawl would no longer come upon, or no longer follow.
 *
 * It is a mark and sweep, done in slices. Marking starts from the seeds and the entries of
 * sitemaps, lists and feeds, and goes along the stored links. It takes one byte for each URL. */
#pragma once

#include "store/urls.h"

typedef struct Reach Reach;

typedef struct {
    /* Whether the URL would be fetched if only nofollow links led to it. */
    bool (*takes_unfollowed)(UrlId id, void *user);
    /* Told how many of the fetched URLs are out of reach. False ends the pass with no sweep. */
    bool (*may_sweep)(int64_t lost, int64_t fetched, void *user);
    /* Called for each URL that no followed link leads to. `is_linked` is true if a nofollow link or
     * an asset still does. */
    void (*sweep)(UrlId id, bool is_linked, void *user);
    void *user;
} ReachActions;

Reach *reach_new(Db *db, UrlTable *urls);
void reach_free(Reach *reach);

/* A page has got new links while the pass is under way. */
void reach_note_links(Reach *reach, UrlId page);

/* False once it is done. */
bool reach_step(Reach *reach, const ReachActions *actions);
