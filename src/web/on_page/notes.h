/* The state of a survey, and the ways in which its files note what they find. */
#pragma once

#include "web/on_page/facts.h"
#include "web/url_resolver.h"

/* For one page. Each of its URLs may repeat a long base. */
#define SURVEY_MAX_ROWS 100000
#define SURVEY_MAX_BYTES ((size_t)16 << 20)

typedef struct Survey {
    OnPageFacts facts;
    const Url *url;
    UrlResolver resolver;
    GStringChunk *strings; /* which the facts point into */
    GString *text;
    GString *robots;
    size_t rows;
    size_t bytes;
} Survey;

/* A copy with its white space collapsed, cut to HTML_MAX_PHRASE bytes. Absent if `text` is. */
Span notes_phrase(Survey *survey, Span text);

/* A copy of the URL that a reference means. If that is no http or https URL, the reference stays
 * as written, and a data: URL is cut after its type. Absent if `reference` is. */
Span notes_url(Survey *survey, Span reference);

/* Adds a row to one of the lists of the facts. */
void notes_add(Survey *survey, GArray *list, const void *row);

/* `reference` and `detail` may be absent. `detail` is not copied. */
void notes_flaw(Survey *survey, FlawKind kind, Span reference, Span detail);
