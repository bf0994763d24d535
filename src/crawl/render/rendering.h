/* The crawl's side of --render. It keeps a fetched page from being recorded until the browser has
 * run it, and then records the rendered document in place of the body. Meanwhile the page is still
 * queued in the database, so a kill loses nothing.
 *
 * A page passes through rendering_next(), rendering_finish(), rendering_take_finished() and
 * rendering_record(). */
#pragma once

#include "crawl/render/resources.h"

typedef struct Rendering Rendering;

/* A page for the browser. It is valid until it is finished or put back. */
typedef struct {
    const Url *url;           /* with its route, if it has one */
    const Response *response; /* with its body decoded */
    const Charset *charset;
    unsigned deaths; /* of browsers, while it was open in them */
} RenderTask;

/* What the browser made of it. All is borrowed. */
typedef struct {
    Span html;               /* the rendered document in UTF-8, or absent */
    const char *destination; /* where a script took the visitor, or NULL */
    bool says_not_found;     /* by its title or a heading */
    int data_status;         /* 404 or 410 if data of its own site was gone; otherwise 0 */
    const char *problem;     /* a static phrase on why it is absent or incomplete, or NULL */
} RenderResult;

/* The crawl owns the result. */
Rendering *rendering_attach(Crawl *crawl);

Resources *rendering_resources(const Rendering *rendering);

/* The first page that waits for the browser, or NULL. */
const RenderTask *rendering_peek(const Rendering *rendering);

/* Takes that page. NULL if it no longer needs the browser. */
RenderTask *rendering_next(Rendering *rendering);

void rendering_finish(Rendering *rendering, RenderTask *task, const RenderResult *result);

/* The browser has ended. A page that `is_suspect` twice is not given to another. */
void rendering_put_back(Rendering *rendering, RenderTask *task, bool is_suspect);

bool rendering_has_finished(const Rendering *rendering);

/* Gives a finished page as if the server had sent it so, for the caller to have it parsed. */
const Request *rendering_take_finished(Rendering *rendering, Response *response);

/* Without a `page` in the response, no link is marked as made by a script. */
void rendering_record(Rendering *rendering, Usec now, const Request *request,
                      const Response *response);

/* The pages that went to the browser in this run. */
int64_t rendering_count(const Rendering *rendering);
