#include "format/value.h"

#include "base/decimal.h"

/* 17 digits always identify a double, but turn 0.1 into 0.10000000000000001. A number below 1e9
 * with at most six decimals reads back exactly from 15 digits. */
static void append_real(GString *out, double real)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    const bool is_short = fabs(real) < 1e9 && rint(real * 1e6) / 1e6 == real;
    g_string_append(out, g_ascii_formatd(text, sizeof text, is_short ? "%.15g" : "%.17g", real));
}

void value_append(GString *out, const DbValue *value, Escape escape)
{
    if (value->type == SQLITE_INTEGER) {
        DecimalBuffer buffer;
        append_span(out, decimal_of(value->integer, &buffer));
    } else if (value->type == SQLITE_FLOAT) {
        append_real(out, value->real);
    } else {
        escape(out, value->bytes);
    }
}
