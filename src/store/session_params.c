#include "store/session_params.h"

ParamMeaning session_params_read(Db *db, Span host, Span name)
{
    return (ParamMeaning)db_scalar(
        db, "SELECT meaning FROM session_param WHERE host = ? AND name = lower(?)",
        DB_ARGS(DB_SPAN(host), DB_SPAN(name)));
}

void session_params_write(Db *db, Span host, Span name, ParamMeaning meaning)
{
    db_run(db, "REPLACE INTO session_param VALUES (?, lower(?), ?)",
           DB_ARGS(DB_SPAN(host), DB_SPAN(name), DB_INT(meaning)));
}
