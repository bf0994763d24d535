#include "store/url_lookup.h"

/* The second test keeps "/about" from matching "https://example.org/team/about". */
PathMatch url_lookup_path(Db *db, Span target)
{
    g_autoptr(DbRows) rows = db_query(
        db,
        "SELECT id, host, reason IS 'scope' OR flags & $URL_PROBED != 0 AS is_outside FROM url u"
        " WHERE substr(url, -length(?1)) = ?1"
        " AND substr(url, instr(url, '//') + 2, length(url) - instr(url, '//') - 1 - length(?1))"
        "     NOT LIKE '%/%'"
        " ORDER BY is_outside, (SELECT status / 100 FROM response WHERE id = u.id) IS NOT 2, id",
        DB_ARGS(DB_SPAN(target)));
    if (!db_next(db, rows))
        return (PathMatch){0};
    PathMatch match = {.id = (UrlId)db_int(rows, 0)};
    const int64_t host = db_int(rows, 1);
    const int64_t is_outside = db_int(rows, 2);
    while (!match.rival && db_next(db, rows) && db_int(rows, 2) == is_outside)
        if (db_int(rows, 1) != host)
            match.rival = (UrlId)db_int(rows, 0);
    return match;
}

RedirectEnd url_lookup_redirect_end(Db *db, UrlId start)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    RedirectEnd end = {.id = start};
    for (; g_hash_table_add(seen, GUINT_TO_POINTER(end.id)); end.hops++) {
        const UrlId next = (UrlId)db_scalar(db, "SELECT redirect FROM response WHERE id = ?",
                                            DB_ARGS(DB_INT(end.id)));
        if (!next)
            return end;
        end.id = next;
    }
    end.is_loop = true;
    return end;
}
