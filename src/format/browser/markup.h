/* Writing HTML. Whatever does not come from our own source goes through markup_text(). */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
    GString *out;
    const char *home; /* "https://example.org", whose URLs are shown as paths; or NULL */
} Markup;

/* Appends `before` as it is, `text` escaped for content or a quoted attribute, and `after` as it
 * is. `text` may be NULL. */
void markup_text(const Markup *markup, const char *before, const char *text, const char *after);

/* The same for a number, with its thousands marked. */
void markup_count(const Markup *markup, const char *before, json_int_t count, const char *after);

/* Only a whole web address becomes a link: not "javascript:", and not a URL that was clipped. */
void markup_url_or_text(const Markup *markup, const char *text);

/* A table of table.h, whole and plain; assets/table.js adds its tools. `name` is unique within the
 * document, and names the CSV file. */
void markup_table(const Markup *markup, const char *name, const json_t *table);

static inline const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline json_int_t json_count_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
