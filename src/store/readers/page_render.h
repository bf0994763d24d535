/* The table page_render: see page_render.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/render_facts.h"

#include <jansson.h>

void page_render_write(Db *db, UrlId id, const RenderFacts *facts);

/* Whether the page was last read with the browser, or was a shell for want of it. */
bool page_render_is_needed(Db *db, UrlId id);

/* The facts as JSON, for a response that is stored whole. The caller frees it with free(). */
char *page_render_pack(const RenderFacts *facts);

/* Returns what the strings of `facts` point into; NULL if `packed` is absent or damaged. */
json_t *page_render_unpack(Span packed, RenderFacts *facts);
