#include "format/browser/page_view.h"

#include "crawl/explain.h"
#include "format/browser/report.h"
#include "format/browser/table.h"
#include "store/anchors.h"
#include "store/graph/scores.h"
#include "store/link_list.h"
#include "web/url.h"
#include "web/url_params.h"

enum {
    SOURCES_AT_ONCE = 100,
    MAX_STEPS = 100
};

static void add_path(json_t *view, Db *db, UrlTable *urls, UrlId id)
{
    uint32_t earlier = 0;
    g_autoptr(GPtrArray) path = explain_path(db, urls, id, MAX_STEPS, &earlier);
    json_t *steps = json_array();
    for (guint i = 0; i < path->len; i++) {
        const PathStep *step = path->pdata[i];
        json_array_append_new(steps,
                              json_pack("{so ss so}", "url", table_text(span_of(step->url)), "via",
                                        step->via, "anchor", table_text(span_of(step->anchor))));
    }
    json_object_set_new(view, "path", steps);
    json_object_set_new(view, "earlier_steps", json_integer(earlier));
}

static json_t *rule_json(Db *db, const char *url, const UrlRow *row)
{
    g_autoptr(GPtrArray) stored = setting_list_read(db);
    g_autoptr(Settings) settings = settings_new(stored, NULL);
    g_autofree char *rule = settings ? explain_rule(db, settings, url, row) : NULL;
    return table_text(span_of(rule));
}

/* Null unless the stored scores are those of pages: scores of hosts or domains are stored under ids
 * that are not URL ids. */
static json_t *score_json(Db *db, UrlId id)
{
    g_autofree char *graph = scores_graph(db);
    Score score;
    if (!graph || !g_str_has_prefix(graph, "--level page") || !scores_read(db, id, &score))
        return json_null();
    return json_pack("{sf ss sb}", "pagerank", score.pagerank, "bowtie", bowtie_name(score.bowtie),
                     "stale", scores_state(db) == SCORES_STALE);
}

/* One row for all links from `source` to `target`. It shows the first of them that has anchor
 * text. */
static json_t *source_cells(Db *db, UrlTable *urls, UrlId source, UrlId target, GArray *links)
{
    StoredLink shown = {0};
    int count = 0;
    link_list_read(db, source, links);
    for (guint i = 0; i < links->len; i++) {
        const StoredLink *link = &g_array_index(links, StoredLink, i);
        if (link->target == target && (count++ == 0 || (!shown.anchor_id && link->anchor_id)))
            shown = *link;
    }
    g_autoptr(GString) url = g_string_new(NULL);
    urls_get(urls, source, &(UrlRow){0}, url);
    g_autofree char *anchor = anchors_text(db, shown.anchor_id);
    return json_pack("[oossii]", table_text(span_of_string(url)), table_text(span_of(anchor)),
                     link_kind_name(shown.kind), link_region_name(shown.region),
                     (int)shown.nofollow, count);
}

static json_t *links_in_json(Db *db, const Incoming *incoming, UrlTable *urls, UrlId id,
                             uint32_t offset)
{
    g_autoptr(GArray) sources = incoming_sources(db, incoming, id);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    Table *table = table_new(
        (const char *const[]){"url", "anchor", "kind", "region", "nofollow", "links", NULL});
    for (guint i = offset; i < sources->len && i - offset < SOURCES_AT_ONCE; i++)
        if (table_wants_row(table))
            table_add(table, source_cells(db, urls, g_array_index(sources, UrlId, i), id, links));
    return json_pack("{so sI sI si sb}", "table", table_finish(table, db, NULL), "total",
                     (json_int_t)sources->len, "offset", (json_int_t)offset, "at_once",
                     SOURCES_AT_ONCE, "indexed", incoming || incoming_is_stored(db));
}

static bool find_page(UrlTable *urls, const char *text, UrlRow *row)
{
    if (urls_find(urls, span_of(text), row))
        return !(row->flags & URL_SITEMAP);
    g_auto(TypedUrl) typed = {0};
    if (!url_parse_typed(span_of(text), &typed, NULL))
        return false;
    const Url url = url_view(span_of(typed.url));
    Url stripped;
    g_autoptr(GString) buffer = g_string_new(NULL);
    return urls_find(urls, url.text, row) ||
           (url_strip_params(&url, &(ParamRules){0}, buffer, &stripped) &&
            urls_find(urls, stripped.text, row));
}

json_t *page_view_json(Db *db, const Incoming *incoming, const char *url, uint32_t offset)
{
    g_autoptr(UrlTable) urls = urls_open(db);
    g_autoptr(GString) whole_url = g_string_new(NULL);
    UrlRow row;
    if (!find_page(urls, url, &row) || !urls_get(urls, row.id, &row, whole_url))
        return NULL;
    json_t *view = json_pack("{so}", "meanings", report_reasons_json());
    json_object_set_new(view, "facts", table_of_query(db, &report_query_page, row.id));
    json_object_set_new(view, "rule", rule_json(db, whole_url->str, &row));
    json_object_set_new(view, "score", score_json(db, row.id));
    add_path(view, db, urls, row.id);
    json_object_set_new(view, "links_in", links_in_json(db, incoming, urls, row.id, offset));
    json_object_set_new(view, "links_out", table_of_query(db, &report_query_links_out, row.id));
    return view;
}
