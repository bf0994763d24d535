/* Finds a keyword pool's separator, its header if it has one, and its columns. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define NO_COLUMN G_MAXUINT

typedef enum {
    COLUMN_KEYWORD,
    COLUMN_WEIGHT,
    COLUMN_CATEGORY,
    COLUMN_COUNT,
} Column;

typedef struct {
    char separator;
    guint first_line; /* the index of the one after the header */
    guint places[COLUMN_COUNT];
    guint width; /* a row has nothing beyond */
    guint headings;
} PoolLayout;

PoolLayout pool_layout_find(const GPtrArray *lines);

/* Whether the line is a comment, or has only empty cells. */
bool pool_line_is_empty(const char *line);
