/* Which of a page's requests may be made, and with whose credentials. robots.txt, addresses and
 * pacing are left to the pipeline. */
#pragma once

#include "crawl/settings.h"
#include "web/url.h"

/* What the browser asks for on behalf of a page. */
typedef struct {
    const Url *page;
    Url url;
    bool is_code;      /* a script or a stylesheet, as opposed to data */
    bool is_preflight; /* it asks another origin whether it may POST there */
    char **headers;    /* "Name: value" lines, ending in NULL */
    const char *post;  /* the body of a POST; NULL for a GET */
} ResourceRequest;

/* Whether it goes without cookies and secrets. Only a GET to the page's own origin has them, or a
 * page of any site could act, and read, as the user. */
bool resource_is_anonymous(const ResourceRequest *request);

/* Whether it goes to the page's registrable domain, as one for api.example.org may. */
bool resource_is_of_the_site(const ResourceRequest *request);

/* Whether it is, or prepares, a POST that seems to write or to report, and so is never sent. */
bool resource_is_no_data(const ResourceRequest *request);

/* Whether --exclude and the unsafe-link rule let it pass. */
bool resource_is_allowed(const ResourceRequest *request, const Settings *settings,
                         bool has_secrets);
