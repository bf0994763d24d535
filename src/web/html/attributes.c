#include "web/html/attributes.h"

/* `lower_case` has letters only, at most eight, and is as long as the name. */
static inline bool is(Span name, const char lower_case[static 8])
{
    return ((word_at(name.data) | WORD_CASE_BITS) & word_mask(name.length)) == word_at(lower_case);
}

Attribute attribute_named(Span name)
{
    static const struct {
        char name[8];
        Attribute attribute;
    } by_length[8][5] = {
        [3] = {{"rel", ATTRIBUTE_REL}, {"src", ATTRIBUTE_SRC}, {"alt", ATTRIBUTE_ALT}},
        [4] = {{"href", ATTRIBUTE_HREF},
               {"name", ATTRIBUTE_NAME},
               {"type", ATTRIBUTE_TYPE},
               {"role", ATTRIBUTE_ROLE},
               {"data", ATTRIBUTE_DATA}},
        [6] = {{"srcset", ATTRIBUTE_SRCSET}, {"poster", ATTRIBUTE_POSTER}},
        [7] = {{"content", ATTRIBUTE_CONTENT}, {"charset", ATTRIBUTE_CHARSET}},
    };
    if (name.length < G_N_ELEMENTS(by_length)) {
        for (size_t i = 0; i < G_N_ELEMENTS(*by_length) && by_length[name.length][i].attribute; i++)
            if (is(name, by_length[name.length][i].name))
                return by_length[name.length][i].attribute;
        return ATTRIBUTE_OTHER;
    }
    if ((name.data[0] | 0x20) == 'h' && span_equal_nocase(name, SPAN("http-equiv")))
        return ATTRIBUTE_HTTP_EQUIV;
    if ((name.data[0] | 0x20) == 'x' && span_equal_nocase(name, SPAN("xlink:href")))
        return ATTRIBUTE_XLINK_HREF;
    return ATTRIBUTE_OTHER;
}
