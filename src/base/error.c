#include "base/error.h"

GQuark error_quark(void)
{
    return g_quark_from_static_string("evcrawl");
}

void error_set(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(EV_ERROR, (int)code, format, arguments));
    va_end(arguments);
}
