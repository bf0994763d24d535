/* CSS selectors, matched as querySelectorAll() does in an HTML document.
 *
 * Matching takes a few passes over the document for each part of a selector, whatever the shape of
 * either. So "div div div div p" and ":has(:has(p))" are linear in the page, like "p". */
#pragma once

#include "web/html/document.h"

#define SELECTOR_MAX_LENGTH 4096
/* "ul.menu > li:not(.on)" has five parts. */
#define SELECTOR_MAX_PARTS 100
/* Of parentheses. */
#define SELECTOR_MAX_NESTING 8

typedef struct Selector Selector;

/* Reads a list of selectors from the start of `*text`, up to its end or to an '@' outside quotes.
 * What is left stays in `*text`. The error is a usage error that names what is wrong or is not
 * supported. */
Selector *selector_parse(Span *text, GError **error);

void selector_free(Selector *selector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selector, selector_free)

/* The elements that match, as `const Node *`, in document order. */
GPtrArray *selector_match(const Selector *selector, const Document *document);
