/* The questions that the report and a page's own view ask of a crawl. Each answer is rows with
 * named columns, the most important first. A column called "examples" holds a JSON array of at most
 * SURVEY_EXAMPLES arrays, each a URL and perhaps a text. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

#define SURVEY_EXAMPLES 5
#define SURVEY_ROWS 1000 /* nobody is shown more */

typedef struct {
    const char *name;
    const char *sql;
    /* How a user gets every row: a query of the public views, or the arguments of evcrawl. NULL if
     * rows are few. */
    const char *rest;
    /* If not NULL, `sql` stops at SURVEY_ROWS, and this counts them all for far less. */
    const char *count;
} Survey;

/* What may need fixing, and what the charts show. Each list ends in an empty entry. */
extern const Survey survey_faults[];
extern const Survey survey_totals[];

/* Each of these takes one number: the microseconds in a period, or a UrlId. */
extern const Survey survey_timeline;
extern const Survey survey_page;
extern const Survey survey_links_out;

/* The `rest` of the pages with one incoming link, which come from the graph. */
extern const char survey_single_link_rest[];

bool survey_rest_is_query(const char *rest);

/* `number` is for the surveys that take one; it is 0 for the others. */
DbRows *survey_rows(Db *db, const Survey *survey, int64_t number);
int64_t survey_count(Db *db, const Survey *survey, int64_t number);

/* Ends in NULL. Empty if the database has failed. */
GStrv survey_columns(DbRows *rows);

/* The microseconds from the first answer to the last. */
int64_t survey_time_span(Db *db);

/* The URLs that were asked for as pages, in byte order, each with whether that went wrong. */
DbRows *survey_tried_pages(Db *db);
int64_t survey_tried_page_count(Db *db);

/* Whether more than one gave pages. */
bool survey_has_several_hosts(Db *db);

/* NULL if there is none. */
char *survey_url(Db *db, UrlId id);
char *survey_title(Db *db, UrlId id);
