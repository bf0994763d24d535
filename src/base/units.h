/* Quantities as people type and read them. The parsers' messages say what was expected; the caller
 * adds which option it was. A mark that may be for thousands or for decimals is refused as such. */
#pragma once

#include "base/clock.h"

#include <glib.h>
#include <stdbool.h>

#define KIBIBYTES(n) ((int64_t)(n) << 10)
#define MEBIBYTES(n) ((int64_t)(n) << 20)

/* "250ms", "1.5s", "10m", "1h30m", "7d"; a bare number is seconds. At most ten years. */
bool units_parse_duration(const char *text, Usec *duration, GError **error);

/* "512K", "8M", "1G"; a bare number is bytes. */
bool units_parse_size(const char *text, int64_t *bytes, GError **error);

/* "1000", "1,000", "1_000", "1e3", "1k", "1.5M". */
bool units_parse_count(const char *text, int64_t least, int64_t most, int64_t *count,
                       GError **error);

/* "0.5", "0,5", "50%". */
bool units_parse_real(const char *text, double least, double most, double *real, GError **error);

/* Returned by value, so `units_count(n).text` can stand among printf's arguments. */
typedef struct {
    char text[32];
} UnitsText;

UnitsText units_count(int64_t count); /* 1,234,567 */
UnitsText units_size(int64_t bytes);  /* 1.2 MB */
UnitsText units_duration(Usec time);  /* 250 ms, 3.5 s, 2 h 5 min */
UnitsText units_date(Usec moment);    /* 2027-01-02T09:30:00Z */
