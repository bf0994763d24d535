#include "store/audit/report_query.h"

#define FIRST_ROWS " LIMIT " G_STRINGIFY(REPORT_QUERY_ROWS)

#define FAILED_GUESS "(u.state = $STATE_FAILED AND +u.id IN (SELECT id FROM guessed_seed))"

/* Fetched or failed, and neither a sitemap nor a probe. */
#define TRIED_PAGE                                                                                 \
    "u.state IN ($STATE_FETCHED, $STATE_FAILED) AND u.flags & ($URL_SITEMAP | $URL_PROBED) = 0"    \
    " AND NOT " FAILED_GUESS

/* clang-format off */
const ReportQuery report_query_totals[] = {
    {"outcomes",
     "SELECT iif(state = $STATE_FETCHED, status, reason) AS outcome, sum(count) AS urls FROM tally"
     " WHERE state IN ($STATE_FETCHED, $STATE_FAILED) GROUP BY 1 HAVING urls > 0 ORDER BY 1",
     NULL, NULL},
    {"uncrawled",
     "SELECT iif(state = $STATE_QUEUED, 'queued', reason) AS outcome, sum(count) AS urls FROM tally"
     " WHERE state IN ($STATE_QUEUED, $STATE_SKIPPED) GROUP BY 1 HAVING urls > 0 ORDER BY urls DESC",
     NULL, NULL},
    /* 30 stands for all greater depths too. */
    {"depths",
     "SELECT min(depth, 30) AS depth, count(*) AS pages FROM live_page GROUP BY 1 ORDER BY 1",
     NULL, NULL},
    /* Beside min(), SQLite takes the other columns from the least row. */
    {"seeds",
     "SELECT url AS first, count(*) AS seeds, min(id) FROM url u"
     " WHERE flags & ($URL_SITEMAP | $URL_SEED) = $URL_SEED AND NOT " FAILED_GUESS,
     NULL, NULL},
    {"changes",
     "SELECT url, change, at FROM changes ORDER BY at DESC, url" FIRST_ROWS,
     "export --table changes",
     "SELECT count(*) FROM changes"},
    {"hosts",
     "SELECT name AS host, pages, queued, robots, reason AS outcome FROM host"
     " ORDER BY pages DESC, name" FIRST_ROWS,
     "export --table hosts",
     "SELECT count(*) FROM host"},
    {0},
};

const ReportQuery report_query_timeline = {
    "timeline",
    "SELECT fetched_at / ?1 * ?1 / 1000 AS ms, count(*) AS answers, total(size) AS bytes,"
    " avg(duration) / 1000 AS mean_ms FROM response GROUP BY fetched_at / ?1 ORDER BY 1",
    NULL, NULL};

const ReportQuery report_query_all_pages = {
    "pages",
    "SELECT url, title, coalesce(status, reason, state), content_type, depth, size, duration_ms"
    " FROM pages ORDER BY id",
    NULL, NULL};

const ReportQuery report_query_page = {"page", "SELECT * FROM pages WHERE id = ?", NULL, NULL};

const ReportQuery report_query_links_out = {
    "links_out",
    "SELECT k.target AS url, k.anchor, k.kind, k.region, k.nofollow,"
    " (SELECT coalesce(status, reason, state) FROM pages WHERE url = k.target) AS outcome"
    " FROM links k WHERE k.source = (SELECT url FROM url WHERE id = ?)" FIRST_ROWS,
    "export --table links",
    "SELECT json_array_length(links) FROM link_list WHERE id = ?"};

#define OF_PAGE " WHERE url = (SELECT url FROM url WHERE id = ?)"

const ReportQuery report_query_page_details[] = {
    {"summary", "SELECT * FROM page_details" OF_PAGE, NULL, NULL},
    {"headings",
     "SELECT level, text FROM headings" OF_PAGE " ORDER BY ordinal",
     "export --table headings", NULL},
    {"images",
     "SELECT src, alt FROM images" OF_PAGE " ORDER BY ordinal",
     "export --table images", NULL},
    {"hreflangs",
     "SELECT hreflang, target FROM hreflangs" OF_PAGE,
     "export --table hreflangs", NULL},
    {"structured_data",
     "SELECT type, json FROM structured_data" OF_PAGE " ORDER BY ordinal",
     "export --table structured_data", NULL},
    {"headers",
     "SELECT name, value FROM headers" OF_PAGE " ORDER BY ordinal",
     "export --table headers", NULL},
    {"extracts",
     "SELECT name, value FROM extracts" OF_PAGE " ORDER BY name, ordinal",
     "export --table extracts", NULL},
    {0},
};
/* clang-format on */

const char report_query_single_link_rest[] = "SELECT url FROM scores WHERE indegree = 1";

bool report_query_rest_is_query(const char *rest)
{
    return g_str_has_prefix(rest, "SELECT ");
}

DbRows *report_query_rows(Db *db, const ReportQuery *query, int64_t number)
{
    return db_query(db, query->sql, &DB_INT(number), number ? 1 : 0);
}

int64_t report_query_count(Db *db, const ReportQuery *query, int64_t number)
{
    return db_scalar(db, query->count, &DB_INT(number), number ? 1 : 0);
}

GStrv report_query_columns(DbRows *rows)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int column = 0; column < sqlite3_column_count(rows); column++)
        g_strv_builder_add(names, sqlite3_column_name(rows, column));
    return g_strv_builder_end(names);
}

int64_t report_query_time_span(Db *db)
{
    return db_scalar(db, "SELECT max(fetched_at) - min(fetched_at) FROM response", DB_NO_ARGS);
}

DbRows *report_query_tried_pages(Db *db)
{
    return db_query(db,
                    "SELECT u.url, +u.id IN (SELECT id FROM failure) FROM url u"
                    " WHERE " TRIED_PAGE " ORDER BY u.url",
                    DB_NO_ARGS);
}

int64_t report_query_tried_page_count(Db *db)
{
    return db_scalar(db, "SELECT count(*) FROM url u WHERE " TRIED_PAGE, DB_NO_ARGS);
}

bool report_query_has_several_hosts(Db *db)
{
    return db_scalar(db, "SELECT count(*) > 1 FROM host WHERE pages > 0", DB_NO_ARGS);
}

bool report_query_has_pages_outside(Db *db, const char *prefix)
{
    return db_scalar(db, "SELECT 1 FROM live_page WHERE substr(url, 1, length(?1)) != ?1",
                     DB_ARGS(DB_SPAN(span_of(prefix))));
}

static char *text_of_row(Db *db, const char *sql, UrlId id)
{
    g_autoptr(DbRows) rows = db_query(db, sql, DB_ARGS(DB_INT(id)));
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}

char *report_query_url(Db *db, UrlId id)
{
    return text_of_row(db, "SELECT url FROM url WHERE id = ?", id);
}

char *report_query_title(Db *db, UrlId id)
{
    return text_of_row(db, "SELECT title FROM page_title WHERE id = ?", id);
}

char *report_query_markdown(Db *db, UrlId id)
{
    return text_of_row(
        db,
        "SELECT substr(markdown, 1, " G_STRINGIFY(
            REPORT_QUERY_MARKDOWN) ") ||"
                                   " iif(length(markdown) > " G_STRINGIFY(
                                       REPORT_QUERY_MARKDOWN) ", '…', '')"
                                                              " FROM page_content WHERE id = ?",
        id);
}
