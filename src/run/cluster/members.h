/* The cluster as `status` shows it, from what a node has last heard and committed. All of these do
 * nothing for a crawl that stands alone. */
#pragma once

#include "store/db/db.h"

#include <jansson.h>

/* Whether the node stopped before the whole crawl was done. */
bool members_has_work(Db *db);

/* What a running node is waiting for; NULL unless that is the cluster. */
const char *members_describe_wait(Db *db);

/* Adds the array "nodes". */
void members_add_json(Db *db, json_t *status);
void members_print(Db *db);
