/* Our own failures. They travel up as a GError, and main() prints the message once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define EV_ERROR (error_quark())

/* Each code is the exit status it leads to. */
typedef enum {
    ERROR_FAILED = 1,
    ERROR_USAGE = 2,
} ErrorCode;

GQuark error_quark(void);

void error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Both set `error` and evaluate to false, for `return error_failed(...)`. They are macros so that
 * static analysers can see the result. */
#define error_failed(error, ...) (error_set(error, ERROR_FAILED, __VA_ARGS__), error_false())
#define error_usage(error, ...) (error_set(error, ERROR_USAGE, __VA_ARGS__), error_false())

static inline bool error_false(void)
{
    return false;
}
