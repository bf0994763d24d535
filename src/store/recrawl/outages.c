#include "store/recrawl/outages.h"

#define OUTAGE_COLUMNS "since, seen_at, is_confirmed, signature, cause, detail"

/* A page may stop failing without a visit, as when nothing links to it any more. */
#define CURRENT_OUTAGES                                                                            \
    "(SELECT u.host, count(*) AS pages FROM failing f CROSS JOIN url u ON u.id = f.id"             \
    " WHERE EXISTS (SELECT 1 FROM outage) AND NOT u.flags & $URL_SITEMAP GROUP BY u.host)"         \
    " JOIN outage USING (host) WHERE NOT is_confirmed"

static Outage outage_in(DbRows *rows)
{
    Outage outage = {.since = db_int(rows, 0),
                     .seen_at = db_int(rows, 1),
                     .is_confirmed = db_int(rows, 2) != 0,
                     .turn.signature = (uint64_t)db_int(rows, 3)};
    g_strlcpy(outage.turn.cause, db_string(rows, 4), sizeof outage.turn.cause);
    g_strlcpy(outage.turn.detail, db_string(rows, 5), sizeof outage.turn.detail);
    return outage;
}

bool outages_read(Db *db, HostId host, Outage *outage)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT " OUTAGE_COLUMNS " FROM outage WHERE host = ?", DB_ARGS(DB_INT(host)));
    if (!db_next(db, rows))
        return false;
    *outage = outage_in(rows);
    return true;
}

void outages_write(Db *db, HostId host, const Outage *outage)
{
    db_run(db, "REPLACE INTO outage VALUES (?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(host), DB_INT(outage->since), DB_INT(outage->seen_at),
                   DB_INT(outage->is_confirmed), DB_INT(outage->turn.signature),
                   DB_TEXT(outage->turn.cause), DB_TEXT(outage->turn.detail)));
}

void outages_end(Db *db, HostId host)
{
    db_run(db, "DELETE FROM outage WHERE host = ?", DB_ARGS(DB_INT(host)));
}

void outages_each(Db *db, size_t limit, OutageFn *each, void *user)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT " OUTAGE_COLUMNS ", (SELECT name FROM host WHERE id = outage.host), pages"
                 " FROM " CURRENT_OUTAGES " ORDER BY pages DESC, host LIMIT ?",
                 DB_ARGS(DB_INT(limit)));
    while (db_next(db, rows)) {
        const Outage outage = outage_in(rows);
        each(db_string(rows, 6), &outage, db_int(rows, 7), user);
    }
}

/* A host that was set aside, as after a 503 with a long Retry-After, has had no visits to judge. */
bool outages_spoil_run(Db *db, Usec run_started_at)
{
    return db_scalar(db,
                     "SELECT 2 * count(*) > (SELECT count(*) FROM host WHERE pages > 0) OR"
                     " max(host IN (SELECT u.host FROM typed_seed t CROSS JOIN url u USING (url)))"
                     " FROM (SELECT host FROM " CURRENT_OUTAGES " AND seen_at >= ? UNION"
                     "  SELECT id FROM host WHERE reason IS NOT NULL AND reason != 'crawl-delay'"
                     "  AND queued > 0 AND pages > 0)",
                     DB_ARGS(DB_INT(run_started_at)));
}

/* The URLs of an origin sort between origin + "/" and origin + "0", since '0' follows '/' in
 * ASCII. */
int64_t outages_pick_witnesses(Db *db, const char *origin, size_t wanted, GArray *ids)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT id, count(*) OVER () FROM"
                 " (SELECT u.id FROM url u CROSS JOIN response a ON a.id = u.id"
                 "  WHERE u.url >= ?1 || '/' AND u.url < ?1 || '0' AND NOT u.flags & $URL_PROBED"
                 "  AND a.status / 100 = 2 AND a.judgement != $JUDGEMENT_CHALLENGE"
                 "  AND +u.id NOT IN (SELECT id FROM failing) AND +u.id NOT IN (SELECT id FROM "
                 "held_response)"
                 "  LIMIT 5000)"
                 " ORDER BY random() LIMIT ?2",
                 DB_ARGS(DB_TEXT(origin), DB_INT(wanted)));
    int64_t candidates = 0;
    while (db_next(db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        g_array_append_val(ids, id);
        candidates = db_int(rows, 1);
    }
    return candidates;
}
