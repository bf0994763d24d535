#include "unit.h"

#include "store/url_index.h"
#include "store/urls.h"

#define GENERATION_ROWS (1 << URL_GENERATION_BITS)

static char *url_of(UrlId id)
{
    return g_strdup_printf("http://a.test/%08x", id * 2654435761U);
}

static void add_urls(Db *db, unsigned count)
{
    g_autoptr(UrlTable) urls = urls_open(db);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *url = url_of(urls_last_id(urls) + 1);
        urls_add(urls, span_of(url), &(UrlRow){.host = 1, .state = STATE_SKIPPED});
    }
    urls_flush(urls);
}

/* Four generations, each with rows at its start and end. Filler rows move the next id on. */
static Db *open_with_generations(void)
{
    Db *db = db_open(":memory:", DB_CREATE, NULL);
    add_urls(db, 100);
    for (int generation = 0; generation < 3; generation++) {
        db_run(db,
               "INSERT INTO url (id, url, host, state, generation)"
               " VALUES (?1, 'filler' || ?1, 1, $STATE_SKIPPED, ?2)",
               DB_ARGS(DB_INT((generation + 1) * GENERATION_ROWS - 100), DB_INT(generation)));
        add_urls(db, 200);
    }
    return db;
}

static void assert_all_are_found(Db *db)
{
    g_autoptr(UrlTable) urls = urls_open(db);
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT id FROM url WHERE url GLOB 'http*' ORDER BY random()", DB_NO_ARGS);
    int count = 0;
    for (UrlRow row; db_next(db, rows); count++) {
        g_autofree char *url = url_of((UrlId)db_int(rows, 0));
        g_autofree char *absent = g_strconcat(url, "/", NULL);
        g_assert_true(urls_find(urls, span_of(url), &row));
        g_assert_cmpuint(row.id, ==, db_int(rows, 0));
        g_assert_false(urls_find(urls, span_of(absent), &row));
    }
    g_assert_cmpint(count, ==, 700);
}

TEST(url_index, urls_of_every_generation_are_found)
{
    g_autoptr(Db) db = open_with_generations();
    g_assert_cmpint(db_scalar(db, "SELECT count(*) FROM url_filter", DB_NO_ARGS), ==, 3);
    assert_all_are_found(db);
}

TEST(url_index, a_damaged_filter_hides_no_url)
{
    g_autoptr(Db) db = open_with_generations();
    db_script(db, "UPDATE url_filter SET bits = zeroblob(length(bits)) WHERE generation = 1;"
                  "UPDATE url_filter SET bits = x'00' WHERE generation = 2");
    assert_all_are_found(db);
}

TEST(url_index, an_upgraded_file_has_all_its_old_rows_in_one_generation)
{
    g_autoptr(Db) db = open_with_generations();
    db_script(db, "DELETE FROM url_filter;"
                  "UPDATE url SET generation = 0 WHERE id < (SELECT max(id) - 50 FROM url)");
    assert_all_are_found(db);
}

static int count_seek(G_GNUC_UNUSED unsigned event, void *seeks, void *statement,
                      G_GNUC_UNUSED void *text)
{
    *(int *)seeks += strstr(sqlite3_sql(statement), "AND url = ?") != NULL;
    return 0;
}

TEST(url_index, a_new_url_is_sought_only_in_the_newest_generation)
{
    g_autoptr(Db) db = open_with_generations();
    g_autoptr(UrlTable) urls = urls_open(db);
    int seeks = 0;
    sqlite3_trace_v2(db_handle(db), SQLITE_TRACE_STMT, count_seek, &seeks);
    for (UrlId id = 1000; id < 2000; id++) {
        g_autofree char *url = url_of(id);
        g_assert_false(urls_find(urls, span_of(url), &(UrlRow){0}));
    }
    g_assert_cmpint(seeks, >=, 1000);
    g_assert_cmpint(seeks, <, 1100);
}

TEST(url_index, generations_are_merged_in_the_order_of_their_urls)
{
    g_autoptr(Db) db = open_with_generations();
    g_autoptr(DbRows) merged =
        url_index_query_sorted(db, "SELECT p.id FROM sorted s CROSS JOIN pages p ON p.id = s.id");
    g_autoptr(DbRows) sorted = db_query(db, "SELECT id FROM pages ORDER BY url", DB_NO_ARGS);
    int count = 0;
    for (; db_next(db, sorted); count++) {
        g_assert_true(db_next(db, merged));
        g_assert_cmpint(db_int(merged, 0), ==, db_int(sorted, 0));
    }
    g_assert_cmpint(count, ==, 703);
    g_assert_cmpint(sqlite3_stmt_status(merged, SQLITE_STMTSTATUS_SORT, false), ==, 0);
}

TEST(url_index, the_views_seek_a_url_without_naming_a_generation)
{
    static const char *const queries[] = {
        "SELECT * FROM pages WHERE url = 'http://a.test/'",
        "SELECT * FROM pages WHERE url IN ('http://a.test/', 'http://b.test/')",
        "SELECT * FROM pages WHERE url GLOB 'http://a.test/docs/*'",
        "SELECT * FROM links WHERE source = 'http://a.test/'",
        "SELECT * FROM sitemaps",
    };
    g_autoptr(Db) db = open_with_generations();
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_autoptr(DbRows) rows = db_query(db, queries[i], DB_NO_ARGS);
        g_assert_false(db_next(db, rows));
        g_assert_true(db_check(db, NULL));
        g_assert_cmpint(sqlite3_stmt_status(rows, SQLITE_STMTSTATUS_VM_STEP, false), <, 200);
    }
}
