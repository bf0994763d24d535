/* Taking partitions over, and giving them up. Giving up never waits for a slow transfer: the next
 * owner is told to keep off that one host until it ends. */
#include "crawl/cluster/node.h"

/* The marks of sync.lua. */
enum {
    MARK_KEEP = '1',
    MARK_GIVE_UP = '2'
};

static void tell_busy(ClusterNode *node, const Host *host, bool busy)
{
    outbox_add(node, partition_of(host), &(Note){NOTE_BUSY, {busy}, span_of(host->name)});
    crawl_commit_within(node->crawl, URGENT_COMMIT);
}

static void note_overruns(ClusterNode *node)
{
    for (const GList *place = node->crawl->in_flight.jobs.head; place; place = place->next) {
        Host *host = ((const Job *)place->data)->host;
        if (!node_holds(node, host) && g_hash_table_add(node->overrunning, host)) {
            host->pins++;
            tell_busy(node, host, true);
        }
    }
}

void ownership_watch_overruns(ClusterNode *node)
{
    const bool repeats = node->crawl->now >= node->overruns_told_at + BUSY_FOR / 4;
    if (repeats)
        node->overruns_told_at = node->crawl->now;
    if (g_hash_table_size(node->overrunning) == 0)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, node->overrunning);
    for (gpointer pointer; g_hash_table_iter_next(&each, &pointer, NULL);) {
        Host *host = pointer;
        const bool busy = host->in_flight > 0 && !node->is_leaving && !node_holds(node, host);
        if (repeats || !busy)
            tell_busy(node, host, busy);
        if (!busy) {
            host->pins--;
            g_hash_table_iter_remove(&each);
        }
    }
}

static void await_commit(ClusterNode *node)
{
    node->handover = INT64_MAX;
    crawl_commit_within(node->crawl, 0);
}

static Ownership ownership_for(char mark)
{
    if (mark == MARK_KEEP)
        return OWNERSHIP_HELD;
    return mark == MARK_GIVE_UP ? OWNERSHIP_ENDING : OWNERSHIP_NONE;
}

void ownership_update(ClusterNode *node, Span marks)
{
    bool any_lost = false;
    for (unsigned i = 0; i < PARTITIONS; i++) {
        Partition *partition = &node->partitions[i];
        const Ownership ownership =
            i < marks.length ? ownership_for(marks.data[i]) : OWNERSHIP_NONE;
        const bool was_held = partition->ownership == OWNERSHIP_HELD;
        /* During a break, another node may have held it. */
        if (ownership == OWNERSHIP_HELD && (!was_held || !node->is_placed)) {
            partition->since = node->crawl->now;
            node->is_loading = true;
            node->review_next = 1;
        }
        any_lost |=
            ownership != partition->ownership && (was_held || ownership == OWNERSHIP_ENDING);
        partition->ownership = ownership;
    }
    node->is_placed = true;
    if (any_lost && !node->is_leaving) {
        note_overruns(node);
        await_commit(node);
    }
}

void ownership_end_all(ClusterNode *node)
{
    ownership_watch_overruns(node);
    await_commit(node);
}

void ownership_fill_report(const ClusterNode *node, json_t *fields)
{
    const bool is_told = node->sending >= node->handover;
    json_t *released = json_array();
    for (unsigned i = 0; i < PARTITIONS && is_told && node->is_placed; i++)
        if (node->partitions[i].ownership == OWNERSHIP_ENDING)
            json_array_append_new(released, json_integer(i));
    json_object_set_new(fields, "placed", json_boolean(node->is_placed));
    json_object_set_new(fields, "release", released);
    json_object_set_new(fields, "leave", json_boolean(node->is_leaving && is_told));
}
