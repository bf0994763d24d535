#include "run/stall.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"

/* As long as a closed connection may keep its port. */
#define SHORTAGE_PATIENCE MINUTES(1)
#define OUTAGE_PATIENCE MINUTES(10)
#define LEAST_NETWORK_PATIENCE SECONDS(90)
/* Time for other seeds to show that only some hosts are out of reach. */
#define FIRST_CONTACT_PATIENCE SECONDS(10)
#define WARNING_DELAY SECONDS(2)
/* Checks that lie further apart than this had a suspend between them. */
#define SUSPEND_GAP SECONDS(65)
#define NOTHING_LOST "what is left stays queued for the next run"

enum {
    LEAST_SHORTAGES = 20
};

void stall_note_response(Stall *stall, Usec now, const Response *response, bool is_alone)
{
    if (!response->our_fault) {
        stall->patient_since = now;
        stall->shortages = 0;
        return;
    }
    stall->last_fault = now;
    if (is_alone && stall->shortages++ == 0)
        stall->first_shortage = now;
    if (stall->shortages >= LEAST_SHORTAGES && now - stall->first_shortage >= SHORTAGE_PATIENCE)
        stall->lasting_shortage = g_intern_string(response->detail);
}

/* Time asleep is not time spent waiting. */
static void note_time(Stall *stall, Usec now)
{
    if (stall->started_at == 0)
        stall->started_at = now;
    if (now - stall->checked_at > SUSPEND_GAP)
        stall->patient_since = stall->first_shortage = now;
    stall->checked_at = now;
}

/* Somebody is likely to be waiting for a short crawl, while a long one runs unattended. */
static Usec network_patience(const Stall *stall, const NetworkOutage *outage)
{
    return outage->has_ever_worked
               ? CLAMP(outage->since - stall->started_at, LEAST_NETWORK_PATIENCE, OUTAGE_PATIENCE)
               : FIRST_CONTACT_PATIENCE;
}

/* Only work that keeps failing is a reason to stop: a crawl may have nothing due anyway. */
static bool check_network(const Stall *stall, Usec now, const Surroundings *surroundings,
                          GError **error)
{
    const NetworkOutage *outage = &surroundings->network;
    const Usec last_try = surroundings->awaits_names ? now : stall->last_fault;
    if (outage->since == 0 ||
        last_try - MAX(outage->since, stall->patient_since) < network_patience(stall, outage))
        return true;
    return error_failed(error, "the network has been unreachable for %s: %s; " NOTHING_LOST,
                        units_duration(now - outage->since).text, outage->cause);
}

static bool check_dns(const Stall *stall, Usec now, const Surroundings *surroundings,
                      GError **error)
{
    const ResolverOutage *outage = &surroundings->dns;
    if (outage->since == 0 || !surroundings->awaits_names)
        return true;
    if (!outage->has_ever_answered)
        return error_failed(error, "the DNS server does not answer: check the network, or name "
                                   "another with --dns-server; " NOTHING_LOST);
    return now - MAX(outage->since, stall->patient_since) < OUTAGE_PATIENCE ||
           error_failed(error, "the DNS server has not answered for %s; " NOTHING_LOST,
                        units_duration(now - outage->since).text);
}

static void tell_of_network(Stall *stall, Usec now, const NetworkOutage *outage)
{
    const bool is_lost = outage->since != 0 && now >= outage->since + WARNING_DELAY;
    if (is_lost && !stall->has_told_of_network)
        log_warning("the network is unreachable: %s; the crawl waits for it", outage->cause);
    else if (!is_lost && stall->has_told_of_network)
        log_info("The network is back.");
    stall->has_told_of_network = is_lost;
}

static void tell_of_dns(Stall *stall, bool is_down)
{
    if (is_down && !stall->has_told_of_dns)
        log_warning("the DNS server has stopped answering; hosts that need it are waiting");
    else if (!is_down && stall->has_told_of_dns)
        log_info("The DNS server answers again.");
    stall->has_told_of_dns = is_down;
}

bool stall_check(Stall *stall, Usec now, const Surroundings *surroundings, GError **error)
{
    note_time(stall, now);
    /* Requests that fail for want of a network are no shortage of sockets. */
    if (surroundings->network.since != 0)
        stall->shortages = 0;
    if (stall->lasting_shortage)
        return error_failed(error, "cannot open connections: %s; " NOTHING_LOST,
                            stall->lasting_shortage);
    if (!surroundings->never_ends && !(check_network(stall, now, surroundings, error) &&
                                       check_dns(stall, now, surroundings, error)))
        return false;
    tell_of_network(stall, now, &surroundings->network);
    tell_of_dns(stall, surroundings->dns.since != 0);
    return true;
}
