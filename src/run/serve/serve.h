/* The event loop of `serve`. */
#pragma once

#include "base/clock.h"

#include <glib.h>

typedef struct {
    const char *db_path;
    const char *place;           /* ADDR:PORT */
    const GPtrArray *host_names; /* that requests may name, besides this machine's addresses */
    Usec timeout;
    int64_t max_rate; /* requests a second */
} ServeOptions;

/* Prints where it listens, and serves until a signal, whose number it returns. 0 on an error. */
int serve_until_signal(const ServeOptions *options, GError **error);
