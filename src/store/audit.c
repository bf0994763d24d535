#include "store/audit.h"

int64_t audit_count(Db *db, AuditKind kind, size_t limit, GPtrArray *examples)
{
    static const char *const queries[AUDIT_KINDS] = {
        [AUDIT_BROKEN] = "SELECT format('%s (%s) on %s', target, coalesce(final_status, reason),"
                         " source) FROM broken_links",
        [AUDIT_LOOPS] = "SELECT start FROM redirect_chains WHERE is_loop",
    };
    g_autoptr(DbRows) rows = db_query(db, queries[kind], DB_NO_ARGS);
    size_t count = 0;
    while (db_next(db, rows))
        if (count++ < limit)
            g_ptr_array_add(examples, span_dup(db_text(rows, 0)));
    return (int64_t)count;
}
