/* The names of elements, and the classes that the HTML standard's tree construction puts them in.
 * Where gumbo's classes differ from today's standard (main, menuitem), these are gumbo's. */
#pragma once

#include "web/html/bytes.h"

typedef enum {
    TAG_OTHER,
#define TAG(identifier, name, traits) TAG_##identifier,
#include "web/html/tags.def"
#undef TAG
    TAG_COUNT
} Tag;

enum {
    IS_SPECIAL = 1 << 0,    /* the end tag of an inline element around it does not close it */
    IS_VOID = 1 << 1,       /* has no content and no end tag */
    IS_RAW = 1 << 2,        /* its content is not markup */
    IS_FORMATTING = 1 << 3, /* is reopened if another tag closes it: see formatting.h */
    IS_HEADING = 1 << 4,
    IS_SCOPE = 1 << 5,    /* end tags inside it do not see the elements around it */
    IS_TABULAR = 1 << 6,  /* belongs in a table */
    IS_METADATA = 1 << 7, /* does not end the head */
    IS_BLOCK = 1 << 8,    /* separates words */
    CLOSES_P = 1 << 9,
    ENDS_FOREIGN = 1 << 10,   /* its start tag closes any open SVG or MathML */
    IS_TABLE_SCOPE = 1 << 11, /* as IS_SCOPE, for the end tags of tables and their parts */
    IS_LIST = 1 << 12,
    HAS_OPTIONAL_END = 1 << 13,
    IS_IRREGULAR = 1 << 14, /* its start tag has a rule of its own */
};

typedef enum {
    NAMESPACE_HTML,
    NAMESPACE_SVG,
    NAMESPACE_MATHML
} Namespace;

#define TAG_SLOT_BITS 10

/* A perfect hash table of the names, keyed by their first eight bytes. */
typedef struct {
    uint64_t multiplier;
    uint64_t keys[TAG_COUNT];
    uint8_t slots[1 << TAG_SLOT_BITS];
} TagTable;

extern TagTable tag_table;
extern const uint16_t tag_traits[TAG_COUNT];

/* Must be called before any name is looked up. */
void tag_table_init(void);

/* In any case. */
Tag tag_named(Span name);

/* In lower case. */
Span tag_name(Tag tag);

static inline bool tag_is(Tag tag, unsigned any_of_traits)
{
    return (tag_traits[tag] & any_of_traits) != 0;
}

static inline size_t tag_slot(uint64_t key)
{
    return (key * tag_table.multiplier) >> (64 - TAG_SLOT_BITS);
}

/* `key` is a name of up to eight bytes, in lower case, as a word. */
static inline Tag tag_for_key(uint64_t key)
{
    const Tag tag = tag_table.slots[tag_slot(key)];
    return tag_table.keys[tag] == key ? tag : TAG_OTHER;
}

/* As tag_named(), but quicker. `name` is not empty, and is padded (see bytes.h). */
static inline Tag tag_named_in_source(Span name)
{
    if (name.length >= sizeof(uint64_t))
        return tag_named(name);
    const uint64_t word = word_at(name.data) & word_mask(name.length);
    const Tag tag = tag_for_key(word | (word >> 1 & WORD_CASE_BITS));
    return name.data[name.length - 1] != '\0' ? tag : TAG_OTHER;
}
