/* The bow-tie of Broder and others (2000): how each node is connected to the largest strong
 * component. */
#pragma once

#include "graph/components.h"

/* These numbers are stored: see store/graph/scores.sql. */
typedef enum {
    BOWTIE_CORE,         /* the largest strong component */
    BOWTIE_IN,           /* reaches the core */
    BOWTIE_OUT,          /* is reached from the core */
    BOWTIE_TUBE,         /* on a way from IN to OUT that avoids the core */
    BOWTIE_TENDRIL,      /* is reached from IN, or reaches OUT, but not both */
    BOWTIE_OTHER,        /* the rest of the core's weak component */
    BOWTIE_DISCONNECTED, /* in another weak component */
    BOWTIE_PARTS
} BowtiePart;

const char *bowtie_name(BowtiePart part);

/* The BowtiePart of each node. Adds the size of each part to `sizes`. */
uint8_t *bowtie_find(const Graph *graph, const Components *strong, const Components *weak,
                     uint32_t sizes[BOWTIE_PARTS]);
