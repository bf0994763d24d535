/* Time. Only run/, net/ and cli/ read the clock; the rest is told the time. */
#pragma once

#include <stdint.h>

/* Microseconds: a duration, or a moment counted from 1970. */
typedef int64_t Usec;

#define USEC_NEVER INT64_MAX
#define MILLISECONDS(n) ((Usec)(n)*1000)
#define SECONDS(n) ((Usec)(n)*1000000)
#define MINUTES(n) (SECONDS(n) * 60)
#define HOURS(n) (MINUTES(n) * 60)
#define DAYS(n) (HOURS(n) * 24)

/* The date as it was at the first call, plus the time since, suspends included. Setting the
 * system's clock does not move it, so no wait is ever cut short. */
Usec clock_now(void);
