#include "web/html/attributes.h"

/* To add a name, find a multiplier for attribute_named() that gives each its own slot. A unit test
 * checks the table. */
const AttributeSlot attribute_slots[ATTRIBUTE_SLOTS] = {
    [0] = {"role", ATTRIBUTE_ROLE},       [1] = {"srcset", ATTRIBUTE_SRCSET},
    [3] = {"href", ATTRIBUTE_HREF},       [4] = {"rel", ATTRIBUTE_REL},
    [5] = {"data", ATTRIBUTE_DATA},       [6] = {"alt", ATTRIBUTE_ALT},
    [8] = {"charset", ATTRIBUTE_CHARSET}, [9] = {"content", ATTRIBUTE_CONTENT},
    [10] = {"src", ATTRIBUTE_SRC},        [11] = {"name", ATTRIBUTE_NAME},
    [13] = {"poster", ATTRIBUTE_POSTER},  [15] = {"type", ATTRIBUTE_TYPE},
};

Attribute attribute_with_long_name(Span name)
{
    if (span_equal_nocase(name, SPAN("http-equiv")))
        return ATTRIBUTE_HTTP_EQUIV;
    return span_equal_nocase(name, SPAN("xlink:href")) ? ATTRIBUTE_XLINK_HREF : ATTRIBUTE_OTHER;
}
