#include "store/readers/page_fragments.h"

/* This runs for every id and link of a page, where jansson would allocate several times. */
static void append_string(GString *json, Span text)
{
    g_string_append_c(json, '"');
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.data[i];
        if (G_UNLIKELY(byte < ' ' || byte == '"' || byte == '\\')) {
            g_string_append_len(json, text.data + start, (gssize)(i - start));
            g_string_append_printf(json, "\\u%04x", byte);
            start = i + 1;
        }
    }
    g_string_append_len(json, text.data + start, (gssize)(text.length - start));
    g_string_append_c(json, '"');
}

void page_anchors_add(GString *json, Span name)
{
    g_string_append_c(json, json->len == 0 ? '[' : ',');
    append_string(json, name);
}

void page_anchors_write(Db *db, UrlId id, GString *json)
{
    g_string_append(json, json->len == 0 ? "[]" : "]");
    db_run(db, "INSERT OR FAIL INTO page_anchor VALUES (?, ?)",
           DB_ARGS(DB_INT(id), DB_SPAN(span_of_string(json))));
}

void page_fragments_add_target(GString *json, Span url)
{
    g_string_append(json, json->len == 0 ? "{" : "},");
    append_string(json, url);
    g_string_append_c(json, ':');
}

void page_fragments_add_link(GString *json, const Fragment *fragment, Span anchor)
{
    g_string_append_c(json, json->str[json->len - 1] == ':' ? '{' : ',');
    append_string(json, fragment->decoded);
    g_string_append(json, ":[");
    append_string(json, anchor);
    if (!span_equal(fragment->encoded, fragment->decoded)) {
        append_string(g_string_append_c(json, ','), fragment->written);
        append_string(g_string_append_c(json, ','), fragment->encoded);
    }
    g_string_append_c(json, ']');
}

void page_fragments_write(Db *db, UrlId id, GString *json)
{
    if (json->len > 0)
        db_run(db, "INSERT OR FAIL INTO page_fragment VALUES (?, ?)",
               DB_ARGS(DB_INT(id), DB_SPAN(span_of_string(g_string_append(json, "}}")))));
}
