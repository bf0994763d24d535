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
