#include "cli/audit_plan.h"

#include "base/error.h"
#include "base/log.h"
#include "cli/exit_status.h"
#include "format/audit/places.h"
#include "format/audit/writer.h"

const Option audit_options[] = {
    OPTION_HEADING("The audit"),
    {"format", "text|json|junit|sarif|github", "How to print the findings. Default: text.", 0},
    {"json", NULL, "The same as --format json.", 0},
    {"output", "FILE", "Write to this file, not to standard output.", 'o'},
    {"fail-on", "error,warning,note,broken,loops,partial,none",
     "Exit with status 3 on a finding of at least this severity, or of these rules. Default: none "
     "for audit, error for check.",
     0},
    {"only", "RULES", "Run only these rules or severities, and those of --fail-on.", 0},
    {"all", NULL, "List every finding: fold no template's fault, and shorten no list.", 0},
    {"ignore-file", "FILE", "Leave out what its rules and URL patterns match. Repeatable.", 0},
    {"baseline", "FILE", "Leave out the faults that this earlier crawl had too.", 0},
    {"map", "OLD=NEW", "Read the baseline's URLs that begin with OLD as if with NEW. Repeatable.",
     0},
    {0},
};

/* In the order of the choices of --format. */
enum {
    FORMAT_TEXT,
    FORMAT_JSON
};
static void (*const writers[])(const AuditWriter *) = {
    audit_write_text, audit_write_json, audit_write_junit, audit_write_sarif, audit_write_github,
};

UrlMap *url_map_of_args(const Args *args, GError **error)
{
    g_autoptr(UrlMap) map = url_map_new();
    g_autoptr(GPtrArray) pairs = args_values(args, "map");
    for (guint i = 0; i < pairs->len; i++)
        if (!url_map_add(map, pairs->pdata[i], error)) {
            args_blame("map", error);
            return NULL;
        }
    return g_steal_pointer(&map);
}

static bool read_ignore_files(const AuditPlan *plan, const Args *args, GError **error)
{
    g_autoptr(GPtrArray) paths = args_values(args, "ignore-file");
    for (guint i = 0; i < paths->len; i++) {
        IgnoreFile *file = ignore_file_read(paths->pdata[i], error);
        if (!file)
            return args_blame("ignore-file", error);
        g_ptr_array_add(plan->ignore_files, file);
    }
    return true;
}

static Audit *audit_snapshot(Db *db, GPtrArray *rules, GError **error)
{
    db_begin(db);
    g_autoptr(Audit) audit = audit_run(db, rules);
    return db_commit(db, error) ? g_steal_pointer(&audit) : NULL;
}

static bool read_baseline(AuditPlan *plan, const Args *args, GError **error)
{
    const char *path = args_value(args, "baseline");
    if (!path)
        return !args_has(args, "map") || error_usage(error, "--map needs a --baseline");
    g_autoptr(UrlMap) map = url_map_of_args(args, error);
    if (!map)
        return false;
    g_autoptr(Db) db = db_open(path, DB_READ, error);
    g_autoptr(Audit) earlier = db ? audit_snapshot(db, plan->shown.rules, error) : NULL;
    if (!earlier)
        return args_blame("baseline", error);
    plan->baseline = baseline_new(earlier, map);
    return true;
}

bool audit_plan_make(AuditPlan *plan, const Args *args, const char *fail_on, GError **error)
{
    plan->format = args_has(args, "json") ? FORMAT_JSON : args_choice(args, "format", FORMAT_TEXT);
    plan->shows_all = args_has(args, "all");
    plan->ignore_files = g_ptr_array_new_with_free_func((GDestroyNotify)ignore_file_free);
    if (!rule_choice_read(&plan->fail_on, args, "fail-on", fail_on, error) ||
        !rule_choice_read(&plan->shown, args, "only", "note", error))
        return false;
    g_ptr_array_extend(plan->shown.rules, plan->fail_on.rules, NULL, NULL);
    if (!read_ignore_files(plan, args, error) || !read_baseline(plan, args, error))
        return false;
    plan->output = output_open(args_value(args, "output"), args_db(args), error);
    return plan->output != NULL;
}

void audit_plan_clear(AuditPlan *plan)
{
    rule_choice_clear(&plan->fail_on);
    rule_choice_clear(&plan->shown);
    g_clear_pointer(&plan->ignore_files, g_ptr_array_unref);
    g_clear_pointer(&plan->baseline, baseline_free);
    g_clear_pointer(&plan->output, output_free);
}

/* Asks every file, so that each learns which of its entries are used. */
static bool is_ignored(const AuditRule *rule, const AuditFinding *finding, void *user)
{
    const GPtrArray *files = user;
    bool found = false;
    for (guint i = 0; i < files->len; i++)
        found |= ignore_file_matches(rule, finding, files->pdata[i]);
    return found;
}

int audit_plan_run(const AuditPlan *plan, Db *db, GError **error)
{
    g_autoptr(Audit) audit = audit_snapshot(db, plan->shown.rules, error);
    if (!audit)
        return ERROR_FAILED;
    audit->ignored = audit_remove(audit, is_ignored, plan->ignore_files);
    if (plan->baseline)
        audit->known = audit_remove(audit, baseline_has, plan->baseline);
    const bool shortens = plan->format == FORMAT_TEXT && !plan->shows_all;
    audit_find_places(audit, db, !plan->shows_all, shortens ? AUDIT_TEXT_ENTRIES : G_MAXUINT);

    g_autoptr(GString) scratch = g_string_new(NULL);
    writers[plan->format](&(AuditWriter){plan->output, audit, plan->shows_all, scratch});
    if (!output_commit(plan->output, error))
        return ERROR_FAILED;
    for (guint i = 0; i < plan->ignore_files->len; i++)
        ignore_file_warn_of_unused(plan->ignore_files->pdata[i], audit);
    const int status = exit_status_of_audit(audit, &plan->fail_on, error);
    if (output_is_file(plan->output))
        log_info("Wrote the audit. Errors: %zu, warnings: %zu, notes: %zu.",
                 audit_count(audit, SEVERITY_ERROR), audit_count(audit, SEVERITY_WARNING),
                 audit_count(audit, SEVERITY_NOTE));
    return status;
}
