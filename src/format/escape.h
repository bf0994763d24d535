/* Crawled text, made safe for each syntax. Each function appends to `out`, and replaces bytes that
 * are not UTF-8 with U+FFFD. Most text needs no change, and is only copied. */
#pragma once

#include "base/span.h"

/* Appends the text unescaped. GLib 2.74 has no inline form of this, and the call costs more than
 * the copy. */
static inline void append_span(GString *out, Span text)
{
    if (out->len + text.length >= out->allocated_len) {
        g_string_append_len(out, text.data, (gssize)text.length);
    } else if (text.length == 1) {
        g_string_append_c(out, text.data[0]);
    } else if (text.length > 0) {
        *(char *)mempcpy(out->str + out->len, text.data, text.length) = '\0';
        out->len += text.length;
    }
}

typedef void (*Escape)(GString *out, Span text);

/* A field, quoted as RFC 4180 says where it needs to be. */
void escape_csv(GString *out, Span text);

/* The same; and what a spreadsheet would run as a formula gets an apostrophe in front. */
void escape_spreadsheet_csv(GString *out, Span text);
void escape_spreadsheet_tsv(GString *out, Span text);

/* A string, with its quotes. */
void escape_json(GString *out, Span text);

/* Content or an attribute's value. Characters that XML 1.0 cannot hold become U+FFFD. */
void escape_xml(GString *out, Span text);

/* A string of Graphviz's language, with its quotes, that is drawn as it reads. */
void escape_dot(GString *out, Span text);
