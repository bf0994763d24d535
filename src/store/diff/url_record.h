/* What one crawl knows of a URL, in the terms that a comparison of two crawls needs. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

typedef enum {
    STANDING_ABSENT,    /* nothing in the crawl names it */
    STANDING_UNCHECKED, /* it was skipped, is still queued, or refused the crawler */
    STANDING_BROKEN,    /* at once or after redirects */
    STANDING_REDIRECTS,
    STANDING_LIVE,
} Standing;

typedef struct {
    UrlId id;
    char *url;
    Standing standing;
    char *outcome; /* "200", "robots"; for a broken one, the status or reason where it ends */
    bool is_probe; /* an outside link or an asset, asked only for its status */
    UrlId redirect;

    int64_t depth; /* negative if no path from a seed is known */
    bool is_whole;
    bool noindex;
    char *title;          /* NULL if it has none */
    char *canonical;      /* NULL unless it names another URL */
    uint64_t text_digest; /* of its title and text; 0 if it is no HTML */
    uint64_t body_digest; /* of its text alone; 0 if that is not known */
} UrlRecord;

void url_record_clear(UrlRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UrlRecord, url_record_clear)

/* The records of one crawl. The caller holds a transaction. */
typedef struct UrlRecords UrlRecords;

UrlRecords *url_records_open(Db *db);
void url_records_free(UrlRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UrlRecords, url_records_free)

/* A URL that the crawl lacks has the id 0 and STANDING_ABSENT. */
UrlRecord url_records_find(UrlRecords *records, const char *url);
UrlRecord url_records_get(UrlRecords *records, UrlId id);

/* Where the redirects from `start` end, which is itself if it has none. */
UrlRecord url_records_follow(UrlRecords *records, const UrlRecord *start);

/* The next id after `after` of a URL that was asked for, or 0. */
UrlId url_records_next_asked(UrlRecords *records, UrlId after);
