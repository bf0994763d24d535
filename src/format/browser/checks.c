#include "format/browser/checks.h"

#include "format/audit/worst_pages.h"
#include "format/browser/findings_table.h"
#include "format/browser/table.h"
#include "store/audit/baseline.h"
#include "store/audit/linkers.h"

enum {
    ROOM = 1500000,          /* bytes of text, for all tables of findings together */
    MAX_LINKED_URLS = 20000, /* of one rule; more than there is room for */
};

/* Findings that wait for their table, which goes into the object `home`. */
typedef struct {
    AuditCheck check;
    json_t *home;
    bool is_current;
} Panel;

static void clear_panel(gpointer panel)
{
    g_array_unref(((Panel *)panel)->check.findings);
}

/* Takes over `findings`. */
static json_t *add_panel(GArray *panels, const AuditRule *rule, GArray *findings, bool is_current)
{
    json_t *home = json_pack("{sI}", "findings", (json_int_t)findings->len);
    const Panel panel = {{.rule = rule, .findings = findings}, home, is_current};
    if (findings->len > 0)
        g_array_append_val(panels, panel);
    else
        g_array_unref(findings);
    return home;
}

json_t *check_outcome_json(const AuditCheck *check)
{
    const AuditRule *rule = check->rule;
    return json_pack(
        "{ss ss ss ss so ss ss sI}", "rule", rule->name, "severity", severity_name(rule->severity),
        "state", check_state_name(audit_check_state(check)), "coverage",
        check_state_name(check->coverage), "why", table_text(span_of(check->why)), "title",
        rule->title, "advice", rule->advice, "findings", (json_int_t)check->findings->len);
}

/* How far a rule's findings reach. A thousand broken links may well be one dead URL, or all stand
 * on one page. */
static json_t *spread_json(const AuditCheck *check)
{
    g_autoptr(GHashTable) counts =
        g_hash_table_new(NULL, NULL); /* by the address of a page's URL */
    const char *fullest = NULL;
    const char *last_target = NULL;
    json_int_t most = 0;
    json_int_t targets = 0;
    for (guint i = 0; i < check->findings->len; i++) {
        const AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, finding->url)) + 1;
        g_hash_table_insert(counts, (gpointer)finding->url, GUINT_TO_POINTER(count));
        fullest = count > most ? finding->url : fullest;
        most = MAX(most, count);
        targets += finding->target != last_target;
        last_target = finding->target;
    }
    return json_pack("{sI sI so sI sI}", "pages", (json_int_t)g_hash_table_size(counts), "targets",
                     targets, "fullest_page", table_text(span_of(fullest)), "on_fullest_page", most,
                     "occurrences", (json_int_t)check->occurrences);
}

static json_t *check_json(GArray *panels, const AuditCheck *check)
{
    json_t *json = add_panel(panels, check->rule, g_array_ref(check->findings), true);
    json_object_update_new(json, check_outcome_json(check));
    if (!check->rule->is_of_url && check->findings->len > 0)
        json_object_set_new(json, "spread", spread_json(check));
    return json;
}

/* The findings of `check`, with their URLs put through `map`, that `other` does not have. */
static GArray *findings_not_in(const AuditCheck *check, const UrlMap *map, Baseline *other)
{
    GArray *lacking = g_array_new(FALSE, FALSE, sizeof(AuditFinding));
    for (guint i = 0; i < check->findings->len; i++) {
        const AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        g_autofree char *url = url_map_apply(map, finding->url);
        g_autofree char *target = finding->target ? url_map_apply(map, finding->target) : NULL;
        const AuditFinding mapped = {.url = url ? url : finding->url,
                                     .target = target ? target : finding->target};
        if (!baseline_has(check->rule, &mapped, other))
            g_array_append_val(lacking, *finding);
    }
    return lacking;
}

