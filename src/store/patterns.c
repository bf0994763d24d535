#include "store/patterns.h"

TrapRecord patterns_read(Db *db, const char *pattern)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT pages, barren, leading, cut FROM pattern WHERE pattern = ?",
                 DB_ARGS(DB_TEXT(pattern)));
    if (!db_next(db, rows))
        return (TrapRecord){0};
    return (TrapRecord){.pages = db_int(rows, 0),
                        .barren = db_int(rows, 1),
                        .leading = db_int(rows, 2),
                        .cut = db_int(rows, 3)};
}

void patterns_write(Db *db, const char *pattern, const TrapRecord *record)
{
    db_run(db, "REPLACE INTO pattern VALUES (?, ?, ?, ?, ?)",
           DB_ARGS(DB_TEXT(pattern), DB_INT(record->pages), DB_INT(record->barren),
                   DB_INT(record->leading), DB_INT(record->cut)));
}

bool patterns_add_text(Db *db, uint64_t digest)
{
    return db_run(db, "INSERT OR IGNORE INTO pattern_text VALUES (?)", DB_ARGS(DB_INT(digest))) > 0;
}

void patterns_each_cut(Db *db, size_t limit, CutPatternFn *each, void *user)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT pattern, cut FROM pattern WHERE cut > 0 ORDER BY cut DESC LIMIT ?",
                 DB_ARGS(DB_INT(limit)));
    while (db_next(db, rows))
        each(db_string(rows, 0), db_int(rows, 1), user);
}
