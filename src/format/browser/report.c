#include "format/browser/report.h"

#include "base/log.h"
#include "format/browser/folders.h"
#include "format/browser/host_map.h"
#include "format/browser/measures.h"
#include "format/browser/table.h"
#include "store/near_duplicates.h"
#include "web/reason.h"

enum {
    MAX_PERIODS = 60
};

static json_t *tables_json(Db *db, const Survey *surveys)
{
    json_t *tables = json_object();
    for (const Survey *survey = surveys; survey->name; survey++) {
        log_progress("Making the table '%s'", survey->name);
        json_object_set_new(tables, survey->name,
                            table_of_survey(db, survey, survey_rows(db, survey)));
    }
    return tables;
}

static json_t *cluster_cells(Db *db, const GArray *ids)
{
    json_t *examples = json_array();
    for (guint i = 0; i < MIN(ids->len, SURVEY_EXAMPLES); i++) {
        g_autofree char *url = survey_url(db, g_array_index(ids, UrlId, i));
        json_array_append_new(examples, json_pack("[o]", table_text(span_of(url))));
    }
    return json_pack("[io]", (int)ids->len, examples);
}

/* NULL if the crawl kept no text to compare. */
static json_t *similar_pages_json(Db *db)
{
    g_auto(NearDuplicates) found = near_duplicates_find(db);
    if (found.compared == 0)
        return NULL;
    Table *table = table_new((const char *const[]){"pages", "examples", NULL});
    for (guint i = 0; i < found.clusters->len; i++)
        if (table_wants_row(table))
            table_add(table, cluster_cells(db, found.clusters->pdata[i]));
    return table_finish(table, db, "search --near-duplicates");
}

static json_t *faults_json(Db *db)
{
    json_t *faults = tables_json(db, survey_faults);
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
    const Usec period = period_for(survey_time_span(db));
    json_t *table =
        table_of_survey(db, &survey_timeline, survey_rows_of(db, &survey_timeline, period));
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
    json_object_set_new(report, "faults", faults_json(db));
    json_object_set_new(report, "totals", tables_json(db, survey_totals));
    json_object_set_new(report, "timeline", timeline_json(db));
    json_object_set_new(report, "folders", folders_json(db));
    if (survey_has_several_hosts(db))
        json_object_set_new(report, "host_map", host_map_json(db));
    json_object_set_new(report, "measures", measures_json(db));
    return report;
}
