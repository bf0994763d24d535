/* The SQL queries behind the report and the view of a single page. Each gives rows with
 * named columns, the most important first. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

#define REPORT_QUERY_ROWS 1000       /* nobody is shown more */
#define REPORT_QUERY_MARKDOWN 200000 /* characters */

typedef struct {
    const char *name;
    const char *sql;
    /* How a user gets every row: a query of the public views, or the arguments of evcrawl. NULL if
     * rows are few. */
    const char *rest;
    /* If not NULL, `sql` stops at REPORT_QUERY_ROWS, and this counts them all for far less. */
    const char *count;
} ReportQuery;

/* What the charts show. The list ends in an empty entry. */
extern const ReportQuery report_query_totals[];

/* A row for every known URL. */
extern const ReportQuery report_query_all_pages;

/* Each of these takes one number: the microseconds in a period, or a UrlId. */
extern const ReportQuery report_query_timeline;
extern const ReportQuery report_query_page;
extern const ReportQuery report_query_links_out;

/* What --check seo and --extract kept of the page with a UrlId. The list ends in an empty entry. */
extern const ReportQuery report_query_page_details[];

/* The `rest` of the pages with one incoming link, which come from the graph. */
extern const char report_query_single_link_rest[];

bool report_query_rest_is_query(const char *rest);

/* `number` is for the queries that take one; it is 0 for the others. */
DbRows *report_query_rows(Db *db, const ReportQuery *query, int64_t number);
int64_t report_query_count(Db *db, const ReportQuery *query, int64_t number);

/* Ends in NULL. Empty if the database has failed. */
GStrv report_query_columns(DbRows *rows);

/* The microseconds from the first response to the last. */
int64_t report_query_time_span(Db *db);

/* The URLs that were asked for as pages, in byte order, each with whether that went wrong. */
DbRows *report_query_tried_pages(Db *db);
int64_t report_query_tried_page_count(Db *db);

/* Whether more than one gave pages. */
bool report_query_has_several_hosts(Db *db);

/* Whether some live page's URL does not start with `prefix`. */
bool report_query_has_pages_outside(Db *db, const char *prefix);

/* NULL if there is none. */
char *report_query_url(Db *db, UrlId id);
char *report_query_title(Db *db, UrlId id);
char *report_query_markdown(Db *db, UrlId id);
