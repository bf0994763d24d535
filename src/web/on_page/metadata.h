/* Reads what a page says about itself: meta and link elements, JSON-LD, and the headers that do the
 * same. */
#pragma once

#include "web/exchange.h"
#include "web/html/document.h"
#include "web/on_page/notes.h"

void metadata_read_language(Survey *survey, const Node *root);
void metadata_read_meta(Survey *survey, const Node *meta);
void metadata_read_link(Survey *survey, const Node *link);
void metadata_read_script(Survey *survey, const Node *script);

/* Comes last, after all elements. */
void metadata_read_headers(Survey *survey, const Response *response);
