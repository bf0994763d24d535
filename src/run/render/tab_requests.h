/* The requests of one page in a tab: which are handed to the crawl, and how many. */
#pragma once

#include "crawl/render/rendering.h"
#include "net/devtools.h"

typedef struct {
    DevTools *devtools;
    const char *session;
    Resources *resources;
    const RenderTask *task; /* NULL while the tab has no page: all is then refused */

    bool has_document;
    bool is_cut_off;     /* all further requests of the page are refused */
    char *navigation;    /* where a script first tried to take the page, or NULL */
    const char *problem; /* why the page lacks something of its own site, or NULL */
    int data_status;     /* 404 or 410 if data of its own site was gone */

    GQueue waiting;
    Usec waiting_since;
    Usec waited; /* before that */
    Usec pacing; /* the part of its waits that politeness accounts for */
    unsigned asked;
    unsigned sent;
    size_t bytes;
} TabRequests;

/* Replies to a Fetch.requestPaused, now or later. */
void tab_requests_handle(TabRequests *requests, const json_t *paused);

/* Fails those that wait and all later ones, so that the page goes on without them. */
void tab_requests_cut_off(TabRequests *requests);

/* Drops those that wait, and zeroes what is known of the page. */
void tab_requests_reset(TabRequests *requests);
