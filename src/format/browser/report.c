#include "format/browser/report.h"

#include "base/log.h"
#include "base/units.h"
#include "format/browser/folders.h"
#include "format/browser/host_map.h"
#include "format/browser/markup.h"
#include "format/browser/measures.h"
#include "format/browser/table.h"
#include "store/audit/indexable.h"
#include "store/search/near_duplicates.h"
#include "web/reason.h"

enum {
    MAX_PERIODS = 60,
    MAX_SIMILAR = 100 /* pages that are named of one set */
};

static json_t *cluster_cells(Db *db, const GArray *ids)
{
    json_t *urls = json_array();
    for (guint i = 0; i < MIN(ids->len, MAX_SIMILAR); i++)
        json_array_append_new(urls, table_url(db, g_array_index(ids, UrlId, i)));
    return json_pack("[o]", table_page_list(urls, ids->len));
}

/* NULL if the crawl kept no text to compare. */
static json_t *similar_pages_json(Db *db)
{
    g_auto(NearDuplicates) found = near_duplicates_find(db);
    if (!found.has_text)
        return NULL;
    Table *table = table_new((const char *const[]){"pages", NULL});
    for (guint i = 0; i < found.clusters->len; i++)
        if (!indexable_is_one_page(db, found.clusters->pdata[i]) && table_wants_row(table))
            table_add(table, cluster_cells(db, found.clusters->pdata[i]));
    return table_finish(table, db, "search --near-duplicates");
}

/* Takes over `table`, which may be NULL. */
static void add_observation(json_t *list, const char *name, const char *title, const char *advice,
                            json_t *table)
{
    if (table)
        json_array_append_new(list, json_pack("{ss ss ss ss sI so}", "rule", name, "severity",
                                              "note", "title", title, "advice", advice, "findings",
                                              json_count_at(table, "total"), "table", table));
}

/* These come from the text and the graph, and are shown like the rules of the audit. */
static json_t *observations_json(Db *db, json_t *measures)
{
    json_t *list = json_array();
    add_observation(list, "similar", "Sets of nearly identical pages",
                    "Apart from what their whole site repeats, these have almost the same text.",
                    similar_pages_json(db));
    add_observation(list, "single-link", "Pages linked from only one other",
                    "If that one link goes, nothing leads to them.",
                    json_incref(json_object_get(measures, "single_link")));
    json_object_del(measures, "single_link");
    return list;
}

/* "example.org/docs and 2 more seeds". */
static json_t *title_json(const json_t *totals)
{
    const json_t *row =
        json_array_get(json_object_get(json_object_get(totals, "seeds"), "rows"), 0);
    const char *url = json_string_value(json_array_get(row, 0));
    if (!url)
        return json_string("A graph without seeds");
    const char *name = strstr(url, "://") ? strstr(url, "://") + strlen("://") : url;
    const int length = (int)strlen(name) - g_str_has_suffix(name, "/");
    const json_int_t others = json_integer_value(json_array_get(row, 1)) - 1;
    return others == 0 ? json_sprintf("%.*s", length, name)
                       : json_sprintf("%.*s and %s more seed%s", length, name,
                                      units_count(others).text, others == 1 ? "" : "s");
}

/* The origin of all live pages, such as "https://example.org", or null. Where a host has pages on
 * two ports, or over both http and https, a path alone would not show which is meant. */
static json_t *home_json(Db *db, const json_t *folders)
{
    const json_t *origins = json_object_get(folders, "children");
    for (size_t i = 0; i < json_array_size(origins); i++) {
        const json_t *origin = json_array_get(origins, i);
        const char *name = json_text_at(origin, "name");
        if (2 * json_count_at(origin, "pages") > json_count_at(folders, "pages") &&
            g_str_has_prefix(name, "http") && g_str_has_suffix(name, "/") &&
            !report_query_has_pages_outside(db, name))
            return json_stringn(name, strlen(name) - 1);
    }
    return json_null();
}

/* Among several hosts, a path alone would not show whose it is; so there is then no home. */
static void add_maps(Db *db, json_t *report)
{
    log_step("drawing the map");
    json_t *folders = folders_json(db);
    json_object_set_new(report, "folders", folders);
    if (report_query_has_several_hosts(db))
        json_object_set_new(report, "host_map", host_map_json(db));
    else
        json_object_set_new(report, "home", home_json(db, folders));
}

static Usec period_for(Usec span)
{
    static const Usec periods[] = {
        MILLISECONDS(1), MILLISECONDS(10), MILLISECONDS(50), MILLISECONDS(250), SECONDS(1),
        SECONDS(5),      SECONDS(15),      MINUTES(1),       MINUTES(5),        MINUTES(15),
        HOURS(1),        HOURS(6),         DAYS(1),          DAYS(7),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++)
        if (span / periods[i] < MAX_PERIODS)
            return periods[i];
    return DAYS(span / DAYS(MAX_PERIODS) + 1);
}

static json_t *timeline_json(Db *db)
{
    const Usec period = period_for(report_query_time_span(db));
    json_t *table = table_of_query(db, &report_query_timeline, period);
    json_object_set_new(table, "period_ms", json_integer(period / MILLISECONDS(1)));
    return table;
}

json_t *report_reasons_json(void)
{
    json_t *meanings = json_object();
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        json_object_set_new(meanings, reason_name(reason), json_string(reason_meaning(reason)));
    return meanings;
}

json_t *report_json(Db *db, json_t *status, const ReportBaseline *baseline, Usec now)
{
    json_t *report =
        json_pack("{so sI so}", "status", status, "made_ms", (json_int_t)(now / MILLISECONDS(1)),
                  "meanings", report_reasons_json());
    json_object_set_new(report, "checks", checks_json(db, baseline));
    log_step("counting pages");
    json_t *totals = table_of_each_query(db, report_query_totals, 0);
    json_object_set_new(report, "title", title_json(totals));
    json_object_set_new(report, "totals", totals);
    json_object_set_new(report, "timeline", timeline_json(db));
    add_maps(db, report);
    json_t *measures = measures_json(db);
    json_object_set_new(report, "observations", observations_json(db, measures));
    json_object_set_new(report, "measures", measures);
    log_progress_end();
    return report;
}
