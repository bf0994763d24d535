#include "store/readers/page_render.h"

void page_render_write(Db *db, UrlId id, const RenderFacts *facts)
{
    db_run(db, "REPLACE INTO page_render VALUES (?, ?, ?, CAST(? AS BLOB), ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(facts->rendered), DB_TEXT(facts->problem),
                   DB_TEXT(facts->script_links), DB_INT(facts->was_shell),
                   DB_INT(facts->says_not_found), DB_TEXT(facts->sent_title),
                   DB_TEXT(facts->sent_canonical), DB_TEXT(facts->sent_robots)));
}

bool page_render_is_needed(Db *db, UrlId id)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT 1 FROM page_render WHERE id = ?1 UNION ALL SELECT 1 FROM shell WHERE id = ?1",
        DB_ARGS(DB_INT(id)));
    return db_next(db, rows);
}

char *page_render_pack(const RenderFacts *facts)
{
    json_auto_t *values =
        json_pack("[bbb s? s? s? s? s? s?]", facts->rendered, facts->was_shell,
                  facts->says_not_found, facts->problem, facts->navigation, facts->script_links,
                  facts->sent_title, facts->sent_canonical, facts->sent_robots);
    return json_dumps(values, JSON_COMPACT);
}

json_t *page_render_unpack(Span packed, RenderFacts *facts)
{
    json_t *values = packed.data ? json_loadb(packed.data, packed.length, 0, NULL) : NULL;
    *facts = (RenderFacts){
        .rendered = json_is_true(json_array_get(values, 0)),
        .was_shell = json_is_true(json_array_get(values, 1)),
        .says_not_found = json_is_true(json_array_get(values, 2)),
        .problem = json_string_value(json_array_get(values, 3)),
        .navigation = json_string_value(json_array_get(values, 4)),
        .script_links = json_string_value(json_array_get(values, 5)),
        .sent_title = json_string_value(json_array_get(values, 6)),
        .sent_canonical = json_string_value(json_array_get(values, 7)),
        .sent_robots = json_string_value(json_array_get(values, 8)),
    };
    return values;
}
