#include "store/inputs.h"

void inputs_each_setting(Db *db, SettingFn *each, void *user)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT name, value FROM setting ORDER BY rowid", DB_NO_ARGS);
    while (db_next(db, rows))
        each(db_string(rows, 0), db_string(rows, 1), user);
}

void inputs_clear_settings(Db *db)
{
    db_run(db, "DELETE FROM setting", DB_NO_ARGS);
}

void inputs_add_setting(Db *db, const char *name, const char *value)
{
    db_run(db, "INSERT INTO setting VALUES (?, ?)", DB_ARGS(DB_TEXT(name), DB_TEXT(value)));
}

void inputs_each_typed_seed(Db *db, TypedSeedFn *each, void *user)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT url, bare, addresses FROM typed_seed ORDER BY rowid", DB_NO_ARGS);
    while (db_next(db, rows))
        each(db_string(rows, 0), db_int(rows, 1) != 0, db_text(rows, 2).data, user);
}

bool inputs_has_typed_seed(Db *db, const char *url)
{
    return db_scalar(db, "SELECT 1 FROM typed_seed WHERE url = ?", DB_ARGS(DB_TEXT(url)));
}

void inputs_write_typed_seed(Db *db, const char *url, bool bare, const char *addresses)
{
    db_run(db,
           "INSERT INTO typed_seed VALUES (?, ?, ?)"
           " ON CONFLICT DO UPDATE SET addresses = excluded.addresses",
           DB_ARGS(DB_TEXT(url), DB_INT(bare), DB_TEXT(addresses)));
}

static void list_row_free(ListRow *row)
{
    g_free(row->path);
    g_free(row->signature);
    g_free(row);
}

GPtrArray *inputs_read_lists(Db *db)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)list_row_free);
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT path, known_urls, signature, entries, finished FROM seed_list", DB_NO_ARGS);
    while (db_next(db, rows)) {
        ListRow *row = g_new(ListRow, 1);
        *row = (ListRow){
            .path = g_strdup(db_string(rows, 0)),
            .known_urls = db_int(rows, 1) != 0,
            .signature = span_dup(db_text(rows, 2)),
            .entries = db_int(rows, 3),
            .finished = db_int(rows, 4) != 0,
        };
        g_ptr_array_add(lists, row);
    }
    return lists;
}

void inputs_write_list(Db *db, const ListRow *row)
{
    db_run(db, "REPLACE INTO seed_list VALUES (?, ?, ?, ?, ?)",
           DB_ARGS(DB_TEXT(row->path), DB_INT(row->known_urls), DB_TEXT(row->signature),
                   DB_INT(row->entries), DB_INT(row->finished)));
}
