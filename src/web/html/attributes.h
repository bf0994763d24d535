/* The few attributes that the extractor reads. Page readers get all of them: see document.h. */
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

#define ATTRIBUTE_SLOTS 16

/* A perfect hash table of the names that have only letters, and fewer than eight. */
typedef struct {
    char name[8];
    Attribute attribute;
} AttributeSlot;

extern const AttributeSlot attribute_slots[ATTRIBUTE_SLOTS];

Attribute attribute_with_long_name(Span name);

/* In any case. `name` is padded, and not empty. */
static inline Attribute attribute_named(Span name)
{
    if (G_UNLIKELY(name.length == strlen("http-equiv") &&
                   (name.data[4] == '-' || name.data[5] == ':')))
        return attribute_with_long_name(name);
    const uint64_t key = (word_at(name.data) | WORD_CASE_BITS) & word_mask(MIN(name.length, 8));
    const AttributeSlot *slot = &attribute_slots[(key * UINT64_C(0x6607b61550332cb9)) >> 60];
    return word_at(slot->name) == key ? slot->attribute : ATTRIBUTE_OTHER;
}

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
    /* A repeat goes to the unused slot, since a branch here would be mispredicted. */
    attributes->values[attributes_have(attributes, attribute) ? ATTRIBUTE_OTHER : attribute] =
        value;
    attributes->present |= 1U << attribute;
}
