#include "format/value.h"

#include "base/decimal.h"

/* 17 digits always identify a double, but make 0.1 into 0.10000000000000001. */
static void append_real(GString *out, double real)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", real);
    if (g_ascii_strtod(text, NULL) != real)
        g_ascii_formatd(text, sizeof text, "%.17g", real);
    g_string_append(out, text);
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
