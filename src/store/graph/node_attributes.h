/* What is known of each node of a graph, for graph tools to size and colour by. None of it depends
 * on when, or in what order, pages were fetched. */
#pragma once

#include "store/graph/graph_source.h"

#define MAX_ATTRIBUTES 16

typedef enum {
    ATTRIBUTE_TEXT,
    ATTRIBUTE_INT, /* fits 32 bits */
    ATTRIBUTE_LONG,
    ATTRIBUTE_REAL,
} AttributeType;

typedef struct {
    const char *name;
    AttributeType type;
} Attribute;

typedef struct NodeAttributes NodeAttributes;

/* The caller has made sure that any scores asked for are those of this graph. */
NodeAttributes *node_attributes_open(Db *db, const GraphSource *source, GraphLevel level,
                                     bool with_scores);
void node_attributes_free(NodeAttributes *attributes);

/* Ends in an entry without a name. */
const Attribute *node_attributes_list(const NodeAttributes *attributes);

/* One value for each entry of the list, NULL where unknown. Valid until the next call. */
const DbValue *node_attributes_read(NodeAttributes *attributes, uint32_t node);
