#include "run/cluster/members.h"

#include "base/units.h"
#include "store/cluster.h"

bool members_has_work(Db *db)
{
    const int64_t phase = cluster_read_record(db).phase;
    return phase != CLUSTER_NONE && phase != CLUSTER_DONE;
}

const char *members_describe_wait(Db *db)
{
    switch (cluster_read_record(db).phase) {
    case CLUSTER_CUT_OFF:
        return "Redis";
    case CLUSTER_GATHERING:
        return "the nodes to gather";
    case CLUSTER_IDLE:
        return "the other nodes";
    default:
        return NULL;
    }
}

static void add_node(const NodeRow *node, void *nodes)
{
    json_array_append_new(nodes,
                          json_pack("{ss ss sI sI sI}", "name", node->name, "state", node->state,
                                    "partitions", (json_int_t)node->partitions, "pages",
                                    (json_int_t)node->pages, "queued", (json_int_t)node->queued));
}

void members_add_json(Db *db, json_t *status)
{
    if (cluster_read_record(db).phase == CLUSTER_NONE)
        return;
    json_t *nodes = json_array();
    cluster_each_node(db, add_node, nodes);
    json_object_set_new(status, "nodes", nodes);
}

static void add_line(const NodeRow *node, void *lines)
{
    g_ptr_array_add(lines,
                    g_strdup_printf("Node %s: %s; %s partitions, %s pages, %s queued", node->name,
                                    node->state, units_count(node->partitions).text,
                                    units_count(node->pages).text, units_count(node->queued).text));
}

void members_add_lines(Db *db, GPtrArray *lines)
{
    cluster_each_node(db, add_line, lines);
}
