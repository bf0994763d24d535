/* The main content of pages, and the templates of their hosts: see content.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/content/template.h"

/* Stands for a host in these tables. Unlike its id, it is the same in every database. */
typedef int64_t HostKey;

typedef struct {
    UrlId id;
    HostKey host;
    Span language;
    Span margin;      /* see web/content/margin.h */
    uint64_t subject; /* pages that share it count once towards the template */
    uint64_t digest;  /* of the content before the template is cut out */
} ContentFacts;

/* Cuts out the host's template as it is now known. Returns about the rows written. */
int64_t page_content_write(Db *db, const ContentFacts *facts, const Pieces *pieces);

/* Of the main content, the title and noindex. 0 if the page has no main content stored. */
uint64_t page_content_digest(Db *db, UrlId id);

/* Whether the template of any host may be out of date, or is not yet cut from all its pages. */
bool page_content_is_unsettled(Db *db);

/* Does a slice of that work. Returns about the rows written. */
int64_t page_content_settle(Db *db);

typedef struct {
    Span url;
    Span title; /* it may be absent, like the language */
    Span language;
    Span markdown;
} ContentRow;

/* Every page that has its content stored, shorter URLs first. A row is valid until the next. */
DbRows *page_content_list(Db *db);
bool page_content_next(Db *db, DbRows *rows, ContentRow *row);
