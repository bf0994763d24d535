#include "store/recrawl/failing.h"

Failing failing_of(int status, Reason reason, Usec now)
{
    Failing failing = {.since = now, .judgement = judgement_of(status, reason), .status = status};
    /* For a 429 or a 503, the status tells more than "throttled" does. */
    if (reason && reason != REASON_THROTTLED)
        g_strlcpy(failing.cause, reason_name(reason), sizeof failing.cause);
    else
        g_snprintf(failing.cause, sizeof failing.cause, "%d", status);
    return failing;
}

void failing_write(Db *db, UrlId id, const Failing *failing)
{
    db_run(db,
           "INSERT INTO failing VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE"
           " SET since = min(since, ?2), judgement = ?3, status = ?4, cause = ?5",
           DB_ARGS(DB_INT(id), DB_INT(failing->since), DB_INT(failing->judgement),
                   DB_INT_OR_NULL(failing->status), DB_TEXT(failing->cause)));
}

bool failing_read(Db *db, UrlId id, Failing *failing)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT since, judgement, status, cause FROM failing WHERE id = ?",
                 DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return false;
    *failing = (Failing){.since = db_int(rows, 0),
                         .judgement = (Judgement)db_int(rows, 1),
                         .status = (int)db_int(rows, 2)};
    g_strlcpy(failing->cause, db_string(rows, 3), sizeof failing->cause);
    return true;
}

void failing_clear(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM failing WHERE id = ?", DB_ARGS(DB_INT(id)));
}

void failing_each_cause(Db *db, FailingCauseFn *each, void *user)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT cause, count(*) FROM failing GROUP BY cause ORDER BY 2 DESC, 1", DB_NO_ARGS);
    while (db_next(db, rows))
        each(db_string(rows, 0), db_int(rows, 1), user);
}
