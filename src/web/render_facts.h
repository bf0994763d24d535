/* What running a page in the browser has shown, beside the document itself. */
#pragma once

#include "base/span.h"

/* Any string may be NULL. */
typedef struct {
    bool rendered;          /* if not, the body is the one that the server sent after all */
    bool was_shell;         /* as the server sent it */
    bool says_not_found;    /* and has kept its 200 */
    const char *problem;    /* why it is not rendered, or not whole */
    const char *navigation; /* the URL to which a script redirects */
    /* '1' or '0' for each link, in the order in which they are stored: whether a script made it. */
    const char *script_links;
    /* What the server sent, where scripts changed it. "" stands for none. */
    const char *sent_title;
    const char *sent_canonical;
    const char *sent_robots;
} RenderFacts;
