/* The limit on open files. */
#pragma once

#include <glib.h>

/* Raises the limit as far as `connections` transfers and their idle connections need, or as far as
 * is allowed, and says so if that falls short. Returns how many sockets may be held: 0 is an error.
 */
size_t descriptors_reserve(size_t connections, GError **error);
