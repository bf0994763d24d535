/* The Chrome DevTools Protocol over a pipe: JSON messages, each ended by a NUL. */
#pragma once

#include <event2/event.h>
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct DevTools DevTools;

/* A reply or an event. The callback must not free the DevTools. */
typedef void DevToolsFn(const json_t *message, void *user);

/* Takes the descriptor. A message of more than `max_message` bytes closes the pipe. */
DevTools *devtools_new(struct event_base *base, int channel, size_t max_message,
                       DevToolsFn *on_message, void *user);
void devtools_free(DevTools *devtools);

bool devtools_is_closed(const DevTools *devtools);

/* Takes `params`, which may be NULL. `session` is NULL for the browser itself. Returns the id that
 * the reply will have. */
json_int_t devtools_send(DevTools *devtools, const char *session, const char *method,
                         json_t *params);

/* The string of that name in an object, or "". */
const char *devtools_text(const json_t *object, const char *name);
