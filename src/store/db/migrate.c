#include "store/db/migrate.h"

#include "base/log.h"
#include "store/db/statistics.h"
#include "store/schema.h"

/* Everything that format 1 created, under today's names. Whatever else a file holds is its user's,
 * or is part of the search index, which is checked whenever it is used. */
#define FORMAT_1_NAMES                                                                             \
    "'meta', 'setting', 'tally', 'host', 'url', 'response', 'link_list', 'anchor', 'page_text',"   \
    "'scope_rule', 'typed_seed', 'seed_list', 'robots', 'nearer', 'pattern', 'pattern_text',"      \
    "'revisit', 'folder_history', 'listing', 'change', 'score', 'search_secret', 'search_entry',"  \
    "'search_arrival', 'search_departure', 'incoming', 'websub_topic', 'warc_state',"              \
    "'warc_index', 'warc_copy', 'cluster_outbox', 'cluster_cursor', 'cluster_node',"               \
    "'host_by_domain', 'host_with_work', 'host_set_aside', 'url_queue', 'answer_by_fingerprint',"  \
    "'pattern_with_cuts', 'revisit_by_due', 'change_by_url', 'score_by_name',"                     \
    "'answer_by_redirect', 'websub_topic_by_hub', 'search_text_arrives', 'search_text_departs',"   \
    "'pages', 'link', 'links', 'hosts', 'host_links', 'traps', 'sitemaps', 'changes', 'scores',"   \
    "'search_candidate', 'searchable', 'redirect_end', 'failure', 'unfit', 'live_page',"           \
    "'broken_links', 'redirect_chains', 'orphans', 'indexable_page', 'title_faults',"              \
    "'canonical_faults', 'sitemap_faults'"

/* Whether the object `o` of one schema is defined in the same way in the other. */
#define IS_ALIKE_IN(schema)                                                                        \
    "EXISTS (SELECT 1 FROM " schema ".sqlite_schema"                                               \
    "        WHERE name = o.name AND bare_sql(sql) = bare_sql(o.sql))"

static const char renames[] = "ALTER TABLE main.answer RENAME TO response;"
                              "ALTER TABLE main.label RENAME TO anchor;";

static const unsigned char format_1_sql[] = {
#include "store/db/format_1.sql.inc"
};

/* Each of these queries gives the statements of one step. */

static const char drop_views_and_changed_indexes[] =
    "SELECT format('DROP %s main.%s', type, name) FROM main.sqlite_schema o"
    " WHERE name IN (" FORMAT_1_NAMES ") AND type != 'table'"
    " AND NOT (type = 'index' AND " IS_ALIKE_IN("model") ")";

/* A user's indexes and triggers on a table that is rebuilt go with the old one. */
static const char set_changed_tables_aside[] =
    "SELECT format('ALTER TABLE main.%s RENAME TO format_1_%s', name, name)"
    " FROM main.sqlite_schema o"
    " WHERE name IN (" FORMAT_1_NAMES ") AND type = 'table' AND NOT " IS_ALIKE_IN("model");

/* A new table may come with rows, as that of the audit's rules does. */
static const char create_tables[] =
    "SELECT format('%s; INSERT INTO main.%s SELECT * FROM model.%s', sql, name, name)"
    " FROM model.sqlite_schema"
    " WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    " AND name NOT IN (SELECT name FROM main.sqlite_schema)";

static const char copy_common_columns[] =
    "SELECT format('INSERT INTO main.%s (%s) SELECT %s FROM main.format_1_%s',"
    "              t.name, group_concat(c.name), group_concat(c.name), t.name)"
    " FROM model.sqlite_schema t, pragma_table_info(t.name, 'model') c"
    " WHERE t.type = 'table'"
    " AND c.name IN (SELECT name FROM pragma_table_info('format_1_' || t.name, 'main'))"
    " GROUP BY t.name";

static const char drop_old_tables[] =
    "SELECT format('DROP TABLE main.%s', name) FROM main.sqlite_schema"
    " WHERE name GLOB 'format_1_*' AND substr(name, 10) IN (" FORMAT_1_NAMES ")";

static const char create_the_rest[] =
    "SELECT sql FROM model.sqlite_schema WHERE type != 'table' AND sql IS NOT NULL"
    " AND name NOT IN (SELECT name FROM main.sqlite_schema) ORDER BY rowid";

/* The SQL function bare_sql(): a definition without its comments, spaces and quotes. */
static void bare_sql(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const char *sql = (const char *)sqlite3_value_text(values[0]);
    if (sql)
        sqlite3_result_text(
            context, g_regex_replace_literal(sqlite3_user_data(context), sql, -1, 0, "", 0, NULL),
            -1, g_free);
}

static void attach_model(Db *db, Db *model)
{
    db_script(db, "ATTACH ':memory:' AS model");
    sqlite3_int64 size = 0;
    unsigned char *image = sqlite3_serialize(db_handle(model), "main", &size, 0);
    if (sqlite3_deserialize(db_handle(db), "model", image, size, size,
                            SQLITE_DESERIALIZE_FREEONCLOSE) != SQLITE_OK)
        db_fail(db, "there is no memory to upgrade it");
    sqlite3_create_function_v2(db_handle(db), "bare_sql", 1, SQLITE_UTF8,
                               g_regex_new("--.*|/\\*.*?\\*/|[\\s\"]", G_REGEX_RAW, 0, NULL),
                               bare_sql, NULL, NULL, (GDestroyNotify)g_regex_unref);
}

/* The statements are gathered first, since SQLite changes no schema while a query reads it. */
static void run_step(Db *db, const char *query)
{
    g_autoptr(GString) script = g_string_new(NULL);
    DbRows *rows = db_query(db, query, DB_NO_ARGS);
    while (db_next(db, rows))
        g_string_append_printf(script, "%s;\n", db_string(rows, 0));
    db_rows_end(rows);
    db_script(db, script->str);
}

static void refuse_clashing_names(Db *db)
{
    g_autoptr(DbRows) rows = db_query(
        db,
        "SELECT format('it cannot be upgraded while it has a %s of your own named %s, which is now"
        " evcrawl''s; rename or drop yours with sqlite3', type, name) FROM main.sqlite_schema"
        " WHERE sql IS NOT NULL AND name NOT GLOB 'sqlite_*' AND name NOT IN (" FORMAT_1_NAMES ")"
        " AND lower(name) IN (SELECT name FROM model.sqlite_schema)",
        DB_NO_ARGS);
    if (db_next(db, rows))
        db_fail(db, db_string(rows, 0));
}

bool migrate(Db *db, Db *model, GError **error)
{
    log_step("upgrading the database");
    attach_model(db, model);
    /* Otherwise renaming a table would rewrite the user's views, or fail on them. */
    db_script(db, "PRAGMA legacy_alter_table = ON; BEGIN IMMEDIATE");
    refuse_clashing_names(db);
    run_step(db, drop_views_and_changed_indexes);
    db_script(db, renames);
    run_step(db, set_changed_tables_aside);
    run_step(db, create_tables);
    run_step(db, copy_common_columns);
    db_script(db, (const char *)format_1_sql);
    run_step(db, drop_old_tables);
    run_step(db, create_the_rest);
    statistics_write(db);
    db_script(db, "PRAGMA main.user_version = " G_STRINGIFY(SCHEMA_VERSION));
    db_script(db, "COMMIT; DETACH model; PRAGMA legacy_alter_table = OFF");
    log_progress_end();
    return db_check(db, error);
}
