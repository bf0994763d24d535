/* Finds what a page would load or send without TLS. */
#pragma once

#include "web/html/document.h"
#include "web/on_page/notes.h"

/* Notes the element's mixed content, insecure form action or unprotected password field. */
void transport_read(Survey *survey, const Node *element);
