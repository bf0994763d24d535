/* The tables of cluster.sql, and the walks over other tables that only a node makes. */
#pragma once

#include "base/clock.h"
#include "store/schema.h"
#include "store/scope_rules.h"

typedef enum {
    CLUSTER_NONE, /* the latest run was no node's */
    CLUSTER_WORKING,
    CLUSTER_CUT_OFF,
    CLUSTER_GATHERING,
    CLUSTER_IDLE,
    CLUSTER_DONE,
} ClusterPhase;

/* Zero in a file that has never been a node's. */
typedef struct {
    int64_t id;
    int64_t era;           /* the life of the Redis server that the cursors belong to */
    int64_t written;       /* the last id of the outbox */
    int64_t acknowledged;  /* the last that Redis has */
    int64_t rebuilding;    /* Redis has yet to be told all that the file knows */
    int64_t succeeded;     /* some node has had a 2xx page */
    int64_t out_of_budget; /* the nodes together have reached --max-pages */
    int64_t phase;
} NodeRecord;

NodeRecord cluster_read_record(Db *db);
void cluster_write_record(Db *db, const NodeRecord *record);

void cluster_add_batch(Db *db, int64_t id, unsigned log, Span notes);
void cluster_drop_batches(Db *db, int64_t last);

/* Each of these walks goes on while its function returns true. */
typedef bool BatchFn(int64_t id, unsigned log, Span notes, void *user);
void cluster_each_batch(Db *db, int64_t first, int64_t last, BatchFn *each, void *user);

typedef bool ScopeRuleFn(const ScopeRule *rule, void *user);
void cluster_each_scope_rule(Db *db, const char *after_domain, ScopeRuleFn *each, void *user);

int64_t cluster_read_cursor(Db *db, unsigned log);
void cluster_write_cursor(Db *db, unsigned log, int64_t serial);

/* Appends the URLs from `first` to `last` that wait for another node, or for more budget. */
void cluster_list_held_back(Db *db, UrlId first, UrlId last, GArray *ids);

/* The names of the hosts from `first` to `last` that have asked for a delay or a pause. */
GPtrArray *cluster_list_paced_hosts(Db *db, HostId first, HostId last, Usec now);

typedef struct {
    const char *name;
    const char *state;
    int64_t partitions;
    int64_t pages;
    int64_t queued;
} NodeRow;

void cluster_clear_nodes(Db *db);
void cluster_add_node(Db *db, const NodeRow *node);

typedef void NodeFn(const NodeRow *node, void *user);
void cluster_each_node(Db *db, NodeFn *each, void *user);
