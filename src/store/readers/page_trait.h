/* The table page_trait. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* The bits of page_trait.traits. web/page_traits.h says what each means. */
enum {
    PAGE_SHELL = 1 << 0,
    PAGE_NOFOLLOW = 1 << 1,
    PAGE_FORWARDS = 1 << 2,
};

void page_trait_write(Db *db, UrlId id, unsigned traits);
