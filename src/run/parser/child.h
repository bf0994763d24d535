/* A child process that reads one HTML page at a time, while the loop goes on. Whatever a page does
 * to gumbo (a failed assertion, a stack overflow, the end of its time or memory) ends only this
 * process. */
#pragma once

#include "web/html/html.h"

#include <event2/event.h>

typedef struct ParserChild ParserChild;

/* `page` is valid until the child is asked again or freed, which the callback may do. NULL says
 * that the process has died, and the child can then only be freed. */
typedef void ParserDone(const HtmlPage *page, void *user);

/* NULL if no process can be started. */
ParserChild *parser_child_start(struct event_base *base, ParserDone *done, void *user);

/* Copies the task. Only one may be outstanding. */
void parser_child_ask(ParserChild *child, const HtmlTask *task);

/* Ends the process at once. */
void parser_child_free(ParserChild *child);
