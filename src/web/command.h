/* Tells a command, such as "log-out" or "approve-comment", from a name that only holds a verb, such
 * as "catalog-outlet" or "how-to-delete-files". A command is a verb with next to nothing around it.
 */
#pragma once

#include "base/span.h"

/* What the rest of the link says about a name. Later ones let more verbs count. */
typedef enum {
    CONTEXT_ASSET,    /* /icons/delete.png: nothing is a command */
    CONTEXT_DOCUMENT, /* /sql/delete.html: only logging out is */
    CONTEXT_PLAIN,    /* /delete, /approve */
    CONTEXT_AFTER_ID, /* /posts/5/archive: any verb, but "/questions/5/block-ads" is a slug */
    CONTEXT_HANDLER,  /* /closeTicket.php, /close-ticket?id=5: the verb may have any object */
} CommandContext;

/* The verb, in lower case and as one word ("logout"), if `name` is a command; otherwise NULL. */
char *command_verb(Span name, CommandContext context);

/* Whether a verb of command_verb() logs out or deletes. */
bool command_verb_destroys(const char *verb);
