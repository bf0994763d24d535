#include "store/tally.h"

typedef struct {
    UrlState state;
    Reason reason;
    int status;
    int64_t change;
} Change;

/* Few kinds of row change between two commits, so a list serves. */
struct TallyChanges {
    GArray *list;
};

Tally tally_read(Db *db)
{
    Tally tally = {0};
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT state, reason, status, count FROM tally ORDER BY count", DB_NO_ARGS);
    while (db_next(db, rows)) {
        const UrlState state = (UrlState)(db_int(rows, 0) & 3);
        const int64_t class = db_int(rows, 2) / 100;
        const int64_t count = db_int(rows, 3);
        tally.by_state[state] += count;
        tally.by_reason[state][reason_named(db_text(rows, 1))] += count;
        if (state == STATE_FETCHED && count > 0)
            tally.commonest_status = (int)db_int(rows, 2);
        if (state == STATE_FETCHED)
            tally.by_class[class >= 1 && class <= 5 ? class : 0] += count;
    }
    return tally;
}

const char *tally_state_name(UrlState state)
{
    static const char *const names[] = {"queued", "fetched", "failed", "skipped"};
    return names[state];
}

TallyChanges *tally_changes_new(void)
{
    TallyChanges *changes = g_new0(TallyChanges, 1);
    changes->list = g_array_new(FALSE, FALSE, sizeof(Change));
    return changes;
}

void tally_changes_free(TallyChanges *changes)
{
    g_array_unref(changes->list);
    g_free(changes);
}

void tally_change(TallyChanges *changes, UrlState state, Reason reason, int status, int change)
{
    for (guint i = 0; i < changes->list->len; i++) {
        Change *known = &g_array_index(changes->list, Change, i);
        if (known->state == state && known->reason == reason && known->status == status) {
            known->change += change;
            return;
        }
    }
    const Change first = {state, reason, status, change};
    g_array_append_val(changes->list, first);
}

void tally_changes_write(TallyChanges *changes, Db *db)
{
    for (guint i = 0; i < changes->list->len; i++) {
        const Change *change = &g_array_index(changes->list, Change, i);
        db_run(db,
               "INSERT INTO tally VALUES (?, coalesce(?, ''), ?, ?)"
               " ON CONFLICT DO UPDATE SET count = count + excluded.count",
               DB_ARGS(DB_INT(change->state), DB_TEXT(reason_name(change->reason)),
                       DB_INT(change->status), DB_INT(change->change)));
    }
    g_array_set_size(changes->list, 0);
}
