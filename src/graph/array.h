/* Allocates the large arrays that the graph measures read in random order. */
#pragma once

#include <glib.h>

/* Zeroed, never NULL, and released by g_free(). */
void *array_new(size_t count, size_t size) G_GNUC_MALLOC __attribute__((returns_nonnull));

#define ARRAY_NEW(type, count) ((type *)array_new(count, sizeof(type)))
