#include "store/audit/audit.h"

#include "store/audit/broken_targets.h"
#include "store/audit/survey.h"

static char *describe_broken(Db *db, const BrokenTarget *target)
{
    g_autofree char *url = survey_url(db, target->id);
    g_autofree char *source = survey_url(db, target->examples[0].source);
    GString *line = g_string_new(url);
    if (target->status)
        g_string_append_printf(line, " (%d) on ", target->status);
    else
        g_string_append_printf(line, " (%s) on ", target->reason);
    g_string_append(line, source ? source : "");
    if (target->pages > 1)
        g_string_append_printf(line, " and %u more", target->pages - 1);
    return g_string_free(line, FALSE);
}

static AuditCount count_broken(Db *db, size_t limit, GPtrArray *examples)
{
    g_autoptr(GArray) targets = broken_targets_find(db);
    AuditCount count = {.faults = targets->len};
    for (guint i = 0; i < targets->len; i++) {
        const BrokenTarget *target = &g_array_index(targets, BrokenTarget, i);
        count.rows += target->links;
        if (i < limit)
            g_ptr_array_add(examples, describe_broken(db, target));
    }
    return count;
}

static AuditCount count_loops(Db *db, size_t limit, GPtrArray *examples)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT start FROM redirect_chains WHERE is_loop", DB_NO_ARGS);
    size_t count = 0;
    while (db_next(db, rows))
        if (count++ < limit)
            g_ptr_array_add(examples, g_strdup(db_string(rows, 0)));
    return (AuditCount){(int64_t)count, count};
}

AuditCount audit_count(Db *db, AuditKind kind, size_t limit, GPtrArray *examples)
{
    return (kind == AUDIT_BROKEN ? count_broken : count_loops)(db, limit, examples);
}

DbRows *audit_indexable_urls(Db *db)
{
    return db_query(db, "SELECT url FROM indexable_page WHERE status = 200 ORDER BY url",
                    DB_NO_ARGS);
}
