/* What each HTML element means to a crawler: the extractor's table. */
#pragma once

#include "web/html/extractor.h"

typedef struct {
    /* Records what the element states by its attributes, or is NULL. */
    void (*read)(Extractor *extractor, const Attributes *attributes);
    bool only_assets; /* `read` finds nothing but assets */
    bool hides_text;
    bool is_landmark; /* it starts `region` */
    Region region;
} Meaning;

extern const Meaning elements[TAG_COUNT];

/* Returns whether the element starts a region, by its tag or its role attribute (which may be
 * absent), and then sets `region`. Of several roles, the first that is a landmark counts. */
bool elements_region(Tag tag, Span roles, Region *region);

/* Whether a role on it can start a region. On body it would cover the whole page, and gumbo ends a
 * form too early, so that the parsers would differ. */
static inline bool elements_can_enclose(Tag tag)
{
    return !tag_is(tag, IS_VOID) && tag != TAG_HTML && tag != TAG_HEAD && tag != TAG_BODY &&
           tag != TAG_FORM;
}
