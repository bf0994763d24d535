/* Dates and durations as headers, cookies and feeds write them. */
#pragma once

#include "base/clock.h"
#include "base/span.h"

/* By RFC 6265, 5.1.1, which takes the parts in any order and knows no zone but GMT. */
bool date_parse_cookie(Span text, Usec *moment);

/* The same, with the zone and the optional seconds of RFC 5322: HTTP's three forms, and RSS's. */
bool date_parse_message(Span text, Usec *moment);

/* The W3C's profile of ISO 8601, from "2024" to "2024-05-06T07:08:09.5+02:00". */
bool date_parse_w3c(Span text, Usec *moment);

/* Removes a decimal number of seconds from the start of `rest`; false if there is none. The result
 * saturates at some 30,000 years, so adding it to a moment cannot overflow. */
bool date_take_seconds(Span *rest, Usec *duration);
