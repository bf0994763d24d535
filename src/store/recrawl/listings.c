#include "store/recrawl/listings.h"

#include "base/decimal.h"

static GString *to_json(const GArray *ids)
{
    GString *json = g_string_new("[");
    for (guint i = 0; i < ids->len; i++) {
        DecimalBuffer buffer;
        const Span digits = decimal_of(g_array_index(ids, UrlId, i), &buffer);
        if (i > 0)
            g_string_append_c(json, ',');
        g_string_append_len(json, digits.data, (gssize)digits.length);
    }
    return g_string_append_c(json, ']');
}

bool listings_write(Db *db, UrlId sitemap, const GArray *entries, bool adds)
{
    g_autoptr(GString) json = to_json(entries);
    const DbValue values[] = {DB_INT(sitemap), DB_SPAN(span_of_string(json))};
    if (db_run(db, "INSERT OR IGNORE INTO listing VALUES (?, ?)", values, G_N_ELEMENTS(values)))
        return false;
    return db_run(db,
                  adds ? "UPDATE listing SET entries = (SELECT json_group_array(value) FROM"
                         " (SELECT value FROM json_each(entries) UNION"
                         " SELECT value FROM json_each(?2))) WHERE id = ?1"
                       : "UPDATE listing SET entries = ?2 WHERE id = ?1 AND entries != ?2",
                  values, G_N_ELEMENTS(values)) > 0;
}

bool listings_has_entries(Db *db, UrlId sitemap)
{
    return db_scalar(db, "SELECT entries != '[]' FROM listing WHERE id = ?",
                     DB_ARGS(DB_INT(sitemap)));
}

void listings_hand_over(Db *db, UrlId from, UrlId to)
{
    db_run(db,
           "INSERT INTO listing SELECT ?2, entries FROM listing"
           " WHERE id = ?1 AND entries != json_array(?2)"
           " ON CONFLICT DO UPDATE SET entries = excluded.entries WHERE entries = '[]'",
           DB_ARGS(DB_INT(from), DB_INT(to)));
}

void listings_list_roots(Db *db, GArray *sitemaps)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT id FROM listing CROSS JOIN url USING (id) WHERE hops = 0", DB_NO_ARGS);
    while (db_next(db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        g_array_append_val(sitemaps, id);
    }
}

void listings_read(Db *db, UrlId sitemap, GArray *pages, GArray *sitemaps)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT j.value, j.value IN (SELECT id FROM listing)"
                                      " FROM listing l, json_each(l.entries) j WHERE l.id = ?",
                                      DB_ARGS(DB_INT(sitemap)));
    while (db_next(db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        g_array_append_val(db_int(rows, 1) ? sitemaps : pages, id);
    }
}

void listings_forget(Db *db, UrlId sitemap)
{
    db_run(db, "DELETE FROM listing WHERE id = ?", DB_ARGS(DB_INT(sitemap)));
}

void listings_list_named_urls(Db *db, UrlId first, UrlId last, GArray *ids)
{
    g_autoptr(DbRows) rows = db_query(
        db,
        "SELECT id FROM url WHERE id BETWEEN ? AND ? AND"
        " (flags & ($URL_SEED | $URL_LISTED | $URL_IN_SITEMAP | $URL_STRAY) OR"
        "  depth IS NULL AND flags & $URL_FOLLOWED AND parent IN (SELECT id FROM websub_topic))",
        DB_ARGS(DB_INT(first), DB_INT(last)));
    while (db_next(db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        g_array_append_val(ids, id);
    }
}
