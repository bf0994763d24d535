#include "store/audit/report_query.h"

/* Numbers each row of `rows` within its group, so that EXAMPLES can keep the first few. */
#define PLACED(group, order, rows)                                                                 \
    "(SELECT *, row_number() OVER (PARTITION BY " group " ORDER BY " order ") AS place"            \
    " FROM " rows ")"
#define EXAMPLES(columns)                                                                          \
    "json_group_array(json_array(" columns                                                         \
    ")) FILTER (WHERE place <= " G_STRINGIFY(REPORT_QUERY_EXAMPLES) ") AS examples"

#define FIRST_ROWS " LIMIT " G_STRINGIFY(REPORT_QUERY_ROWS)

#define FAILED_GUESS "(u.state = $STATE_FAILED AND +u.id IN (SELECT id FROM guessed_seed))"

/* Fetched or failed, and neither a sitemap nor a probe. */
#define TRIED_PAGE                                                                                 \
    "u.state IN ($STATE_FETCHED, $STATE_FAILED) AND u.flags & ($URL_SITEMAP | $URL_PROBED) = 0"    \
    " AND NOT " FAILED_GUESS

/* clang-format off */
const ReportQuery report_query_faults[] = {
    {"seeds",
     "SELECT u.url, coalesce(f.final_status, f.reason) AS outcome"
     " FROM failure f CROSS JOIN url u ON u.id = f.id"
     " WHERE u.flags & $URL_SEED AND " TRIED_PAGE " ORDER BY u.id",
     "SELECT url, status, reason FROM pages"
     " WHERE depth = 0 AND (state = 'failed' OR status >= 400)", NULL},
    {"loops",
     "SELECT start AS url FROM redirect_chains WHERE is_loop ORDER BY start",
     "export --table redirect_chains", NULL},
    {"canonicals",
     "SELECT url, canonical, problem, coalesce(status, reason) AS outcome FROM canonical_faults"
     " ORDER BY problem, url",
     "export --table canonical_faults", NULL},
    {"sitemap",
     "SELECT url, problem, coalesce(status, reason) AS outcome FROM sitemap_faults"
     " ORDER BY problem, url",
     "export --table sitemap_faults", NULL},
    {"chains",
     "SELECT start AS url, hops, final, coalesce(final_status, reason) AS outcome"
     " FROM redirect_chains WHERE NOT is_loop AND hops > 1 ORDER BY hops DESC, start",
     "export --table redirect_chains", NULL},
    {"orphans",
     "SELECT url, title FROM orphans ORDER BY url",
     "export --table orphans", NULL},
    {"untitled",
     "SELECT url FROM title_faults WHERE problem = 'missing' ORDER BY url",
     "export --table title_faults", NULL},
    {"titles",
     "SELECT title, count(*) AS pages, " EXAMPLES("url")
     " FROM " PLACED("title", "url", "title_faults WHERE problem = 'repeated'")
     " GROUP BY title ORDER BY 2 DESC, title",
     "export --table title_faults", NULL},
    {"copies",
     "SELECT count(*) AS pages, " EXAMPLES("url") " FROM "
     PLACED("original", "id != original, url", "identical_page")
     " GROUP BY original ORDER BY pages DESC, examples",
     "SELECT url, duplicate_of FROM pages WHERE duplicate_of IS NOT NULL", NULL},
    {"deep",
     "SELECT url, depth, title FROM live_page WHERE depth > 4 ORDER BY depth DESC, id" FIRST_ROWS,
     "SELECT url, depth FROM pages WHERE depth > 4 AND status / 100 = 2",
     "SELECT count(*) FROM live_page WHERE depth > 4"},
    {"refused",
     "SELECT u.url, a.status AS outcome FROM response a CROSS JOIN url u ON u.id = a.id"
     " WHERE a.status IN (401, 403, 407, 429, 503) OR a.status > 599 ORDER BY a.status, u.url",
     "SELECT url, status FROM pages WHERE status IN (401, 403, 407, 429, 503) OR status > 599",
     NULL},
    {"cut",
     "SELECT url, reason AS outcome FROM url"
     " WHERE state = $STATE_FETCHED AND reason IN ('truncated', 'coding', 'parser')"
     " AND flags & $URL_SITEMAP = 0 ORDER BY url",
     "SELECT url, reason FROM pages WHERE reason IN ('truncated', 'coding', 'parser')", NULL},
    {0},
};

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

const ReportQuery report_query_page = {"page", "SELECT * FROM pages WHERE id = ?", NULL, NULL};

const ReportQuery report_query_links_out = {
    "links_out",
    "SELECT k.target AS url, k.anchor, k.kind, k.region, k.nofollow,"
    " (SELECT coalesce(status, reason, state) FROM pages WHERE url = k.target) AS outcome"
    " FROM links k WHERE k.source = (SELECT url FROM url WHERE id = ?)" FIRST_ROWS,
    "export --table links",
    "SELECT json_array_length(links) FROM link_list WHERE id = ?"};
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
