/* The index of URLs, which is cut into generations.
 *
 * In one sorted index, URLs that arrive in no order would each change another page of a large file.
 * So the index is on (generation, url), where a generation is 262,144 rows in order of arrival, and
 * only the newest generation's pages ever change.
 *
 * SQL need not know this. A row of sqlite_stat1 lets any SQLite answer `url = ?`, or a range, with
 * one seek in each generation (a skip-scan). The crawler looks up too many URLs for that, so each
 * full generation has a Bloom filter in the file that says whether it is worth a seek. The filters
 * take two bytes of memory a URL. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

#define URL_GENERATION_BITS 18

static inline unsigned url_generation(UrlId id)
{
    return id >> URL_GENERATION_BITS;
}

typedef struct UrlIndex UrlIndex;

UrlIndex *url_index_new(Db *db);
void url_index_free(UrlIndex *index);

/* The id of the row that has this key, or 0. No row has an id above `last_id`. */
UrlId url_index_find(UrlIndex *index, Span key, UrlId last_id);

/* Writes the filter of a generation that will get no more rows. */
void url_index_seal(UrlIndex *index, unsigned generation);

/* Runs `select`, which reads a table sorted (id, url) that has all rows in the order of their URLs.
 * That merges the generations, where ORDER BY url would sort everything in a temporary file. In a
 * join the table must come first, before CROSS JOIN. */
DbRows *url_index_query_sorted(Db *db, const char *select);
