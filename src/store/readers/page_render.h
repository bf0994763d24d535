/* The table page_render: see page_render.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

typedef struct {
    bool rendered;
    const char *problem;
    Span script_links;
    bool was_shell;
    bool says_not_found;
    const char *sent_title;
    const char *sent_canonical;
    const char *sent_robots;
} PageRender;

void page_render_write(Db *db, UrlId id, const PageRender *row);

/* Whether the page was last read with the browser, or was a shell for want of it. */
bool page_render_is_needed(Db *db, UrlId id);
