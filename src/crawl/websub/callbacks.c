#include "crawl/websub/callbacks.h"

#include "base/log.h"
#include "crawl/websub/state.h"
#include "web/websub.h"

#define SOONEST_RENEWAL SECONDS(1)
#define LONGEST_LEASE DAYS(10)

/* NULL unless it has been requested and not denied. */
static Subscription *find(const Subscriptions *all, const char *token)
{
    Subscription *found = g_hash_table_lookup(all->by_token, token);
    const bool is_live = found && !found->denied && (found->unverified_calls || found->renew_at);
    return is_live ? found : NULL;
}

bool callbacks_verify(Subscriptions *all, Usec now, const char *token, const char *topic,
                      Usec lease)
{
    Subscription *subscription = find(all, token);
    if (!subscription || subscription->is_leaving || !g_str_equal(subscription->topic, topic))
        return false;
    if (!subscription->host->has_verified)
        log_info("Subscribed at the hub %s.", subscription->hub);
    subscription->host->has_verified = true;
    subscription->was_verified = true;
    subscription->unverified_calls = 0;
    /* The last quarter leaves time to wait in line, and to try again. */
    subscription->renew_at = now + MAX(MIN(lease, LONGEST_LEASE) / 4 * 3, SOONEST_RENEWAL);
    if (!subscription->calling)
        heap_set(&all->calls, &subscription->call_timer, subscription->renew_at);
    return true;
}

bool callbacks_verify_leaving(const Subscriptions *all, const char *token, const char *topic)
{
    const Subscription *subscription = find(all, token);
    return subscription && subscription->is_leaving && g_str_equal(subscription->topic, topic);
}

bool callbacks_deny(Subscriptions *all, const char *token, const char *topic, const char *reason)
{
    Subscription *subscription = find(all, token);
    if (!subscription || !g_str_equal(subscription->topic, topic))
        return false;
    log_warning("the hub %s denied the subscription to %s: %.200s", subscription->hub, topic,
                reason ? reason : "it gave no reason");
    subscription->denied = true;
    heap_remove(&all->calls, &subscription->call_timer);
    return true;
}

bool callbacks_notify(Subscriptions *all, Usec now, const char *token, const char *signature,
                      Span body)
{
    Subscription *subscription = find(all, token);
    if (!subscription || subscription->is_leaving)
        return false;
    const char *secret = subscription_secret(subscription);
    if (!heap_holds(&subscription->visit_timer) &&
        (!secret || websub_is_signed(signature, secret, body)))
        heap_set(&all->visits, &subscription->visit_timer, now);
    return true;
}
