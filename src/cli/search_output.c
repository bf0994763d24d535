#include "cli/search_output.h"

#include "base/log.h"
#include "base/units.h"
#include "cli/json.h"
#include "store/urls.h"

#include <stdio.h>
#include <unistd.h>

#define INDENT "    "

static void print_piece(const char *text, size_t start, size_t end)
{
    g_autofree char *piece = g_strndup(text + start, end - start);
    g_autofree char *printable = log_printable(piece);
    fputs(printable, stdout);
}

static void print_highlighted(const Snippet *snippet)
{
    const char *no_colour = g_getenv("NO_COLOR");
    const bool bold = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
                      !(no_colour && no_colour[0]);
    size_t at = 0;
    for (guint i = 0; i < snippet->highlights->len; i++) {
        const TextRange range = g_array_index(snippet->highlights, TextRange, i);
        print_piece(snippet->text, at, range.start);
        fputs(bold ? "\033[1m" : "[", stdout);
        print_piece(snippet->text, range.start, range.end);
        fputs(bold ? "\033[0m" : "]", stdout);
        at = range.end;
    }
    print_piece(snippet->text, at, strlen(snippet->text));
    putchar('\n');
}

static void print_parts(const SearchHit *hit)
{
    printf(INDENT "score %.3f", hit->score);
    for (ScorePart part = 0; part < PART_COUNT; part++)
        printf(" %c %s %.3f", part == 0 ? '=' : '+', search_part_name(part), hit->parts[part]);
    putchar('\n');
}

static void print_hit(const SearchHit *hit, size_t rank, bool explain)
{
    printf("%2zu. %s", rank, hit->title.text[0] == '\0' ? "(no title)" : "");
    print_highlighted(&hit->title);
    log_result(INDENT "%s", hit->url);
    if (hit->snippet.text[0] != '\0') {
        fputs(INDENT, stdout);
        print_highlighted(&hit->snippet);
    }
    if (hit->category)
        log_result(INDENT "category: %s", hit->category);
    if (explain)
        print_parts(hit);
}

/* In characters, since a script that reads JSON never sees the bytes. */
static json_t *highlights_json(const Snippet *snippet)
{
    json_t *ranges = json_array();
    for (guint i = 0; i < snippet->highlights->len; i++) {
        const TextRange range = g_array_index(snippet->highlights, TextRange, i);
        const json_int_t start = g_utf8_strlen(snippet->text, (gssize)range.start);
        const json_int_t end = g_utf8_strlen(snippet->text, (gssize)range.end);
        json_array_append_new(ranges, json_pack("[II]", start, end));
    }
    return ranges;
}

static json_t *parts_json(const SearchHit *hit)
{
    json_t *parts = json_object();
    for (ScorePart part = 0; part < PART_COUNT; part++)
        json_object_set_new(parts, search_part_name(part), json_real(hit->parts[part]));
    return parts;
}

static json_t *hit_json(const SearchHit *hit, bool explain)
{
    return json_pack("{ss ss ss sf so ss so so so*}", "url", hit->url, "title", hit->title.text,
                     "snippet", hit->snippet.text, "score", hit->score, "category",
                     json_text(hit->category), "fetched_at", units_date(hit->fetched_at).text,
                     "highlights", highlights_json(&hit->snippet), "title_highlights",
                     highlights_json(&hit->title), "parts", explain ? parts_json(hit) : NULL);
}

static void report_totals(const SearchResults *results, size_t offset)
{
    const UnitsText matches = units_count((int64_t)results->matches);
    const UnitsText pages = units_count((int64_t)results->pages);
    const size_t shown = offset + results->hits->len;
    if (shown < results->matches)
        log_info("Matching pages: %s of %s. For the next, add --offset %zu.", matches.text,
                 pages.text, shown);
    else
        log_info("Matching pages: %s of %s.", matches.text, pages.text);
    if (results->suggestion)
        log_info("Did you mean: %s", results->suggestion);
    if (results->pages_with_text == 0)
        log_info("Searched titles, URLs and anchors. To search content too, crawl with --text or "
                 "--content.");
    else if (results->pages_with_text < results->pages)
        log_info("Searched the content of the %s with text, and the title, URL and anchors of all.",
                 units_count((int64_t)results->pages_with_text).text);
    if (results->lag > 0)
        log_info("The crawl is running, and the pages of its last %s are not in the index yet.",
                 units_duration(results->lag).text);
    if (results->pages_cut > 0)
        log_info("Long texts that were only searched in their first 2 MiB: %s.",
                 units_count((int64_t)results->pages_cut).text);
}

void search_output_results(const SearchResults *results, size_t offset, SearchStyle style)
{
    for (guint i = 0; i < results->hits->len; i++) {
        const SearchHit *hit = &g_array_index(results->hits, SearchHit, i);
        if (style.json)
            json_print_line(hit_json(hit, style.explain));
        else
            print_hit(hit, offset + i + 1, style.explain);
    }
    fflush(stdout);
    report_totals(results, offset);
}

static void print_cluster(UrlTable *urls, const GArray *cluster, bool json)
{
    json_t *list = json ? json_array() : NULL;
    if (!json)
        log_result("%s pages:", units_count(cluster->len).text);
    g_autoptr(GString) url = g_string_new(NULL);
    for (guint i = 0; i < cluster->len; i++) {
        UrlRow row;
        urls_get(urls, g_array_index(cluster, UrlId, i), &row, url);
        if (json)
            json_array_append_new(list, json_text(url->str));
        else
            log_result(INDENT "%s", url->str);
    }
    if (json)
        json_print_line(json_pack("{so}", "urls", list));
}

void search_output_clusters(Db *db, const NearDuplicates *found, SearchStyle style)
{
    g_autoptr(UrlTable) urls = urls_open(db);
    for (guint i = 0; i < found->clusters->len; i++)
        print_cluster(urls, found->clusters->pdata[i], style.json);
    fflush(stdout);
    log_info("Clusters: %s. Pages compared: %s.", units_count(found->clusters->len).text,
             units_count((int64_t)found->compared).text);
}
