#include "run/stall.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"

/* As long as a closed connection may keep its port. */
#define SHORTAGE_PATIENCE MINUTES(1)
#define OUTAGE_PATIENCE MINUTES(10)
#define NOTHING_LOST "what is left stays queued for the next run"

enum {
    LEAST_SHORTAGES = 20
};

void stall_note_response(Stall *stall, Usec now, const Response *response, bool is_alone)
{
    if (!response->our_fault) {
        stall->last_response = now;
        stall->shortages = 0;
        return;
    }
    if (is_alone && stall->shortages++ == 0)
        stall->first_shortage = now;
    if (stall->shortages >= LEAST_SHORTAGES && now - stall->first_shortage >= SHORTAGE_PATIENCE)
        stall->lasting_shortage = g_intern_string(response->detail);
}

static void tell_of_outage(Stall *stall, bool is_down)
{
    if (is_down && !stall->has_told_of_outage)
        log_warning("the DNS server has stopped answering; hosts that need it are waiting");
    else if (!is_down && stall->has_told_of_outage)
        log_info("The DNS server answers again.");
    stall->has_told_of_outage = is_down;
}

bool stall_check(Stall *stall, Usec now, ResolverOutage outage, bool awaits_names, GError **error)
{
    if (stall->lasting_shortage)
        return error_failed(error, "cannot open connections: %s; " NOTHING_LOST,
                            stall->lasting_shortage);
    const bool is_stuck = outage.since != 0 && awaits_names;
    if (is_stuck && !outage.has_ever_answered)
        return error_failed(error, "the DNS server does not answer: check the network, or name "
                                   "another with --dns-server; " NOTHING_LOST);
    if (is_stuck && now - MAX(outage.since, stall->last_response) >= OUTAGE_PATIENCE)
        return error_failed(error, "the DNS server has not answered for %s; " NOTHING_LOST,
                            units_duration(now - outage.since).text);
    tell_of_outage(stall, outage.since != 0);
    return true;
}
