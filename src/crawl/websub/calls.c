#include "crawl/websub/calls.h"

#include "base/log.h"
#include "crawl/job.h"
#include "crawl/sites.h"
#include "web/fields.h"
#include "web/websub.h"

/* Short, because the subscriptions of a run that has ended last until then. */
#define WANTED_LEASE DAYS(1)
#define FIRST_RETRY MINUTES(5)
#define FIRST_REST SECONDS(10)
#define LONGEST_WAIT DAYS(1)

enum {
    MAX_HOPS = 3,
    MAX_DOUBLINGS = 20
};

HubHost *calls_host_of(Subscriptions *all, const char *hub)
{
    g_autofree char *name = span_dup(url_view(span_of(hub)).host);
    HubHost *host = g_hash_table_lookup(all->hosts, name);
    if (!host) {
        host = g_new0(HubHost, 1);
        host->name = g_steal_pointer(&name);
        g_hash_table_insert(all->hosts, host->name, host);
    }
    host->subscription_count++;
    return host;
}

void calls_leave_host(Subscriptions *all, HubHost *host)
{
    if (--host->subscription_count == 0)
        g_hash_table_remove(all->hosts, host->name);
}

void calls_host_free(gpointer host)
{
    g_queue_clear(&((HubHost *)host)->waiting);
    g_free(((HubHost *)host)->name);
    g_free(host);
}

static void schedule_host(Crawl *crawl, HubHost *host)
{
    if (!host->busy && host->waiting.length > 0)
        heap_set(&crawl->subscriptions->ready_hosts, &host->timer,
                 MAX(host->rests_until, crawl->now));
}

static void warn_once(const Subscription *subscription, const char *trouble)
{
    if (subscription->is_leaving)
        return;
    if (!subscription->host->has_warned)
        log_warning("no subscription to %s at the hub %s: %s", subscription->topic,
                    subscription->hub, trouble);
    subscription->host->has_warned = true;
}

void calls_queue(Crawl *crawl, Subscription *subscription)
{
    if (subscription->unverified_calls > 0)
        warn_once(subscription, "it has not called back; can it reach the URL of --websub?");
    subscription->calling = true;
    g_queue_push_tail(&subscription->host->waiting, subscription);
    schedule_host(crawl, subscription->host);
}

static void send_errand(Crawl *crawl, Job *errand)
{
    g_queue_push_tail(&errand->site->errands, errand);
    sites_wake(crawl, errand->site);
}

void calls_start(Crawl *crawl, HubHost *host)
{
    Subscription *subscription = g_queue_pop_head(&host->waiting);
    host->busy = true;
    subscription->renew_at = 0;
    subscription->unverified_calls++;

    g_autofree char *callback = g_strconcat(crawl->setup.websub, subscription->token.text, NULL);
    Job *errand = job_new(sites_get(crawl, span_of(host->name)), span_of(subscription->hub));
    errand->subscription = subscription;
    errand->probe = true;
    errand->request.form = websub_form(&(WebsubRequest){
        .callback = callback,
        .topic = subscription->topic,
        .secret = subscription_secret(subscription),
        .lease = subscription->is_leaving ? 0 : WANTED_LEASE,
    });
    send_errand(crawl, errand);
}

static Usec doubled(Usec first, unsigned times)
{
    return MIN(first << MIN(times, MAX_DOUBLINGS), LONGEST_WAIT);
}

/* The host rests for longer than its pace asks, so that its own pages get turns between calls. */
static void end_call(Crawl *crawl, Job *errand, Usec rest)
{
    Subscription *subscription = errand->subscription;
    HubHost *host = subscription->host;
    const Usec interval = MAX(crawl->settings->delay, errand->site->pace.crawl_delay);
    host->busy = false;
    host->rests_until = crawl->now + MAX(rest, 2 * interval);
    schedule_host(crawl, host);
    job_free(errand);

    /* A hub may verify or deny before it answers. */
    subscription->calling = false;
    if (subscription->denied)
        return;
    const Usec retry = crawl->now + doubled(FIRST_RETRY, subscription->unverified_calls - 1);
    heap_set(&crawl->subscriptions->calls, &subscription->call_timer,
             subscription->renew_at ? subscription->renew_at : retry);
}

void calls_give_up(Crawl *crawl, Job *errand, Reason reason)
{
    warn_once(errand->subscription, reason_meaning(reason));
    /* A rule against one hub says nothing of the host's others, on other ports. */
    HubHost *host = errand->subscription->host;
    end_call(crawl, errand, reason_is_failure(reason) ? doubled(FIRST_REST, host->failures++) : 0);
}

/* Never from https to http, which would show the secret to anyone on the way. */
static bool follow_redirect(Crawl *crawl, Job *errand, const Response *response)
{
    Url target;
    if ((response->status != 307 && response->status != 308) || ++errand->hops > MAX_HOPS ||
        !fields_location(response, &errand->request.url, crawl->resolved, &target) ||
        (errand->request.url.https && !target.https))
        return false;
    errand->site = sites_get(crawl, target.host);
    g_string_assign(errand->url, target.text.data);
    job_url_changed(errand);
    send_errand(crawl, errand);
    return true;
}

static Usec rest_after_trouble(Crawl *crawl, const Job *errand, const Response *response)
{
    const Usec retry_after = fields_retry_after(response, crawl->now);
    if (retry_after >= 0) {
        pace_troubled(&errand->site->pace, crawl->settings->delay, TROUBLE_PAUSES, retry_after,
                      false, crawl->now);
        sites_touch(crawl, errand->site);
        crawl_commit_within(crawl, URGENT_COMMIT);
    }
    return doubled(FIRST_REST, errand->subscription->host->failures++);
}

void calls_settle(Crawl *crawl, Job *errand, const Response *response)
{
    const int status = response->status;
    if (status == 0) {
        calls_give_up(crawl, errand, response->failure);
    } else if (status / 100 == 2) {
        errand->subscription->host->failures = 0;
        end_call(crawl, errand, 0);
    } else if (!follow_redirect(crawl, errand, response)) {
        g_autofree char *trouble = g_strdup_printf("it answered %d", status);
        warn_once(errand->subscription, trouble);
        const bool is_unwell = retry_policy(status, REASON_NONE) != NULL;
        end_call(crawl, errand, is_unwell ? rest_after_trouble(crawl, errand, response) : 0);
    }
}
