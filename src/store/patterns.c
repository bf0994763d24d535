#include "store/patterns.h"

#include "base/hash.h"

enum {
    MAX_CACHED = 50000,
    LEAST_PAGES_STORED = 8
};

struct PatternTable {
    Db *db;
    GHashTable *cached;
    GPtrArray *dirty;
    bool caches_all; /* so a pattern that is not cached has no row */
};

PatternTable *patterns_open(Db *db)
{
    PatternTable *patterns = g_new0(PatternTable, 1);
    patterns->db = db;
    patterns->cached = g_hash_table_new_full(hash_string, g_str_equal, NULL, g_free);
    patterns->dirty = g_ptr_array_new();
    patterns->caches_all = !db_scalar(db, "SELECT EXISTS (SELECT 1 FROM pattern)", DB_NO_ARGS);
    return patterns;
}

void patterns_close(PatternTable *patterns)
{
    g_hash_table_unref(patterns->cached);
    g_ptr_array_unref(patterns->dirty);
    g_free(patterns);
}

static bool read_record(Db *db, const char *pattern, PatternRecord *record)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT pages, indexable, unindexable, barren, postponed,"
                                      " cut, sampled FROM pattern WHERE pattern = ?",
                                      DB_ARGS(DB_TEXT(pattern)));
    if (!db_next(db, rows))
        return false;
    *record = (PatternRecord){.pages = db_int(rows, 0),
                              .indexable = db_int(rows, 1),
                              .unindexable = db_int(rows, 2),
                              .barren = db_int(rows, 3),
                              .postponed = db_int(rows, 4),
                              .cut = db_int(rows, 5),
                              .is_sampled = db_int(rows, 6)};
    return true;
}

static void write_record(Db *db, const char *pattern, const PatternRecord *record)
{
    db_run(db, "REPLACE INTO pattern VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_TEXT(pattern), DB_INT(record->pages), DB_INT(record->indexable),
                   DB_INT(record->unindexable), DB_INT(record->barren), DB_INT(record->postponed),
                   DB_INT(record->cut), DB_INT(record->is_sampled)));
}

/* Most patterns have a page or two, and never matter. */
static bool is_worth_storing(const Pattern *pattern)
{
    const PatternRecord *record = &pattern->record;
    return MAX(record->pages, record->barren) >= LEAST_PAGES_STORED || record->cut > 0 ||
           pattern->is_stored;
}

void patterns_flush(PatternTable *patterns)
{
    for (guint i = 0; i < patterns->dirty->len; i++) {
        Pattern *pattern = patterns->dirty->pdata[i];
        pattern->is_stored = is_worth_storing(pattern);
        if (pattern->is_stored)
            write_record(patterns->db, pattern->text, &pattern->record);
        pattern->dirty = false;
    }
    g_ptr_array_set_size(patterns->dirty, 0);
    if (g_hash_table_size(patterns->cached) > MAX_CACHED) {
        g_hash_table_remove_all(patterns->cached);
        patterns->caches_all = false;
    }
}

Pattern *patterns_get(PatternTable *patterns, const char *text)
{
    Pattern *pattern = g_hash_table_lookup(patterns->cached, text);
    if (pattern)
        return pattern;
    const size_t size = strlen(text) + 1;
    pattern = g_malloc0(sizeof *pattern + size);
    memcpy(pattern->text, text, size);
    pattern->is_stored = !patterns->caches_all && read_record(patterns->db, text, &pattern->record);
    g_hash_table_insert(patterns->cached, pattern->text, pattern);
    return pattern;
}

void patterns_touch(PatternTable *patterns, Pattern *pattern)
{
    if (!pattern->dirty)
        g_ptr_array_add(patterns->dirty, pattern);
    pattern->dirty = true;
}

void patterns_forget_cuts(Db *db)
{
    db_run(db, "UPDATE pattern SET cut = 0 WHERE cut > 0", DB_NO_ARGS);
}

bool patterns_add_text(Db *db, uint64_t digest)
{
    return db_run(db, "INSERT OR IGNORE INTO pattern_text VALUES (?)", DB_ARGS(DB_INT(digest))) > 0;
}

void patterns_each_cut(Db *db, size_t limit, CutPatternFn *each, void *user)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT pattern, cut, sampled FROM pattern WHERE cut > 0 ORDER BY cut DESC LIMIT ?",
        DB_ARGS(DB_INT(limit)));
    while (db_next(db, rows))
        each(db_string(rows, 0), db_int(rows, 1), db_int(rows, 2), user);
}
