#include "web/html/node_maker.h"

#include "web/html/escaping.h"

#include <unicode/utf8.h>

void node_maker_init(NodeMaker *maker)
{
    *maker = (NodeMaker){.scratch = g_string_new(NULL)};
}

void node_maker_clear(NodeMaker *maker)
{
    g_free(maker->attributes.items);
    g_string_free(maker->scratch, TRUE);
}

void node_maker_start_page(NodeMaker *maker, Builder *builder, Decoder decoder,
                           const char *first_line)
{
    maker->builder = builder;
    maker->decoder = decoder;
    maker->counted = first_line;
    maker->line = 1;
    maker->unsure = false;
}

/* The first byte that decoding might change, or a place at or past `end`. */
ALWAYS_INLINE const char *skip_plain(const char *at, const char *end, StringKind kind)
{
    const char ampersand = kind == IN_RAW_TEXT ? '\r' : '&';
    for (; at < end; at += VECTOR_SIZE) {
        const uint32_t changed =
            vector_below(at, 1) | vector_equal(at, '\r') | vector_equal(at, ampersand);
        if (changed)
            return at + lowest_bit(changed);
    }
    return at;
}

/* Whether all that is not plain is valid UTF-8. This saves copying a script for one accent. */
static bool is_plain_utf8(const char *at, const char *end, StringKind kind)
{
    while (at < end) {
        size_t length = 0;
        UChar32 character = 0;
        U8_NEXT((const uint8_t *)at, length, (size_t)(end - at), character);
        if (character < 0x80) /* negative if it is invalid */
            return false;
        at += length;
        if (at < end && !(*at & 0x80))
            at = skip_plain(at, end, kind);
    }
    return true;
}

static Span decode_from(NodeMaker *maker, Span source, const char *first_change, StringKind kind)
{
    if (maker->decoder.charset == charset_utf8() &&
        is_plain_utf8(first_change, source.data + source.length, kind))
        return source;
    decoder_append(&maker->decoder, source, kind, g_string_truncate(maker->scratch, 0));
    return builder_copy(maker->builder, span_of_string(maker->scratch));
}

ALWAYS_INLINE Span decode(NodeMaker *maker, Span source, StringKind kind)
{
    const char *end = source.data + source.length;
    const char *at = skip_plain(source.data, end, kind);
    return at >= end ? source : decode_from(maker, source, at, kind);
}

Span node_maker_decode(NodeMaker *maker, Span source, StringKind kind)
{
    return decode(maker, source, kind);
}

static inline bool is_lower_case_ascii(Span name)
{
    const char *end = name.data + name.length;
    for (const char *at = name.data; at < end; at += VECTOR_SIZE) {
        const uint32_t capitals = vector_below(at, 'Z' + 1) & ~vector_below(at, 'A');
        const uint32_t others = capitals | vector_below(at, ' ') | vector_equal(at, '\x7F');
        if (others)
            return at + lowest_bit(others) >= end;
    }
    return true;
}

static Span decode_odd_name(NodeMaker *maker, Span name)
{
    const Span decoded = node_maker_decode(maker, name, IN_RAW_TEXT);
    maker->unsure |= memchr(name.data, '\0', name.length) ||
                     escaping_apply(decoded, maker->scratch).data != decoded.data;
    return builder_copy_in_lower_case(maker->builder, decoded);
}

ALWAYS_INLINE Span decode_name(NodeMaker *maker, Span name)
{
    return is_lower_case_ascii(name) ? name : decode_odd_name(maker, name);
}

/* LF, CR and CR LF each end a line. */
static uint32_t line_at(NodeMaker *maker, const char *place)
{
    for (const char *at = maker->counted; at < place; at += VECTOR_SIZE) {
        const uint32_t lone_returns = vector_equal(at, '\r') & ~vector_equal(at + 1, '\n');
        uint32_t ends = (vector_equal(at, '\n') | lone_returns) & decoder_lanes(at, place);
        for (; ends; ends &= ends - 1)
            maker->line++;
    }
    maker->counted = place;
    return maker->line;
}

void node_maker_add_attributes(NodeMaker *maker, Node *element, const TagToken *token)
{
    if (maker->counted && element->line == 0)
        element->line = line_at(maker, token->name.data);
    const size_t count = MIN(maker->attributes.count, maker->builder->most_parts);
    if (count == 0)
        return;
    NodeAttribute *attributes = builder_add_attributes(maker->builder, element, count);
    for (size_t i = 0; i < count; i++) {
        const NodeAttribute *source = &maker->attributes.items[i];
        attributes[i].name = decode_name(maker, source->name);
        attributes[i].value = decode(maker, source->value, IN_VALUE);
    }
}

Node *node_maker_element(NodeMaker *maker, Tag tag, Namespace space, const TagToken *token)
{
    if (tag == TAG_IMAGE && space == NAMESPACE_HTML)
        tag = TAG_IMG;
    const Span name = tag == TAG_OTHER ? decode_name(maker, token->name) : tag_name(tag);
    Node *element = builder_element(maker->builder, tag, space, name);
    node_maker_add_attributes(maker, element, token);
    return element;
}
