/* Ranked full-text search of a crawl: see evcrawl-search(1). */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"
#include "store/schema.h"
#include "web/text/query.h"

/* A score is the sum of these, each between 0 and 1 times its weight. */
typedef enum {
    PART_TITLE,
    PART_URL,
    PART_ANCHORS,
    PART_CONTENT,
    PART_PHRASE, /* the query's words stand together, as typed */
    PART_LINKS,
    PART_KEYWORDS, /* down to -1, with negative keywords */
    PART_TYPE,
    PART_COUNT,
} ScorePart;

/* "title", "url" and so on. */
const char *search_part_name(ScorePart part);

typedef struct {
    Term *term; /* not empty */
    double weight;
    char *category; /* NULL for none */
} Keyword;

typedef struct {
    size_t offset; /* how many of the best results to pass over */
    size_t limit;
    Usec now; /* what "age:" counts back from */
    double weights[PART_COUNT];
    const GArray *keywords; /* of Keyword, those of a category together; NULL for none */
} SearchOptions;

/* The first ten results, by the default weights. */
SearchOptions search_default_options(Usec now);

/* All text is valid UTF-8, and otherwise as it was crawled: escape it. */
typedef struct {
    UrlId id;
    char *url;
    Snippet title;   /* whole; its text is "" if the page has none */
    Snippet snippet; /* from the content, or else from the anchors of links to the page */
    Usec fetched_at;
    double score;
    double parts[PART_COUNT]; /* weighted: they add up to the score */
    const char *category;     /* borrowed from a Keyword; NULL for none */
} SearchHit;

typedef struct {
    GArray *hits;     /* of SearchHit, best first */
    size_t matches;   /* in all, whatever the offset and the limit */
    char *suggestion; /* if nothing matches, the query with its slips mended; or NULL */
    /* What was searched: the title, URL and incoming anchors of `pages` pages, and the content of
     * `pages_with_text` of them. */
    size_t pages;
    size_t pages_with_text;
    size_t pages_cut; /* of their content, only the first 2 MiB */
    Usec lag; /* beside a running crawl, the age of an index that lacks its latest pages; else 0 */
    bool caught_up; /* this search made temporary tables */
} SearchResults;

/* Works on a DB_READ handle, within the caller's transaction. What the file's index lacks is
 * indexed in temporary tables, which serve later searches if that transaction is committed.
 * A query that cannot be searched for is an ERROR_USAGE, with a message for whoever typed it. */
SearchResults *search_run(Db *db, const char *query, const SearchOptions *options, GError **error);
void search_results_free(SearchResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchResults, search_results_free)

/* Opens the file as DB_READ. First, if its index lags and this process can be its one writer, the
 * index is brought up to date for good. The process must not have the file open already. */
Db *search_open(const char *path, Usec now, GError **error);

/* Call after a search's transaction. Beside a running crawl, saves what the search has indexed for
 * the next search_open(). */
void search_save_cache(Db *db, const SearchResults *results);
