/* The fragment of a link, and the names that it matches by HTML's "indicated part". */
#pragma once

#include "base/span.h"

/* A browser looks for an id or a name equal to `encoded`, and then to `decoded`. So "#café" finds
 * both id="caf%C3%A9" and id="café". */
typedef struct {
    Span written;
    Span encoded;
    Span decoded;
} Fragment;

/* `text` is what follows the '#'. False if it needs no anchor: it is empty, "top", only a text
 * fragment (":~:text=word"), or meant for a script ("/inbox", "!/inbox", "tab=2"). The result may
 * point into `buffer`. */
bool fragment_read(Span text, GString *buffer, Fragment *fragment);

/* Escapes a fragment as the URL Standard does. */
void fragment_append_encoded(GString *out, Span text);
