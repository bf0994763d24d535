/* Trouble on our own side: a DNS server that is down, or a machine with no socket to give. No site
 * is blamed for it. The crawl waits, and if the trouble lasts it stops with its URLs still queued.
 */
#pragma once

#include "net/dns.h"

/* Zeroed to begin with. */
typedef struct {
    Usec last_response;
    unsigned shortages; /* in a row, with nothing else in flight */
    Usec first_shortage;
    const char *lasting_shortage;
    bool has_told_of_outage;
} Stall;

/* `is_alone` if no other transfer is running. */
void stall_note_response(Stall *stall, Usec now, const Response *response, bool is_alone);

/* False once the crawl should stop. `awaits_names` if it has nothing to do but that, and would end
 * if it had them. */
bool stall_check(Stall *stall, Usec now, ResolverOutage outage, bool awaits_names, GError **error);
