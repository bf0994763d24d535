/* Collects the resources that a page, a stylesheet or a manifest names, as links. */
#pragma once

#include "web/link.h"

/* For one document. The largest real stylesheets, of fonts in subsets, name a few thousand. */
#define RESOURCES_MAX 20000

typedef struct {
    GArray *links; /* of Link, all of the kind LINK_ASSET */
    GStringChunk *strings;
    Region region; /* that the next links get */
    bool is_cut;   /* there were more than RESOURCES_MAX */
} ResourceList;

ResourceList *resource_list_new(void);
void resource_list_free(ResourceList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResourceList, resource_list_free)

void resource_list_empty(ResourceList *list);

/* Copies `href`, unless it needs no request: "", "#gradient" and "data:..." are left out. */
void resource_list_add(ResourceList *list, Span href);
