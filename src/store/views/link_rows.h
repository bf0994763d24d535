/* What the view "links" is made from, for a reader that joins it itself. Each is one pass. */
#pragma once

#include "store/link_list.h"

/* url, target_bits, links (see link_list_unpack), script_links: each page with links, in the order
 * of URLs. */
DbRows *link_rows_pages(Db *db);

/* id, url: every URL, by id. */
DbRows *link_rows_urls(Db *db);

/* id, anchor, rel: every anchor, by id. */
DbRows *link_rows_anchors(Db *db);
