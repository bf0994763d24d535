/* What the database knows of the crawl's WARC files. See warc.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

#define WARC_NO_FILE (-1)

typedef struct {
    char *first;
    char *run;
    bool running;
    int64_t number;
    char *warcinfo;
    int64_t length;
    bool marked;
} WarcState;

/* False if the crawl has never had an archive. The strings are the caller's to clear. */
bool warc_state_read(Db *db, WarcState *state);
void warc_state_write(Db *db, const WarcState *state);
void warc_state_clear(WarcState *state);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WarcState, warc_state_clear)

void warc_index_add(Db *db, Span line);
void warc_index_empty(Db *db);

/* Of the index as a file, in bytes. */
int64_t warc_index_size(Db *db);

/* In the order of their bytes. */
void warc_index_each(Db *db, void (*on_line)(Span line, void *user), void *user);

typedef struct {
    const char *record;
    const char *date;
    const char *digest;
    const char *url; /* NULL if it is the URL that the copy is kept for */
} WarcCopy;

typedef void WarcCopyFn(const WarcCopy *copy, void *user);

bool warc_copies_has(Db *db, UrlId id);

/* False if there is none, and then `on_copy` is not called. */
bool warc_copies_read(Db *db, UrlId id, WarcCopyFn *on_copy, void *user);
void warc_copies_write(Db *db, UrlId id, const WarcCopy *copy);
void warc_copies_drop(Db *db, UrlId id);

/* Likewise for a body, by its digest and form. */
bool warc_bodies_read(Db *db, const char *digest, const char *form, WarcCopyFn *on_copy,
                      void *user);
void warc_bodies_write(Db *db, const char *form, const WarcCopy *copy);

/* Forgets the bodies too. */
void warc_copies_empty(Db *db);

/* The url, time and title of each live HTML page, seeds first. */
DbRows *warc_pages_list(Db *db);
