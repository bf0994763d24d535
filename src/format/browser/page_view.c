#include "format/browser/page_view.h"

#include "format/browser/listing.h"
#include "format/browser/report.h"
#include "format/browser/table.h"
#include "format/explanation.h"
#include "store/anchors.h"
#include "store/graph/scores.h"
#include "store/link_list.h"

enum {
    SOURCES_AT_ONCE = 100,
    MAX_STEPS = 100
};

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

static void filter_by_url(UrlTable *urls, GArray *sources, const char *filter)
{
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GString) url = g_string_new(NULL);
    g_autoptr(GString) folded = g_string_new(NULL);
    listing_fold(wanted, filter);
    guint kept = 0;
    for (guint i = 0; i < sources->len; i++) {
        const UrlId source = g_array_index(sources, UrlId, i);
        urls_get(urls, source, &(UrlRow){0}, url);
        listing_fold(g_string_truncate(folded, 0), url->str);
        if (strstr(folded->str, wanted->str))
            g_array_index(sources, UrlId, kept++) = source;
    }
    g_array_set_size(sources, kept);
}

static json_t *links_in_json(Db *db, const Incoming *incoming, UrlId id, const PageRequest *request)
{
    g_autoptr(UrlTable) urls = urls_open(db);
    g_autoptr(GArray) sources = incoming_sources(db, incoming, id);
    const guint total = sources->len;
    const uint32_t offset = request->offset;
    if (request->filter)
        filter_by_url(urls, sources, request->filter);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    Table *table = table_new(
        (const char *const[]){"url", "anchor", "kind", "region", "nofollow", "links", NULL});
    for (guint i = offset; i < sources->len && i - offset < SOURCES_AT_ONCE; i++)
        if (table_wants_row(table))
            table_add(table, source_cells(db, urls, g_array_index(sources, UrlId, i), id, links));
    return json_pack("{so sI sI sI si sb}", "table", table_finish(table, db, NULL), "total",
                     (json_int_t)total, "matches", (json_int_t)sources->len, "offset",
                     (json_int_t)offset, "at_once", SOURCES_AT_ONCE, "indexed",
                     incoming || incoming_is_stored(db));
}

static json_t *markdown_json(Db *db, UrlId id)
{
    g_autofree char *markdown = report_query_markdown(db, id);
    g_autofree char *valid = markdown ? g_utf8_make_valid(markdown, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *page_view_json(Db *db, const Incoming *incoming, const PageRequest *request, GError **error)
{
    g_autoptr(Explanation) explanation = explanation_new(db, request->url, MAX_STEPS, error);
    if (!explanation)
        return NULL;
    const UrlId id = explanation->subject->row.id;
    json_t *view = explanation_json(explanation);
    json_object_set_new(view, "earlier_steps", json_integer(explanation->earlier_steps));
    json_object_set_new(view, "meanings", report_reasons_json());
    json_object_set_new(view, "facts", table_of_query(db, &report_query_page, id));
    json_object_set_new(view, "details", table_of_each_query(db, report_query_page_details, id));
    json_object_set_new(view, "score", score_json(db, id));
    json_object_set_new(view, "markdown", markdown_json(db, id));
    json_object_set_new(view, "links_in", links_in_json(db, incoming, id, request));
    json_object_set_new(view, "links_out", table_of_query(db, &report_query_links_out, id));
    return view;
}