/* Both audits ran all rules, so their checks pair up by place. */
static void add_changes(json_t *rules, GArray *panels, const Audit *audit,
                        const ReportBaseline *baseline)
{
    g_autoptr(UrlMap) same = url_map_new();
    g_autoptr(Baseline) before = baseline_new(baseline->audit, baseline->map);
    g_autoptr(Baseline) now = baseline_new(audit, same);
    for (size_t i = 0; i < audit->check_count; i++) {
        const AuditRule *rule = audit->checks[i].rule;
        GArray *added = findings_not_in(&audit->checks[i], same, before);
        GArray *gone = findings_not_in(&baseline->audit->checks[i], baseline->map, now);
        json_t *json = json_array_get(rules, i);
        json_object_set_new(json, "new", add_panel(panels, rule, added, true));
        json_object_set_new(json, "gone", add_panel(panels, rule, gone, false));
    }
}

/* A redirect chain, say, is mended on the pages that link to it. */
static bool names_linkers(const AuditCheck *check)
{
    return check->rule->is_of_url && check->rule->severity != SEVERITY_NOTE &&
           check->findings->len <= MAX_LINKED_URLS;
}

static GHashTable *find_linkers(Db *db, const Audit *audit)
{
    g_autoptr(GPtrArray) urls = g_ptr_array_new();
    for (const AuditCheck *check = audit->checks; check < audit->checks + audit->check_count;
         check++)
        for (guint i = 0; names_linkers(check) && i < check->findings->len; i++)
            g_ptr_array_add(urls, (gpointer)g_array_index(check->findings, AuditFinding, i).url);
    return linkers_find(db, urls);
}

static int smallest_first(gconstpointer first, gconstpointer second)
{
    const guint a = ((const Panel *)first)->check.findings->len;
    const guint b = ((const Panel *)second)->check.findings->len;
    return (a > b) - (a < b);
}

static size_t weight_of(const Panel *panel)
{
    static const size_t weights[SEVERITY_COUNT] = {16, 4, 1};
    return weights[panel->check.rule->severity];
}

/* Each table may take its share, by weight, of the room that is left. The small ones go first, so
 * that what they do not need falls to the large. */
static void fill_panels(Db *db, GArray *panels, GHashTable *linkers)
{
    g_array_sort(panels, smallest_first);
    size_t weight_left = 0;
    for (guint i = 0; i < panels->len; i++)
        weight_left += weight_of(&g_array_index(panels, Panel, i));
    size_t room_left = ROOM;
    for (guint i = 0; i < panels->len && weight_left > 0; i++) {
        const Panel *panel = &g_array_index(panels, Panel, i);
        size_t room = room_left * weight_of(panel) / weight_left;
        room_left -= room;
        const bool has_linkers = panel->is_current && names_linkers(&panel->check);
        json_object_set_new(panel->home, "table",
                            findings_table(db, &panel->check, has_linkers ? linkers : NULL, &room));
        room_left += room;
        weight_left -= weight_of(panel);
    }
}

static json_t *pages_to_edit(Db *db, const Audit *audit)
{
    g_autoptr(GArray) worst = audit_worst_pages(audit, 1);
    Table *table = table_new((const char *const[]){"page", "errors", "warnings", NULL});
    for (guint i = 0; i < worst->len; i++) {
        const PageFaults *page = &g_array_index(worst, PageFaults, i);
        if (table_wants_row(table))
            table_add(table, json_pack("[oII]", table_text(span_of(page->finding->url)),
                                       (json_int_t)page->faults[SEVERITY_ERROR],
                                       (json_int_t)page->faults[SEVERITY_WARNING]));
    }
    return table_finish(table, db, "export --table findings");
}

json_t *checks_json(Db *db, const ReportBaseline *baseline)
{
    g_autoptr(Audit) audit = audit_run(db, NULL);
    json_t *blind_spots = json_array();
    for (guint i = 0; i < audit->blind_spots->len; i++)
        json_array_append_new(blind_spots, table_text(span_of(audit->blind_spots->pdata[i])));

    g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(Panel));
    g_array_set_clear_func(panels, clear_panel);
    json_t *rules = json_array();
    for (size_t i = 0; i < audit->check_count; i++)
        json_array_append_new(rules, check_json(panels, &audit->checks[i]));
    if (baseline)
        add_changes(rules, panels, audit, baseline);
    g_autoptr(GHashTable) linkers = find_linkers(db, audit);
    fill_panels(db, panels, linkers);
    return json_pack("{so so so so}", "blind_spots", blind_spots, "rules", rules, "pages",
                     pages_to_edit(db, audit), "baseline",
                     table_text(span_of(baseline ? baseline->name : NULL)));
}
