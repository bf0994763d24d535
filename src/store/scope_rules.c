#include "store/scope_rules.h"

bool scope_rules_add(Db *db, const ScopeRule *rule)
{
    return db_run(db, "INSERT OR IGNORE INTO scope_rule VALUES (?, ?, ?, ?, ?)",
                  DB_ARGS(DB_TEXT(rule->domain), DB_TEXT(rule->site), DB_INT(rule->port),
                          DB_SPAN(rule->prefix), DB_INT(rule->prefix_only))) > 0;
}

bool scope_rules_exist(Db *db)
{
    return db_scalar(db, "SELECT 1 FROM scope_rule", DB_NO_ARGS);
}

bool scope_rules_any(Db *db, const ScopeRule *question)
{
    if (!question->site)
        return db_scalar(db, "SELECT 1 FROM scope_rule WHERE domain = ?",
                         DB_ARGS(DB_TEXT(question->domain)));
    return db_scalar(db, "SELECT 1 FROM scope_rule WHERE domain = ? AND site = ?",
                     DB_ARGS(DB_TEXT(question->domain), DB_TEXT(question->site)));
}

bool scope_rules_any_whole(Db *db, const ScopeRule *question)
{
    if (!question->site)
        return db_scalar(db, "SELECT 1 FROM scope_rule WHERE domain = ? AND NOT prefix_only",
                         DB_ARGS(DB_TEXT(question->domain)));
    return db_scalar(
        db,
        "SELECT 1 FROM scope_rule WHERE domain = ? AND site = ? AND port = ? AND NOT prefix_only",
        DB_ARGS(DB_TEXT(question->domain), DB_TEXT(question->site), DB_INT(question->port)));
}

char *scope_rules_last_prefix(Db *db, const ScopeRule *question)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT prefix FROM scope_rule WHERE domain = ? AND site = ? AND port = ?"
                 " AND prefix <= ? ORDER BY prefix DESC LIMIT 1",
                 DB_ARGS(DB_TEXT(question->domain), DB_TEXT(question->site), DB_INT(question->port),
                         DB_SPAN(question->prefix)));
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}
