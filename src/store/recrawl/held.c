#include "store/recrawl/held.h"

/* Cookies have been taken already, and are secrets that the file must not hold. Only that there was
 * one is kept. */
static GString *pack_fields(const Response *response)
{
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < response->field_count; i++) {
        const HeaderField *field = &response->fields[i];
        const Span value =
            span_equal_nocase(field->name, SPAN("set-cookie")) ? SPAN("") : field->value;
        g_string_append_printf(lines, "%.*s:%.*s\n", SPAN_ARGS(field->name), SPAN_ARGS(value));
    }
    return lines;
}

void held_add(Db *db, UrlId id, HostId host, const Turn *turn, const Response *response, Usec now)
{
    g_autoptr(GString) fields = pack_fields(response);
    char *render = response->render ? page_render_pack(response->render) : NULL;
    const bool has_body = response->status / 100 == 2;
    db_run(db, "REPLACE INTO held_response VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(host), DB_INT(turn->signature), DB_INT_OR_NULL(turn->was),
                   DB_TEXT(turn->cause), DB_TEXT(turn->detail), DB_INT(response->status),
                   DB_TEXT(reason_name(response->failure)), DB_INT(now), DB_INT(response->duration),
                   DB_BLOB(span_of_string(fields)), has_body ? DB_BLOB(response->body) : DB_NULL,
                   DB_TEXT(render)));
    free(render);
}

bool held_has_signature(Db *db, HostId host, uint64_t signature)
{
    return db_scalar(db, "SELECT 1 FROM held_response WHERE host = ? AND signature = ?",
                     DB_ARGS(DB_INT(host), DB_INT(signature)));
}

void held_drop(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM held_response WHERE id = ?", DB_ARGS(DB_INT(id)));
}

/* Pages that were already copies of one another count as one, since their being equal now is no
 * sign of an outage. */
HeldCount held_count(Db *db, HostId host)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT count(was), count(*) - count(was),"
                 " iif(count(DISTINCT was) > 1, count(was), count(DISTINCT was)) AS alike,"
                 " signature, cause, detail FROM held_response WHERE host = ? GROUP BY signature"
                 " ORDER BY alike",
                 DB_ARGS(DB_INT(host)));
    HeldCount count = {0};
    while (db_next(db, rows)) {
        count.pages += db_int(rows, 0);
        count.sitemaps += db_int(rows, 1);
        count.alike = db_int(rows, 2);
        count.turn.signature = (uint64_t)db_int(rows, 3);
        g_strlcpy(count.turn.cause, db_string(rows, 4), sizeof count.turn.cause);
        g_strlcpy(count.turn.detail, db_string(rows, 5), sizeof count.turn.detail);
    }
    return count;
}

void held_reject(Db *db, HostId host)
{
    db_run(db,
           "INSERT INTO failing SELECT id, received_at, $JUDGEMENT_DOUBTED, status, cause"
           " FROM held_response WHERE host = ? ON CONFLICT DO UPDATE"
           " SET judgement = excluded.judgement, status = excluded.status, cause = excluded.cause",
           DB_ARGS(DB_INT(host)));
    db_run(db, "DELETE FROM held_response WHERE host = ?", DB_ARGS(DB_INT(host)));
}

static void unpack(HeldResponse *held, Span fields, Span body)
{
    static const char padding[RESPONSE_PADDING];
    g_string_append_len(held->bytes, fields.data, (gssize)fields.length);
    g_string_append_len(held->bytes, body.data, (gssize)body.length);
    g_string_append_len(held->bytes, padding, sizeof padding);
    const Span bytes = span_of_string(held->bytes);
    for (Span lines = span_slice(bytes, 0, fields.length); lines.length > 0;) {
        HeaderField field = {.value = span_cut(&lines, '\n')};
        field.name = span_cut(&field.value, ':');
        g_array_append_val(held->fields, field);
    }
    held->response.fields = (const HeaderField *)(void *)held->fields->data;
    held->response.field_count = held->fields->len;
    held->response.body = span_slice(bytes, fields.length, fields.length + body.length);
}

HeldResponse *held_take(Db *db, HostId host)
{
    g_autoptr(DbRows) rows = db_query(
        db,
        "DELETE FROM held_response WHERE id = (SELECT id FROM held_response WHERE host = ? LIMIT 1)"
        " RETURNING id, status, duration, fields, body, failure, render",
        DB_ARGS(DB_INT(host)));
    if (!db_next(db, rows))
        return NULL;
    HeldResponse *held = g_new(HeldResponse, 1);
    *held = (HeldResponse){
        .id = (UrlId)db_int(rows, 0),
        .response = {.status = (int)db_int(rows, 1),
                     .duration = db_int(rows, 2),
                     .failure = reason_named(db_text(rows, 5))},
        .fields = g_array_new(FALSE, FALSE, sizeof(HeaderField)),
        .bytes = g_string_new(NULL),
    };
    unpack(held, db_text(rows, 3), db_text(rows, 4));
    held->render_strings = page_render_unpack(db_text(rows, 6), &held->render);
    held->response.render = held->render_strings ? &held->render : NULL;
    return held;
}

void held_response_free(HeldResponse *held)
{
    g_array_unref(held->fields);
    g_string_free(held->bytes, TRUE);
    json_decref(held->render_strings);
    g_free(held);
}

void held_each_host(Db *db, HeldHostFn *each, void *user)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT h.host, iif(u.flags & $URL_SITEMAP, substr(u.url, 9), u.url)"
                 " FROM held_response h CROSS JOIN url u ON u.id = h.id GROUP BY h.host",
                 DB_NO_ARGS);
    while (db_next(db, rows))
        each((HostId)db_int(rows, 0), span_of(db_string(rows, 1)), user);
}
