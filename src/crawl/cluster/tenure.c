/* Taking partitions over, and giving them up. Giving up never waits for a slow transfer: the next
 * owner is told to keep off that one host until it ends. */
#include "crawl/cluster/node.h"

#include "crawl/sites.h"

/* The marks of sync.lua. */
enum {
    MARK_KEEP = '1',
    MARK_GIVE_UP = '2'
};

static void tell_busy(Crawl *crawl, const Site *site, bool busy)
{
    outbox_add(crawl, site->partition, &(Note){NOTE_BUSY, {busy}, span_of(site->name)});
    crawl_commit_within(crawl, URGENT_COMMIT);
}

static void note_overruns(Crawl *crawl)
{
    ClusterNode *node = crawl->node;
    for (const GList *place = crawl->jobs.head; place; place = place->next) {
        Site *site = ((const Job *)place->data)->site;
        if (!node_holds(node, site) && g_hash_table_add(node->overrunning, site)) {
            site->pins++;
            tell_busy(crawl, site, true);
        }
    }
}

void tenure_watch_overruns(Crawl *crawl)
{
    ClusterNode *node = crawl->node;
    const bool repeats = crawl->now >= node->overruns_told_at + BUSY_FOR / 4;
    if (repeats)
        node->overruns_told_at = crawl->now;
    if (g_hash_table_size(node->overrunning) == 0)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, node->overrunning);
    for (gpointer pointer; g_hash_table_iter_next(&each, &pointer, NULL);) {
        Site *site = pointer;
        const bool busy = site->in_flight > 0 && !node->is_leaving && !node_holds(node, site);
        if (repeats || !busy)
            tell_busy(crawl, site, busy);
        if (!busy) {
            site->pins--;
            g_hash_table_iter_remove(&each);
        }
    }
}

static void await_commit(Crawl *crawl)
{
    crawl->node->handover = INT64_MAX;
    crawl_commit_within(crawl, 0);
}

static Tenure tenure_for(char mark)
{
    if (mark == MARK_KEEP)
        return TENURE_HELD;
    return mark == MARK_GIVE_UP ? TENURE_ENDING : TENURE_NONE;
}

void tenure_update(Crawl *crawl, Span marks)
{
    ClusterNode *node = crawl->node;
    bool any_lost = false;
    for (unsigned i = 0; i < PARTITIONS; i++) {
        Partition *partition = &node->partitions[i];
        const Tenure tenure = i < marks.length ? tenure_for(marks.data[i]) : TENURE_NONE;
        const bool was_held = partition->tenure == TENURE_HELD;
        /* During a break, another node may have held it. */
        if (tenure == TENURE_HELD && (!was_held || !node->is_placed)) {
            partition->since = crawl->now;
            node->is_loading = true;
            node->review_next = 1;
        }
        any_lost |= tenure != partition->tenure && (was_held || tenure == TENURE_ENDING);
        partition->tenure = tenure;
    }
    node->is_placed = true;
    if (any_lost && !node->is_leaving) {
        note_overruns(crawl);
        await_commit(crawl);
    }
}

void tenure_end_all(Crawl *crawl)
{
    tenure_watch_overruns(crawl);
    await_commit(crawl);
}

void tenure_fill_report(const ClusterNode *node, json_t *fields)
{
    const bool is_told = node->sending >= node->handover;
    json_t *released = json_array();
    for (unsigned i = 0; i < PARTITIONS && is_told && node->is_placed; i++)
        if (node->partitions[i].tenure == TENURE_ENDING)
            json_array_append_new(released, json_integer(i));
    json_object_set_new(fields, "placed", json_boolean(node->is_placed));
    json_object_set_new(fields, "release", released);
    json_object_set_new(fields, "leave", json_boolean(node->is_leaving && is_told));
}
