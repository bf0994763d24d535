/* Finds the column of a seed list that holds its URLs. */
#pragma once

#include "format/input/table.h"
#include "web/url.h"

typedef struct {
    char separator;
    size_t column;
    guint header_line; /* 0 if there is no header */
} UrlColumn;

typedef enum {
    URL_COLUMN_FOUND,
    URL_COLUMN_NONE,      /* the sample holds no URL */
    URL_COLUMN_SEVERAL,   /* several columns hold URLs, and no heading chooses among them */
    URL_COLUMN_AMBIGUOUS, /* the separator could as well be part of each URL */
} UrlColumnVerdict;

extern const TableKind seed_list_kind;

/* Judges by the table's sample. */
UrlColumnVerdict url_column_find(TableReader *table, UrlColumn *found);

/* Stricter than url_parse_typed(): on the command line "intranet" can only be meant as a host, but
 * in a list it is more likely a title. */
bool url_column_parse_cell(Span cell, TypedUrl *url, GError **error);
