/* Stores all links of a page in one row. Each link is one integer of a JSON array, which a stock
 * sqlite3 can unpack (see the view "link"). From its low end, the integer has 3 bits of kind, 3 of
 * region, 1 of nofollow, the target's id in as many bits as the row's largest needs, and then the
 * anchor's id. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/link.h"

typedef struct {
    UrlId target;
    AnchorId anchor_id;
    uint8_t kind;   /* LinkKind */
    uint8_t region; /* Region */
    bool nofollow;  /* by its rel or by its page */
} StoredLink;

/* Replaces the links of `source`. `scratch` is working space. */
void link_list_write(Db *db, UrlId source, const StoredLink *links, size_t count, GString *scratch);

/* Replaces the content of `links`, an array of StoredLink, with those of `source`. */
void link_list_read(Db *db, UrlId source, GArray *links);

/* The same for the first source after `after`; returns it, or 0 if there is none. */
UrlId link_list_read_next(Db *db, UrlId after, GArray *links);

/* Goes through every list, by ascending source. `links` is valid during the call. */
typedef void LinkListFn(UrlId source, const GArray *links, void *user);
void link_list_each(Db *db, LinkListFn *visit, void *user);

/* As link_list_read(), from a row's target_bits and links columns. Safe on damaged text. */
void link_list_unpack(int64_t target_bits, Span text, GArray *links);
