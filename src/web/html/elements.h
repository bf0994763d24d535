/* What each HTML element means to a crawler: the extractor's table. */
#pragma once

#include "web/html/extractor.h"

typedef struct {
    /* Records what the element states by its attributes, or is NULL. */
    void (*read)(Extractor *extractor, const Attributes *attributes);
    bool only_assets; /* it states nothing else */
    bool hides_text;
    bool is_landmark; /* it starts `region` */
    Region region;
} Meaning;

extern const Meaning elements[TAG_COUNT];

/* Returns whether `roles`, which is collapsed, names a landmark. The first one counts. */
bool elements_region_for_roles(Span roles, Region *region);
