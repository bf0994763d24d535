#include "crawl/explain.h"

#include "base/units.h"
#include "crawl/traps/traps.h"
#include "store/anchors.h"
#include "store/cluster.h"
#include "store/hosts.h"
#include "store/link_list.h"
#include "store/recrawl/revisits.h"
#include "web/robots.h"

static void step_free(gpointer pointer)
{
    PathStep *step = pointer;
    g_free(step->url);
    g_free(step->anchor);
    g_free(step);
}

static const char *beginning(const UrlRow *row)
{
    if (row->flags & URL_SITEMAP)
        return "sitemap";
    if (row->depth == 0)
        return "seed";
    if (row->flags & URL_IN_SITEMAP)
        return "sitemap";
    /* At a recrawl, whatever named it may have stopped doing so. */
    return row->flags & URL_LISTED ? "list" : "formerly";
}

static void describe_link(Db *db, PathStep *step, GArray *links)
{
    step->via = beginning(&step->row);
    link_list_read(db, step->row.parent, links);
    const StoredLink *best = NULL;
    for (guint i = 0; i < links->len; i++) {
        const StoredLink *link = &g_array_index(links, StoredLink, i);
        if (link->target == step->row.id &&
            (!best || (best->nofollow && !link->nofollow) || (!best->anchor_id && link->anchor_id)))
            best = link;
    }
    if (best) {
        step->via = link_kind_name(best->kind);
        step->anchor = anchors_text(db, best->anchor_id);
    }
}

GPtrArray *explain_path(Db *db, UrlTable *urls, UrlId id, uint32_t most, uint32_t *earlier)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    g_autoptr(GString) url = g_string_new(NULL);
    GQueue steps = G_QUEUE_INIT;
    UrlRow row;
    for (; id && g_hash_table_add(visited, GUINT_TO_POINTER(id)) && urls_get(urls, id, &row, url);
         id = row.parent) {
        if (steps.length == most)
            continue;
        PathStep *step = g_new(PathStep, 1);
        *step = (PathStep){.url = g_strdup(url->str), .row = row};
        describe_link(db, step, links);
        g_queue_push_head(&steps, step);
    }
    *earlier = g_hash_table_size(visited) - MIN(g_hash_table_size(visited), most);
    GPtrArray *path = g_ptr_array_new_with_free_func(step_free);
    while (!g_queue_is_empty(&steps))
        g_ptr_array_add(path, g_queue_pop_head(&steps));
    return path;
}

static char *robots_rule(Db *db, const Url *url, const UrlRow *row)
{
    Usec fetched_at = 0;
    g_autofree char *rules = hosts_read_robots(db, url->origin, &fetched_at);
    if (!rules || row->flags & URL_PARKED)
        return g_strdup_printf("%.*s/robots.txt could not be read, so nothing there may be fetched",
                               SPAN_ARGS(url->origin));
    g_autoptr(Robots) robots = robots_parse(span_of(rules), ROBOTS_TOKEN, NULL, NULL);
    g_autofree char *line = robots_deciding_rule(robots, url_target(url));
    return line ? g_strdup_printf("%s in %.*s/robots.txt", line, SPAN_ARGS(url->origin)) : NULL;
}

static char *filter_rule(const Settings *settings, const Url *url)
{
    const GRegex *exclude = settings_first_match(settings->excludes, url->text);
    return exclude ? g_strdup_printf("--exclude %s", g_regex_get_pattern(exclude))
                   : g_strdup("it matches no --include");
}

static char *trap_rule(Db *db, const Settings *settings, const Url *url, const UrlRow *row)
{
    g_autoptr(Traps) traps = traps_new(db, NULL, settings);
    const char *pattern = traps_cut_pattern(traps, url, row);
    return pattern ? g_strconcat("the pattern ", pattern, NULL) : NULL;
}

static char *budget_rule(Db *db, const Settings *settings)
{
    return db_meta(db, META_PAGES) >= settings->max_pages || cluster_read_record(db).out_of_budget
               ? g_strdup_printf("--max-pages %s", units_count(settings->max_pages).text)
               : g_strdup_printf("--max-pages-per-host %s",
                                 units_count(settings->max_pages_per_host).text);
}

static char *host_rule(Db *db, const Url *url)
{
    g_autofree char *name = span_dup(url->host);
    HostRow host;
    if (!hosts_find(db, name, &host) || !host.reason)
        return NULL;
    return g_strdup_printf("its host is set aside: %s (%s)", reason_name(host.reason),
                           reason_meaning(host.reason));
}

char *explain_rule(Db *db, const Settings *settings, const char *text, const UrlRow *row)
{
    const Url url = url_view(span_of(text));
    switch (row->reason) {
    case REASON_ROBOTS:
        return robots_rule(db, &url, row);
    case REASON_EXCLUDE:
        return filter_rule(settings, &url);
    case REASON_TRAP:
    case REASON_SAMPLED:
        return trap_rule(db, settings, &url, row);
    case REASON_BUDGET:
        return budget_rule(db, settings);
    case REASON_DEPTH:
        return g_strdup_printf("--max-depth %s", units_count(settings->max_depth).text);
    default:
        return row->state == STATE_QUEUED ? host_rule(db, &url) : NULL;
    }
}

static char *describe_due(const Revisit *revisit, const UrlRow *row)
{
    if (row->flags & URL_DUE)
        return g_strdup("now, and queued");
    const UnitsText date = units_date(revisit->due);
    if (revisit->hinted)
        return g_strdup_printf("%s, since a sitemap says that it has changed", date.text);
    return g_strdup_printf("%s, %s after its last visit%s", date.text,
                           units_duration(revisit->due - revisit->tried_at).text,
                           revisit->tried_at > revisit->visited_at ? ", which failed" : "");
}

char *explain_revisit(Db *db, const UrlRow *row)
{
    Revisit revisit;
    if (!revisits_read(db, row->id, &revisit) || (revisit.due == 0 && !(row->flags & URL_DUE)))
        return NULL;
    g_autofree char *due = describe_due(&revisit, row);
    const PageOutlook outlook = revisit.outlook;
    return g_strdup_printf(
        "%s: %s layer, %.2g times the mean importance, a change about every %s (%s)", due,
        revisit_layer_name(revisit_layer(outlook)), outlook.importance,
        units_duration((Usec)(DAYS(1) / outlook.rate)).text,
        revisit.visits > 1 ? "from its visits" : "assumed from pages like it");
}
