#include "store/audit/indexable.h"

/* The original is chosen among these pages alone: pages.duplicate_of may name one that is noindex,
 * or that names its copy as canonical. Shells are alike only until their scripts have run. */
DbRows *indexable_urls(Db *db)
{
    return db_query(
        db,
        "WITH copy AS ("
        " SELECT id, row_number() OVER (PARTITION BY host, fingerprint ORDER BY precedence, id) AS "
        "n"
        " FROM repeated_response CROSS JOIN indexable_page p USING (id) WHERE p.status = 200)"
        " SELECT url FROM indexable_page"
        " WHERE status = 200 AND id NOT IN (SELECT id FROM copy WHERE n > 1) ORDER BY url",
        DB_NO_ARGS);
}

static int64_t canonical_of(Db *db, UrlId id)
{
    const int64_t other =
        db_scalar(db, "SELECT canonical FROM link_list WHERE id = ?", DB_ARGS(DB_INT(id)));
    return other ? other : id;
}

bool indexable_is_one_page(Db *db, const GArray *ids)
{
    const int64_t first = canonical_of(db, g_array_index(ids, UrlId, 0));
    for (guint i = 1; i < ids->len; i++)
        if (canonical_of(db, g_array_index(ids, UrlId, i)) != first)
            return false;
    return true;
}
