#include "web/html/tag.h"

TagTable tag_table;

const uint16_t tag_traits[TAG_COUNT] = {
#define TAG(identifier, name, traits) [TAG_##identifier] = (traits),
#include "web/html/tags.def"
#undef TAG
};

static const Span names[TAG_COUNT] = {
#define TAG(identifier, name, traits) [TAG_##identifier] = {name, sizeof(name) - 1},
#include "web/html/tags.def"
#undef TAG
};

/* The first eight bytes, in lower case. For a longer name they are inverted, so that <textarea> and
 * <textareas> have different keys. */
static uint64_t key_of(Span name)
{
    uint64_t key = 0;
    for (size_t i = 0; i < MIN(name.length, sizeof key); i++)
        key |= (uint64_t)(uint8_t)name.data[i] << (8 * i);
    /* Sets the bit 0x20 only in bytes that have 0x40. Setting it in all would turn "h\x11" to "h1".
     */
    key |= (key >> 1) & WORD_CASE_BITS;
    return name.length > sizeof key ? ~key : key;
}

static bool fill_slots_without_collision(void)
{
    memset(tag_table.slots, TAG_OTHER, sizeof tag_table.slots);
    for (Tag tag = TAG_OTHER + 1; tag < TAG_COUNT; tag++) {
        uint8_t *slot = &tag_table.slots[tag_slot(tag_table.keys[tag])];
        if (*slot != TAG_OTHER)
            return false;
        *slot = (uint8_t)tag;
    }
    return true;
}

void tag_table_init(void)
{
    if (tag_table.multiplier != 0)
        return;
    for (Tag tag = TAG_OTHER + 1; tag < TAG_COUNT; tag++)
        tag_table.keys[tag] = key_of(names[tag]);
    /* About one multiplier in a thousand will do, so the search takes microseconds. */
    do
        tag_table.multiplier += UINT64_C(0x9e3779b97f4a7c15);
    while (!fill_slots_without_collision());
}

Tag tag_named(Span name)
{
    const Tag tag = tag_for_key(key_of(name));
    if (name.length > sizeof(uint64_t))
        return span_equal_nocase(name, names[tag]) ? tag : TAG_OTHER;
    return name.length == names[tag].length ? tag : TAG_OTHER;
}

Span tag_name(Tag tag)
{
    return names[tag];
}
