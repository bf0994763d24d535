#include "net/server_clocks.h"

#include "web/date.h"

/* More than a wrong time zone explains. */
#define FAR_BEHIND DAYS(1)

/* Old votes must not outweigh new ones once the clock is set right. */
enum {
    VOTES_MAX = 4
};

void server_clocks_note(ServerClocks *clocks, const Response *response)
{
    Usec date = 0;
    /* A response with an Age comes from a cache, and keeps the date on which it was made. */
    if (response_field(response, SPAN("age")).data ||
        !date_parse_message(response_field(response, SPAN("date")), &date))
        return;
    /* OpenSSL goes by the system's clock, which clock_now() does not follow. */
    const int vote = date < g_get_real_time() - FAR_BEHIND ? 1 : -1;
    clocks->votes = CLAMP(clocks->votes + vote, -VOTES_MAX, VOTES_MAX);
}
