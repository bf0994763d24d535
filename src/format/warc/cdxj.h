/* Lines of a CDXJ index, in which replay tools look records up. */
#pragma once

#include "format/warc/record.h"

typedef struct {
    const char *file_name; /* without its folder */
    int64_t offset;
    int64_t length;
} WarcPlace;

/* Appends the line, without its end, for the record that warc_encode_response() made. */
void cdxj_line(GString *out, const WarcExchange *exchange, const WarcReference *record,
               const WarcPlace *place);

/* The next two take a line that cdxj_line() made, and are safe on any other. */

/* Its URL as a JSON string, with the quotes. */
Span cdxj_url_of(Span line);

/* Appends the line and a newline, for the same record in a file of another name. */
void cdxj_rename_file(GString *out, Span line, const char *file_name);
