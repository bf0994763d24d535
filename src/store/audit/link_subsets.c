#include "store/audit/link_subsets.h"

#include "store/link_list.h"

#define PREFIX "link_to_"

void link_subsets_add_names(GPtrArray *names, const char *query)
{
    for (const char *at = query; (at = strstr(at, PREFIX));) {
        at += strlen(PREFIX);
        g_autofree char *name = g_strndup(at, strspn(at, G_CSET_a_2_z G_CSET_DIGITS "_"));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
}

/* With no limit, SQLite could merge this into a join that reads all links for each target. */
char *link_subset_definition(const char *name)
{
    return g_strdup_printf(PREFIX "%s AS (WITH wanted AS (SELECT id FROM %s) SELECT * FROM link"
                                  " WHERE EXISTS (SELECT 1 FROM wanted) AND target IN wanted"
                                  " LIMIT -1)",
                           name, name);
}

/* Statements are cached by the address of their SQL. */
static const char *with_name(const char *before, const char *name, const char *after)
{
    g_autofree char *sql = g_strconcat(before, name, after, NULL);
    return g_intern_string(sql);
}

typedef struct {
    Db *db;
    const char *insert;
    GArray *is_wanted; /* of bool, by UrlId */
} Filter;

static void read_targets(const Filter *filter, const char *name)
{
    g_autoptr(DbRows) rows =
        db_query(filter->db, with_name("SELECT id FROM ", name, ""), DB_NO_ARGS);
    while (db_next(filter->db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0) & SCHEMA_MAX_ID;
        g_array_set_size(filter->is_wanted, MAX(filter->is_wanted->len, id + 1));
        g_array_index(filter->is_wanted, bool, id) = true;
    }
}

static void insert_wanted(UrlId source, const GArray *links, void *user)
{
    const Filter *filter = user;
    for (guint i = 0; i < links->len; i++) {
        const StoredLink *link = &g_array_index(links, StoredLink, i);
        if (link->target < filter->is_wanted->len &&
            g_array_index(filter->is_wanted, bool, link->target))
            db_run(filter->db, filter->insert,
                   DB_ARGS(DB_INT(source), DB_INT(link->target), DB_INT(i + 1), DB_INT(link->kind),
                           DB_INT(link->region), DB_INT(link->nofollow), DB_INT(link->anchor_id)));
    }
}

void link_subset_create(Db *db, const char *name)
{
    db_script(db, with_name("CREATE TEMP TABLE " PREFIX, name,
                            " (source INTEGER, target INTEGER, ordinal INTEGER, kind INTEGER,"
                            " region INTEGER, nofollow INTEGER, anchor_id INTEGER)"));
    g_autoptr(GArray) is_wanted = g_array_new(FALSE, TRUE, sizeof(bool));
    Filter filter = {db, with_name("INSERT INTO " PREFIX, name, " VALUES (?, ?, ?, ?, ?, ?, ?)"),
                     is_wanted};
    read_targets(&filter, name);
    if (is_wanted->len > 0)
        link_list_each(db, insert_wanted, &filter);
}

void link_subset_drop(Db *db, const char *name)
{
    db_script(db, with_name("DROP TABLE temp." PREFIX, name, ""));
}
