/* The few attributes that a crawler reads. */
#pragma once

#include "web/html/bytes.h"

typedef enum {
    ATTRIBUTE_OTHER,
    ATTRIBUTE_ALT,
    ATTRIBUTE_CHARSET,
    ATTRIBUTE_CONTENT,
    ATTRIBUTE_DATA,
    ATTRIBUTE_HREF,
    ATTRIBUTE_HTTP_EQUIV,
    ATTRIBUTE_NAME,
    ATTRIBUTE_POSTER,
    ATTRIBUTE_REL,
    ATTRIBUTE_ROLE,
    ATTRIBUTE_SRC,
    ATTRIBUTE_SRCSET,
    ATTRIBUTE_TYPE,
    ATTRIBUTE_XLINK_HREF,
    ATTRIBUTE_COUNT
} Attribute;

/* To empty it, clear `present`. The values are padded (see bytes.h). */
typedef struct {
    unsigned present;
    Span values[ATTRIBUTE_COUNT];
} Attributes;

/* In any case. `name` is padded. */
Attribute attribute_named(Span name);

static inline bool attributes_have(const Attributes *attributes, Attribute attribute)
{
    return (attributes->present & 1U << attribute) != 0;
}

static inline Span attributes_get(const Attributes *attributes, Attribute attribute)
{
    return attributes_have(attributes, attribute) ? attributes->values[attribute] : (Span){0};
}

/* The first of two with one name counts. */
static inline void attributes_add(Attributes *attributes, Attribute attribute, Span value)
{
    if (!attributes_have(attributes, attribute))
        attributes->values[attribute] = value;
    attributes->present |= 1U << attribute;
}
