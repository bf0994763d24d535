/* Writes the tables of link_faults.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/unusable_link.h"

/* A longer href is cut to this many characters. */
#define BAD_HREF_MAX_LENGTH 2000

void page_bad_href_write(Db *db, UrlId id, Span href, HrefFault fault);

typedef struct {
    Span url;
    int status;
    Span location;
    int64_t size;
    uint64_t text_digest; /* 0 unless it is an HTML page with a 2xx status */
    Span title;
} AbsentSibling;

void absent_sibling_write(Db *db, UrlId page, const AbsentSibling *sibling);

/* Fills `pages` with the page that holds each host's row, by the host's id. */
void absent_siblings_read(Db *db, GHashTable *pages);
