#include "crawl/pipeline/addresses.h"

static void note_addresses(Crawl *crawl, Host *host)
{
    const AddressList *addresses = &host->dns.addresses;
    if (addresses->count > 0 && command_line_seeds_pin(crawl->seeds, host->name, addresses))
        crawl_commit_within(crawl, URGENT_COMMIT);
    host_cache_touch(crawl->hosts, host);
}

void addresses_take_result(Crawl *crawl, const char *name, const Resolution *resolution)
{
    Host *host = host_cache_get(crawl->hosts, span_of(name));
    const Usec next_look =
        dns_cache_take_result(crawl->dns, &host->dns, host->name, resolution, crawl->now);
    if (!host->dns.pending)
        note_addresses(crawl, host);
    if (host->state == HOST_ACTIVE)
        schedule_at(host_cache_schedule(crawl->hosts), &host->schedule_entry, next_look);
}

/* Behind a proxy there may be no DNS at all, and the proxy may know names that we do not. */
static Clearance clear_without_address(Crawl *crawl, const Job *job)
{
    const CrawlSetup *setup = &crawl->setup;
    if (!setup->is_proxied || !setup->is_proxied(&job->request.url, setup->user))
        return (Clearance){.refusal = REASON_DNS, .is_unreachable = true};
    dns_cache_leave_to_proxy(crawl->dns, &job->host->dns);
    return (Clearance){0};
}

static bool may_connect(const Crawl *crawl, const Job *job, const Address *address)
{
    return crawl->settings->allow_private || !address_is_private(address) ||
           command_line_seeds_open(crawl->seeds, job->host->name, &job->request.url, address);
}

Clearance addresses_clear(Crawl *crawl, Job *job)
{
    Host *host = job->host;
    if (dns_cache_refresh(crawl->dns, &host->dns, host->name, crawl->now) && !host->dns.pending)
        note_addresses(crawl, host);
    if (host->dns.pending)
        return (Clearance){.wait = true};

    const AddressList *known = &host->dns.addresses;
    AddressList *allowed = &job->request.addresses;
    allowed->count = 0;
    if (known->count == 0)
        return clear_without_address(crawl, job);
    for (size_t i = 0; i < known->count; i++)
        if (may_connect(crawl, job, &known->items[i]))
            allowed->items[allowed->count++] = known->items[i];
    return (Clearance){.refusal = allowed->count > 0 ? REASON_NONE : REASON_PRIVATE};
}
