/* Numbers the names of an edge list in the order in which they first appear. */
#pragma once

#include "base/span.h"
#include "graph/graph.h"

#define NODE_NAME_MAX_LENGTH 8192

typedef struct NodeNames NodeNames;

NodeNames *node_names_new(void);
void node_names_free(NodeNames *names);

/* NODE_NONE, with `error` set, for what cannot be a name. `name` holds no NUL. */
Node node_names_add(NodeNames *names, Span name, GError **error);

uint32_t node_names_count(const NodeNames *names);

/* Two new arrays in the byte order of the names: the names, which stay ours, and their numbers.
 * Nothing can be added afterwards. */
const char **node_names_sort(NodeNames *names, Node **numbers);
