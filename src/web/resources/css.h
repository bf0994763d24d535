/* The URLs in CSS, by the tokens of CSS Syntax Level 3: url(), @import and image-set(). */
#pragma once

#include "web/charset.h"
#include "web/resources/list.h"

/* `css` is UTF-8: a stylesheet, or the declarations of a style attribute. The time is linear. */
void css_find_resources(Span css, ResourceList *list);

/* For a stylesheet as it was served. `stated` is the charset of its Content-Type, or NULL. */
void css_find_resources_in_bytes(Span bytes, const Charset *stated, ResourceList *list);
