#include "format/browser/report.h"

#include "base/log.h"
#include "format/browser/checks.h"
#include "format/browser/folders.h"
#include "format/browser/host_map.h"
#include "format/browser/measures.h"
#include "format/browser/table.h"
#include "store/anchors.h"
#include "store/audit/broken_targets.h"
#include "store/audit/indexable.h"
#include "store/search/near_duplicates.h"
#include "web/reason.h"

enum {
    MAX_PERIODS = 60
};

static json_t *tables_json(Db *db, const ReportQuery *queries)
{
    json_t *tables = json_object();
    for (const ReportQuery *query = queries; query->name; query++)
        json_object_set_new(tables, query->name, table_of_query(db, query, 0));
    return tables;
}

static json_t *cluster_cells(Db *db, const GArray *ids)
{
    json_t *examples = json_array();
    for (guint i = 0; i < MIN(ids->len, REPORT_QUERY_EXAMPLES); i++)
        json_array_append_new(examples,
                              json_pack("[o]", table_url(db, g_array_index(ids, UrlId, i))));
    return json_pack("[io]", (int)ids->len, examples);
}

/* NULL if the crawl kept no text to compare. */
static json_t *similar_pages_json(Db *db)
{
    g_auto(NearDuplicates) found = near_duplicates_find(db);
    if (!found.has_text)
        return NULL;
    Table *table = table_new((const char *const[]){"pages", "examples", NULL});
    for (guint i = 0; i < found.clusters->len; i++)
        if (!indexable_is_one_page(db, found.clusters->pdata[i]) && table_wants_row(table))
            table_add(table, cluster_cells(db, found.clusters->pdata[i]));
    return table_finish(table, db, "search --near-duplicates");
}

static json_t *broken_cells(Db *db, const BrokenTarget *target)
{
    json_t *examples = json_array();
    for (uint32_t i = 0; i < MIN(target->pages, BROKEN_EXAMPLES); i++) {
        g_autofree char *anchor = anchors_text(db, target->examples[i].anchor_id);
        json_array_append_new(examples, json_pack("[oo]", table_url(db, target->examples[i].source),
                                                  table_text(span_of(anchor ? anchor : ""))));
    }
    return json_pack("[ooio]", table_url(db, target->id),
                     target->status ? json_integer(target->status) : json_string(target->reason),
                     (int)target->pages, examples);
}

static json_t *broken_targets_json(Db *db)
{
    log_step("finding broken links");
    g_autoptr(GArray) targets = broken_targets_find(db);
    Table *table = table_new((const char *const[]){"url", "outcome", "pages", "examples", NULL});
    for (guint i = 0; i < targets->len; i++)
        if (table_wants_row(table))
            table_add(table, broken_cells(db, &g_array_index(targets, BrokenTarget, i)));
    return table_finish(table, db, "export --table broken_links");
}

static json_t *faults_json(Db *db)
{
    log_step("looking for faults");
    json_t *faults = tables_json(db, report_query_faults);
    json_object_set_new(faults, "broken", broken_targets_json(db));
    json_t *similar = similar_pages_json(db);
    if (similar)
        json_object_set_new(faults, "similar", similar);
    return faults;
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

json_t *report_json(Db *db, json_t *status, Usec now)
{
    json_t *report =
        json_pack("{so sI so}", "status", status, "made_ms", (json_int_t)(now / MILLISECONDS(1)),
                  "meanings", report_reasons_json());
    json_object_set_new(report, "checks", checks_json(db));
    json_object_set_new(report, "faults", faults_json(db));
    log_step("counting pages");
    json_object_set_new(report, "totals", tables_json(db, report_query_totals));
    json_object_set_new(report, "timeline", timeline_json(db));
    log_step("drawing the map");
    json_object_set_new(report, "folders", folders_json(db));
    if (report_query_has_several_hosts(db))
        json_object_set_new(report, "host_map", host_map_json(db));
    json_object_set_new(report, "measures", measures_json(db));
    log_progress_end();
    return report;
}
