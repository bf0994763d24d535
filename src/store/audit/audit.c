#include "store/audit/audit.h"

#include "base/hash.h"
#include "base/log.h"
#include "store/audit/coverage.h"
#include "store/audit/link_subsets.h"
#include "store/tally.h"

static const char *const state_names[CHECK_STATES] = {"passed", "failed", "partial", "not-run"};

const char *check_state_name(CheckState state)
{
    return state_names[state];
}

CheckState audit_check_state(const AuditCheck *check)
{
    return check->findings->len > 0 ? CHECK_FAILED : check->coverage;
}

const char *audit_keep_text(const Audit *audit, const char *text)
{
    char *kept = text ? g_hash_table_lookup(audit->texts, text) : NULL;
    if (text && !kept) {
        kept = g_strdup(text);
        g_hash_table_add(audit->texts, kept);
    }
    return kept;
}

static const char *keep_text(const Audit *audit, DbRows *rows, int column)
{
    return audit_keep_text(audit, db_text(rows, column).data);
}

static CheckState state_named(const char *name)
{
    for (CheckState state = 0; state < CHECK_STATES; state++)
        if (g_str_equal(name, state_names[state]))
            return state;
    return CHECK_NOT_RUN;
}

static void read_coverage(Db *db, const Audit *audit)
{
    g_autoptr(DbRows) rows = db_query(db, "SELECT rule, state, why FROM coverage", DB_NO_ARGS);
    while (db_next(db, rows))
        for (AuditCheck *check = audit->checks; check < audit->checks + audit->check_count; check++)
            if (g_str_equal(check->rule->name, db_string(rows, 0))) {
                check->coverage = state_named(db_string(rows, 1));
                check->why = keep_text(audit, rows, 2);
            }
}

static void read_findings(Db *db, const Audit *audit, AuditCheck *check)
{
    g_autofree char *sql =
        g_strdup_printf("SELECT * FROM (%s) ORDER BY 2, 3, 1", check->rule->query);
    g_autoptr(DbRows) rows = db_query(db, g_intern_string(sql), DB_NO_ARGS);
    AuditFinding last = {0};
    while (db_next(db, rows)) {
        const AuditFinding finding = {
            .url = keep_text(audit, rows, 0),
            .target = keep_text(audit, rows, 1),
            .detail = keep_text(audit, rows, 2),
        };
        if (!finding.url) {
            db_fail_as_damaged(db, "a page has no URL");
            return;
        }
        if (finding.url != last.url || finding.target != last.target ||
            finding.detail != last.detail)
            g_array_append_val(check->findings, finding);
        check->occurrences++;
        last = finding;
    }
}

static void run_rules(Db *db, const Audit *audit)
{
    g_autoptr(GPtrArray) subsets = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < audit->check_count; i++)
        link_subsets_add_names(subsets, audit->checks[i].rule->query);
    for (guint i = 0; i < subsets->len; i++)
        link_subset_create(db, subsets->pdata[i]);
    for (size_t i = 0; i < audit->check_count; i++)
        read_findings(db, audit, &audit->checks[i]);
    for (guint i = 0; i < subsets->len; i++)
        link_subset_drop(db, subsets->pdata[i]);
}

static void add_checks(Audit *audit, GPtrArray *rules)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(AuditCheck));
    for (const AuditRule *const *rule = audit_rules(); *rule; rule++) {
        if (rules && !g_ptr_array_find(rules, *rule, NULL))
            continue;
        const AuditCheck check = {
            .rule = *rule,
            .coverage = CHECK_NOT_RUN,
            .findings = g_array_new(FALSE, FALSE, sizeof(AuditFinding)),
        };
        g_array_append_val(checks, check);
    }
    audit->check_count = checks->len;
    audit->checks = (AuditCheck *)(void *)g_array_free(checks, FALSE);
}

Audit *audit_run(Db *db, GPtrArray *rules)
{
    log_step("looking for faults");
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){
        .blind_spots = coverage_blind_spots(db),
        .has_success = tally_read(db).by_class[2] > 0,
        .texts = g_hash_table_new_full(hash_string, g_str_equal, g_free, NULL),
    };
    add_checks(audit, rules);
    read_coverage(db, audit);
    run_rules(db, audit);
    log_progress_end();
    return audit;
}

void audit_free(Audit *audit)
{
    for (size_t i = 0; i < audit->check_count; i++)
        g_array_unref(audit->checks[i].findings);
    g_free(audit->checks);
    g_ptr_array_unref(audit->blind_spots);
    g_hash_table_unref(audit->texts);
    g_free(audit);
}

static size_t remove_from_check(const AuditCheck *check, AuditMatchFn *matches, void *user)
{
    const guint count = check->findings->len;
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        const AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        if (!matches(check->rule, finding, user))
            g_array_index(check->findings, AuditFinding, kept++) = *finding;
    }
    g_array_set_size(check->findings, kept);
    return count - kept;
}

size_t audit_remove(Audit *audit, AuditMatchFn *matches, void *user)
{
    size_t removed = 0;
    for (size_t i = 0; i < audit->check_count; i++)
        removed += remove_from_check(&audit->checks[i], matches, user);
    return removed;
}

size_t audit_count(const Audit *audit, Severity severity)
{
    size_t count = 0;
    for (size_t i = 0; i < audit->check_count; i++)
        if (audit->checks[i].rule->severity == severity)
            count += audit->checks[i].findings->len;
    return count;
}

uint64_t audit_finding_key(const AuditRule *rule, const char *url, const char *target)
{
    g_autofree char *text = g_strconcat(rule->name, " ", url, " ", target, NULL);
    return hash_fingerprint(span_of(text));
}
