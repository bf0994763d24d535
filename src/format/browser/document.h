/* Every page that evcrawl shows in a browser is one document: a style sheet, a script, and JSON
 * that the script draws. The script never makes markup of crawled text. Only the report also has a
 * body of plain HTML, where markup.h escapes that text. The sources are in assets/. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef enum {
    DOCUMENT_FILE,  /* it stands alone, and may load nothing */
    DOCUMENT_SERVED /* it has the server's menu, and may ask that server for more */
} DocumentPlace;

/* `view` names the function of assets/main.js that draws `data`. */
GString *document_html(const char *view, const json_t *data, DocumentPlace place);

/* The content security policy: only our own style and script, by their hashes. Never freed. */
const char *document_policy(DocumentPlace place);

/* JSON without a "<", so that no text in it can end the element that holds it. */
GString *document_json(const json_t *value);
