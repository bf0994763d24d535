#include "web/html/token.h"

/* The first byte that ends a name or is `also`, or `end`. */
static inline const char *find_name_end(const char *at, const char *end, char also)
{
    while (at < end) {
        const uint32_t candidates = vector_below(at, ' ' + 1) | vector_equal(at, '/') |
                                    vector_equal(at, '>') | vector_equal(at, also);
        if (!candidates) {
            at += VECTOR_SIZE;
            continue;
        }
        at += lowest_bit(candidates);
        if (*at == also || byte_ends_name(*at))
            break;
        at++;
    }
    return MIN(at, end);
}

/* Returns what follows the value at `at`. */
static inline const char *read_value(const char *at, const char *end, Span *value)
{
    if (at < end && (*at == '"' || *at == '\'')) {
        const char *quote = bytes_find(at + 1, end, *at);
        *value = bytes_between(at + 1, quote);
        return MIN(quote + 1, end);
    }
    const char *start = at;
    while (at < end && *at != '>' && !byte_is_space(*at))
        at++;
    *value = bytes_between(start, at);
    return at;
}

ALWAYS_INLINE void add_attribute(Attributes *attributes, AttributeList *all, Span name, Span value)
{
    if (!all) {
        attributes_add(attributes, attribute_named(name), value);
        return;
    }
    if (G_UNLIKELY(all->count == all->capacity)) {
        all->capacity = 2 * all->capacity + 16;
        all->items = g_renew(NodeAttribute, all->items, all->capacity);
    }
    all->items[all->count++] = (NodeAttribute){name, value};
}

ALWAYS_INLINE const char *read_attribute(const char *start, const char *end, Attributes *attributes,
                                         AttributeList *all)
{
    const char *at = find_name_end(start + 1, end, '='); /* a name may start with '=' */
    const Span name = bytes_between(start, at);
    Span value = {at, 0};
    at = bytes_skip_space(at, end);
    if (at < end && *at == '=')
        at = read_value(bytes_skip_space(at + 1, end), end, &value);
    add_attribute(attributes, all, name, value);
    return at;
}

/* Nearly every attribute is written ` name="value"`. Returns what follows the last such. */
ALWAYS_INLINE const char *read_usual_attributes(const char *at, const char *end,
                                                Attributes *attributes, AttributeList *all)
{
    while (end - at > VECTOR_SIZE && *at == ' ') {
        const char *name = at + 1;
        const size_t length =
            lowest_bit(vector_below(name, '-') | vector_equal(name, '/') | vector_equal(name, '=') |
                       vector_equal(name, '>') | 1U << VECTOR_SIZE);
        if (length == 0 || memcmp(name + length, "=\"", 2) != 0)
            break;
        const char *value = name + length + 2;
        const char *quote = bytes_find(value, end, '"');
        if (quote == end)
            break;
        add_attribute(attributes, all, (Span){name, length}, bytes_between(value, quote));
        at = quote + 1;
    }
    return at;
}

ALWAYS_INLINE const char *read_attributes(const char *at, const char *end, TagToken *token,
                                          AttributeList *all)
{
    token->attributes.present = 0;

    for (const char *slash = NULL;
         (at = read_usual_attributes(at, end, &token->attributes, all)) < end;) {
        if (*at == '>') {
            token->self_closing = slash == at - 1;
            return at + 1;
        }
        slash = *at == '/' ? at : NULL;
        at = byte_ends_name(*at) ? at + 1 : read_attribute(at, end, &token->attributes, all);
    }
    return NULL;
}

const char *token_read_attributes(const char *at, const char *end, TagToken *token)
{
    return read_attributes(at, end, token, NULL);
}

__attribute__((nonnull)) const char *token_list_attributes(const char *at, const char *end,
                                                           TagToken *token, AttributeList *all)
{
    all->count = 0;
    return read_attributes(at, end, token, all);
}

Span token_read_name(const char *start, const char *end)
{
    return bytes_between(start, find_name_end(start, end, '>'));
}

const char *token_read_tag(const char *name, const char *end, TagToken *token)
{
    token->name = token_read_name(name, end);
    return token_read_attributes(name + token->name.length, end, token);
}

const char *token_skip_comment(const char *start, const char *end)
{
    const bool dashed = end - start >= 4 && memcmp(start, "<!--", 4) == 0;
    for (const char *at = start + 2; (at = bytes_find(at, end, '>')) < end; at++) {
        /* The opening dashes may serve as the closing ones of "-->", but not of "--!>". */
        if (!dashed || memcmp(at - 2, "--", 2) == 0 ||
            (at - start >= 7 && memcmp(at - 3, "--!", 3) == 0))
            return at + 1;
    }
    return end;
}

static bool is_name_at(const char *at, const char *end, Span name)
{
    return (*at | 0x20) == (name.data[0] | 0x20) && bytes_start_nocase(at, end - 1, name) &&
           byte_ends_name(at[name.length]);
}

static bool is_end_tag_at(const char *at, const char *end, Span name)
{
    return end - at > 2 && at[1] == '/' && is_name_at(at + 2, end, name);
}

/* In a script, after "<!--", a "<script" makes the next "</script" plain text. Returns the "-->"
 * or the end tag that ends this state, or `end`. */
static const char *skip_escaped_script(const char *at, const char *end)
{
    bool nested = false;
    for (; at < end; at++) {
        if (*at == '>' && at[-1] == '-' && at[-2] == '-')
            return at;
        if (*at != '<')
            continue;
        if (is_end_tag_at(at, end, SPAN("script"))) {
            if (!nested)
                return at;
            nested = false;
        } else if (end - at > 1 && is_name_at(at + 1, end, SPAN("script"))) {
            nested = true;
        }
    }
    return end;
}

const char *token_find_raw_end(const char *at, const char *end, Tag tag, Span name)
{
    if (tag == TAG_PLAINTEXT)
        return end;
    while ((at = memchr(at, '<', (size_t)(end - at))) != NULL) {
        if (is_end_tag_at(at, end, name))
            return at;
        if (tag == TAG_SCRIPT && end - at >= 4 && memcmp(at, "<!--", 4) == 0)
            at = skip_escaped_script(at + 4, end);
        else
            at++;
    }
    return end;
}
