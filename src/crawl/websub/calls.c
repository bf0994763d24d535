#include "crawl/websub/calls.h"

#include "base/log.h"
#include "crawl/pipeline/pacing.h"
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

typedef struct {
    Job job;
    Subscriptions *all;
    Subscription *subscription;
} HubJob;

static Subscription *subscription_of(const Job *job)
{
    return ((const HubJob *)job)->subscription;
}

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

static void schedule_host(Subscriptions *all, HubHost *host)
{
    if (!host->busy && host->waiting.length > 0)
        heap_set(&all->ready_hosts, &host->timer, MAX(host->rests_until, all->crawl->now));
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

void calls_queue(Subscriptions *all, Subscription *subscription)
{
    if (subscription->unverified_calls > 0)
        warn_once(subscription, "it has not called back; can it reach the URL of --websub?");
    subscription->calling = true;
    g_queue_push_tail(&subscription->host->waiting, subscription);
    schedule_host(all, subscription->host);
}

static void queue_request(Crawl *crawl, Job *job)
{
    g_queue_push_tail(&job->host->auxiliary, job);
    host_cache_wake(crawl->hosts, job->host);
}

static Usec doubled(Usec first, unsigned times)
{
    return MIN(first << MIN(times, MAX_DOUBLINGS), LONGEST_WAIT);
}

/* The host rests for longer than its pace asks, so that its own pages get turns between calls. */
static void end_call(Crawl *crawl, Job *job, Usec rest)
{
    Subscriptions *all = ((HubJob *)job)->all;
    Subscription *subscription = subscription_of(job);
    HubHost *host = subscription->host;
    const Usec interval = pacing_interval(crawl, job->host);
    host->busy = false;
    host->rests_until = crawl->now + MAX(rest, 2 * interval);
    schedule_host(all, host);
    job_free(job);

    /* A hub may verify or deny before it answers. */
    subscription->calling = false;
    if (subscription->denied)
        return;
    const Usec retry = crawl->now + doubled(FIRST_RETRY, subscription->unverified_calls - 1);
    heap_set(&all->calls, &subscription->call_timer,
             subscription->renew_at ? subscription->renew_at : retry);
}

static void give_up(Crawl *crawl, Job *job, Reason reason)
{
    warn_once(subscription_of(job), reason_meaning(reason));
    /* Only a failure makes the whole host rest. A refusal, as of a private address, may not hold
     * for the host's hubs on other ports. */
    HubHost *host = subscription_of(job)->host;
    end_call(crawl, job, reason_is_failure(reason) ? doubled(FIRST_REST, host->failures++) : 0);
}

/* Never from https to http, which would show the secret to anyone on the way. */
static bool follow_redirect(Crawl *crawl, Job *job, const Response *response)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url target;
    if ((response->status != 307 && response->status != 308) || ++job->hops > MAX_HOPS ||
        !fields_location(response, &job->request.url, buffer, &target) ||
        (job->request.url.https && !target.https))
        return false;
    job->host = host_cache_get(crawl->hosts, target.host);
    job_set_url(job, target.text);
    queue_request(crawl, job);
    return true;
}

static Usec rest_after_trouble(Crawl *crawl, const Job *job, const Response *response)
{
    pacing_obey_retry_after(crawl, job->host, response);
    return doubled(FIRST_REST, subscription_of(job)->host->failures++);
}

static void handle_response(Crawl *crawl, Job *job, const Response *response)
{
    const int status = response->status;
    if (status == 0) {
        give_up(crawl, job, response->failure);
    } else if (status / 100 == 2) {
        subscription_of(job)->host->failures = 0;
        end_call(crawl, job, 0);
    } else if (!follow_redirect(crawl, job, response)) {
        g_autofree char *trouble = g_strdup_printf("it answered %d", status);
        warn_once(subscription_of(job), trouble);
        const bool is_unwell = retry_policy(status, REASON_NONE) != NULL;
        end_call(crawl, job, is_unwell ? rest_after_trouble(crawl, job, response) : 0);
    }
}

static size_t body_limit(G_GNUC_UNUSED const Crawl *crawl, G_GNUC_UNUSED const Response *response)
{
    return 0;
}

static const JobKind hub_kind = {
    .size = sizeof(HubJob),
    .is_probe = true,
    .is_anonymous = true,
    .body_limit = body_limit,
    .handle_response = handle_response,
    .give_up = give_up,
};

void calls_start(Subscriptions *all, HubHost *host)
{
    Subscription *subscription = g_queue_pop_head(&host->waiting);
    host->busy = true;
    subscription->renew_at = 0;
    subscription->unverified_calls++;

    g_autofree char *callback = g_strconcat(all->callback_prefix, subscription->token.text, NULL);
    Job *job = job_new(&hub_kind, host_cache_get(all->crawl->hosts, span_of(host->name)),
                       span_of(subscription->hub));
    ((HubJob *)job)->all = all;
    ((HubJob *)job)->subscription = subscription;
    job->request.form = websub_form(&(WebsubRequest){
        .callback = callback,
        .topic = subscription->topic,
        .secret = subscription_secret(subscription),
        .lease = subscription->is_leaving ? 0 : WANTED_LEASE,
    });
    queue_request(all->crawl, job);
}
