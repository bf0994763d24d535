#include "format/browser/search_view.h"

#include "format/browser/table.h"

static json_t *pieces_json(const Snippet *snippet)
{
    const Span text = span_of(snippet->text ? snippet->text : "");
    json_t *pieces = json_array();
    size_t done = 0;
    for (guint i = 0; snippet->highlights && i < snippet->highlights->len; i++) {
        const TextRange range = g_array_index(snippet->highlights, TextRange, i);
        json_array_append_new(pieces, table_text(span_slice(text, done, range.start)));
        json_array_append_new(pieces, table_text(span_slice(text, range.start, range.end)));
        done = range.end;
    }
    json_array_append_new(pieces, table_text(span_slice(text, done, text.length)));
    return pieces;
}

json_t *search_view_json(const char *query, const SearchOptions *options,
                         const SearchResults *results)
{
    json_t *hits = json_array();
    for (guint i = 0; i < results->hits->len; i++) {
        const SearchHit *hit = &g_array_index(results->hits, SearchHit, i);
        json_array_append_new(hits, json_pack("{ss so so sf}", "url", hit->url, "title",
                                              pieces_json(&hit->title), "snippet",
                                              pieces_json(&hit->snippet), "score", hit->score));
    }
    return json_pack("{ss ss? so sI sI sI sI sI sI}", "query", query, "suggestion",
                     results->suggestion, "hits", hits, "offset", (json_int_t)options->offset,
                     "at_once", (json_int_t)options->limit, "matches", (json_int_t)results->matches,
                     "pages", (json_int_t)results->pages, "pages_with_text",
                     (json_int_t)results->pages_with_text, "lag_ms",
                     (json_int_t)(results->lag / MILLISECONDS(1)));
}
