/* The tables page_anchor and page_fragment: see fragments.sql. A page's row is built as JSON, since
 * a row for each of its hundreds of anchors would cost more than fetching it. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/fragment.h"

/* Each `json` starts empty. */
void page_anchors_add(GString *json, Span name);
void page_anchors_write(Db *db, UrlId id, GString *json);

/* A target is followed by at least one link to it. */
void page_fragments_add_target(GString *json, Span url);
void page_fragments_add_link(GString *json, const Fragment *fragment, Span anchor);
void page_fragments_write(Db *db, UrlId id, GString *json);
