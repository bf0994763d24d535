/* The two kinds of list that several formats are made of. */
#pragma once

#include "format/export/walk.h"
#include "format/rows.h"

#define NODES_BY_LABEL (-1)

/* A table of id, label and the attributes. Ids count from `first_id`, or with NODES_BY_LABEL
 * repeat the label. */
void list_nodes(GraphWalk *walk, Output *output, const RowSyntax *syntax, int first_id);

/* Writes the cells of a node's attributes. */
void list_attributes(GraphWalk *walk, RowWriter *rows, uint32_t node);

/* "source TAB target" for every edge, with ids from 0. */
void list_pairs(GraphWalk *walk, Output *output);
