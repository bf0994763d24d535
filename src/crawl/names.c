#include "crawl/names.h"

#include "crawl/sites.h"
#include "crawl/typed.h"

#define LEAST_TTL SECONDS(1)
#define FAILURE_TTL MINUTES(5)
/* How long the last answer stands in for a resolver that has stopped answering (RFC 8767). */
#define STALE_TTL SECONDS(30)

static void take_addresses(Crawl *crawl, Site *site, const AddressList *addresses, Usec expires)
{
    site->lookup.addresses = *addresses;
    site->lookup.expires = expires;
    site->lookup.failures = 0;
    site->lookup.unused = addresses->count > 0;
    if (addresses->count > 0)
        typed_pin_addresses(crawl, site, addresses);
    sites_touch(crawl, site);
}

static void look_up(Crawl *crawl, Site *site)
{
    AddressList literal = {.count = 1};
    if (address_parse(span_of(site->name), &literal.items[0])) {
        take_addresses(crawl, site, &literal, USEC_NEVER);
        return;
    }
    site->lookup.pending = true;
    site->pins++;
    crawl->activity.resolving++;
    g_queue_push_tail(&crawl->names, site);
}

const char *crawl_next_name(Crawl *crawl)
{
    const Site *site = g_queue_pop_head(&crawl->names);
    return site ? site->name : NULL;
}

bool crawl_name_was_typed(Crawl *crawl, const char *name)
{
    return typed_has_host(crawl, sites_get(crawl, span_of(name)));
}

/* Returns when the host should be looked at again. */
static Usec note_failure(Crawl *crawl, Site *site, const Resolution *resolution)
{
    SiteName *lookup = &site->lookup;
    if (!resolution->no_such_name && lookup->addresses.count > 0) {
        take_addresses(crawl, site, &lookup->addresses, crawl->now + STALE_TTL);
    } else if (resolution->resolver_is_down) {
        look_up(crawl, site);
    } else if (!resolution->no_such_name &&
               ++lookup->failures < retry_policy(0, REASON_DNS)->tries) {
        return crawl->now + retry_wait(lookup->failures);
    } else {
        take_addresses(crawl, site, &(AddressList){0}, crawl->now + FAILURE_TTL);
    }
    return crawl->now;
}

void crawl_resolved(Crawl *crawl, Usec now, const char *name, const Resolution *resolution)
{
    crawl->now = now;
    Site *site = sites_get(crawl, span_of(name));
    site->lookup.pending = false;
    site->pins--;
    crawl->activity.resolving--;

    Usec next_look = now;
    if (resolution->addresses.count > 0)
        take_addresses(crawl, site, &resolution->addresses, now + MAX(resolution->ttl, LEAST_TTL));
    else
        next_look = note_failure(crawl, site, resolution);
    if (site->state == SITE_ACTIVE)
        schedule_at(crawl->schedule, &site->schedule_entry, next_look);
}

static Reason leave_to_proxy(Crawl *crawl, Site *site, const Url *url)
{
    const CrawlSetup *setup = &crawl->setup;
    if (!setup->is_proxied || !setup->is_proxied(url, setup->user))
        return REASON_DNS;
    crawl->hosts_left_to_proxy += !site->lookup.left_to_proxy;
    site->lookup.left_to_proxy = true;
    return REASON_NONE;
}

Clearance names_clear(Crawl *crawl, Site *site, const Url *url, AddressList *addresses)
{
    const SiteName *lookup = &site->lookup;
    if (!lookup->pending && !lookup->unused && crawl->now >= lookup->expires)
        look_up(crawl, site);
    if (lookup->pending)
        return (Clearance){.wait = true};

    addresses->count = 0;
    if (lookup->addresses.count == 0)
        return (Clearance){.refusal = leave_to_proxy(crawl, site, url)};
    for (size_t i = 0; i < lookup->addresses.count; i++) {
        const Address *address = &lookup->addresses.items[i];
        if (crawl->settings->allow_private || !address_is_private(address) ||
            typed_opens(crawl, site, url, address))
            addresses->items[addresses->count++] = *address;
    }
    return (Clearance){.refusal = addresses->count > 0 ? REASON_NONE : REASON_PRIVATE};
}
