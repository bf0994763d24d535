#include "crawl/pipeline/depth_updates.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/scope_growth.h"

#define REST_PER_LINK ((Usec)50)

enum {
    LINKS_PER_SLICE = 2000
};

struct DepthUpdates {
    Crawl *crawl;
    bool has_work; /* the table of pages that have come nearer may have rows */
    Usec rests_until;
    GArray *links;
};

static void updates_free(void *state)
{
    DepthUpdates *updates = state;
    g_array_unref(updates->links);
    g_free(updates);
}

static void note_url_changed(void *state, G_GNUC_UNUSED const Host *host, const UrlRow *before,
                             const UrlRow *after)
{
    DepthUpdates *updates = state;
    if (after->depth < before->depth && after->state == STATE_FETCHED) {
        urls_push_nearer(updates->crawl->urls, after);
        updates->has_work = true;
    }
}

/* Any order but breadth-first finds shortcuts all the time, and each would go through the same
 * pages again. So they are left to gather while there are pages to fetch, unless --max-depth is
 * holding pages back. */
static Usec work_time(const void *state)
{
    const DepthUpdates *updates = state;
    const Settings *settings = updates->crawl->settings;
    if (!updates->has_work)
        return USEC_NEVER;
    const bool can_wait = settings->strategy != STRATEGY_BFS && settings->max_depth == NO_LIMIT &&
                          crawl_has_active_hosts(updates->crawl);
    return can_wait ? updates->rests_until : 0;
}

/* A URL that was known to redirect has since been given as a seed, so the scope must now follow
 * that redirect. */
static void follow_late_seed(Crawl *crawl, Span source, UrlId target_id)
{
    g_autoptr(GString) text = g_string_new(NULL);
    UrlRow row;
    if (!urls_get(crawl->urls, target_id, &row, text))
        return;
    const Url from = url_view(source);
    const Url to = url_view(span_of_string(text));
    scope_growth_follow_redirect(crawl, &from, &to);
}

/* Returns how many links the page has. */
static size_t update_targets(DepthUpdates *updates, UrlId id)
{
    Crawl *crawl = updates->crawl;
    g_autoptr(GString) url = g_string_new(NULL);
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, url))
        return 0;
    link_list_read(crawl->db, id, updates->links);
    for (guint i = 0; i < updates->links->len; i++) {
        const StoredLink *link = &g_array_index(updates->links, StoredLink, i);
        const Arrival arrival = {.depth = depth_after(row.depth, link->kind),
                                 .parent = id,
                                 .hops = link->kind == LINK_REDIRECT ? row.hops + 1 : 0};
        if (arrival.depth == 0)
            follow_late_seed(crawl, span_of_string(url), link->target);
        admit_by_id(crawl, link->target, &arrival);
    }
    return updates->links->len;
}

/* Nearest first, as in Dijkstra's algorithm, so that each page is done once for each shortcut. */
static void work(void *state)
{
    DepthUpdates *updates = state;
    Crawl *crawl = updates->crawl;
    if (work_time(updates) > crawl->now)
        return;
    size_t done = 0;
    for (; done < LINKS_PER_SLICE && updates->has_work; done++) {
        const UrlId id = urls_pop_nearer(crawl->urls);
        updates->has_work = id != 0;
        if (id) {
            done += update_targets(updates, id);
            crawl_changed(crawl);
        }
    }
    updates->rests_until = crawl->now + (Usec)done * REST_PER_LINK;
}

DepthUpdates *depth_updates_attach(Crawl *crawl)
{
    static const Extension hooks = {
        .free = updates_free,
        .work_time = work_time,
        .work = work,
        .url_changed = note_url_changed,
    };
    DepthUpdates *updates = g_new(DepthUpdates, 1);
    *updates = (DepthUpdates){
        .crawl = crawl,
        .has_work = urls_last_id(crawl->urls) > 0,
        .links = g_array_new(FALSE, FALSE, sizeof(StoredLink)),
    };
    extension_attach(crawl, &hooks, updates);
    return updates;
}

bool depth_updates_hurry(DepthUpdates *updates)
{
    updates->rests_until = 0;
    return updates->has_work;
}
