/* The cluster's members as `status` shows them, from what this node last heard and committed. These
 * functions do nothing for a crawl without --cluster. */
#pragma once

#include "store/db/db.h"

#include <jansson.h>

/* Whether the node stopped before the whole crawl was done. */
bool members_has_work(Db *db);

/* What a running node is waiting for; NULL unless that is the cluster. */
const char *members_describe_wait(Db *db);

/* Adds the array "nodes". */
void members_add_json(Db *db, json_t *status);

/* Adds a new string for each node. */
void members_add_lines(Db *db, GPtrArray *lines);
