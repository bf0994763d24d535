/* What the view "links" is made from, for a reader that can remember the URLs and labels it has
 * seen. The caller holds a transaction. */
#pragma once

#include "store/link_list.h"

typedef struct LinkRows LinkRows;

LinkRows *link_rows_open(Db *db);
void link_rows_free(LinkRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkRows, link_rows_free)

/* The next page with links, in the order of URLs. `links` is an array of StoredLink; `source` is
 * valid until the next call. */
bool link_rows_next_page(LinkRows *rows, Span *source, GArray *links);

/* Absent if there is no such URL. Valid until the next call. */
Span link_rows_url(LinkRows *rows, UrlId id);

typedef struct {
    Span anchor;
    Span rel;
} LinkLabel;

/* Valid until the next call. */
LinkLabel link_rows_label(LinkRows *rows, LabelId id);
