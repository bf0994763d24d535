#include "run/progress.h"

#include "base/log.h"
#include "base/units.h"
#include "store/tally.h"

#include <time.h>

/* Over less than this, a polite crawl's rate would flicker between nothing and a lot. */
#define RATE_WINDOW SECONDS(3)
#define BUSY_PERCENT 80
/* A site whose queue takes less than this needs no advice on speed. */
#define LONG_CRAWL SECONDS(30)

static const char *const bottleneck_names[BOTTLENECKS] = {
    [BOTTLENECK_DELAY] = "--delay",
    [BOTTLENECK_IP_DELAY] = "--ip-delay",
    [BOTTLENECK_CRAWL_DELAY] = "Crawl-delay",
    [BOTTLENECK_PAUSE] = "asked to wait",
    [BOTTLENECK_SLOWDOWN] = "server strained",
    [BOTTLENECK_RETRIES] = "retries",
    [BOTTLENECK_RESPONSES] = "response time",
    [BOTTLENECK_CONNECTIONS] = "--connections",
    [BOTTLENECK_NAMES] = "DNS",
    [BOTTLENECK_CPU] = "CPU",
};

static void note_turn(Progress *progress, Bottleneck waiting_for, Usec now)
{
    if (progress->last_turn)
        progress->window.waited[progress->waiting_for] += now - progress->last_turn;
    progress->last_turn = now;
    progress->waiting_for = waiting_for;
}

static Bottleneck longest_wait(const ProgressWindow *window)
{
    Bottleneck longest = BOTTLENECK_NONE;
    for (Bottleneck each = 0; each < BOTTLENECKS; each++)
        if (window->waited[each] > window->waited[longest])
            longest = each;
    return longest;
}

static void update_rates(Progress *progress, const Activity *activity, Usec now)
{
    const ProgressWindow *window = &progress->window;
    const Usec elapsed = now - (window->began ? window->began : activity->run_started_at);
    if (elapsed <= 0 || (window->began && elapsed < RATE_WINDOW))
        return;
    const double seconds = (double)elapsed / SECONDS(1);
    const Usec cpu = (Usec)((double)clock() / CLOCKS_PER_SEC * SECONDS(1));
    const bool is_busy = (cpu - window->cpu) * 100 >= elapsed * BUSY_PERCENT;
    progress->request_rate = (double)(activity->run_requests - window->requests) / seconds;
    progress->byte_rate = (double)(activity->run_bytes - window->bytes) / seconds;
    progress->bottleneck = is_busy ? BOTTLENECK_CPU : longest_wait(window);
    progress->window = (ProgressWindow){
        .began = now, .cpu = cpu, .requests = activity->run_requests, .bytes = activity->run_bytes};
}

/* A crawl of many hosts slows down as they finish, so its present rate gives only a least time. */
static void append_time_left(GString *line, const Progress *progress, bool ends_with_queue,
                             int64_t hosts, Usec now)
{
    const Forecast *forecast = &progress->forecast;
    const Usec queue = ends_with_queue ? forecast_until_queue_is_empty(forecast) : USEC_NEVER;
    const Usec budget = forecast_until_pages(forecast, progress->settings->max_pages);
    const Usec work = MIN(queue, budget);
    const Usec allowed = progress->deadline == USEC_NEVER ? USEC_NEVER : progress->deadline - now;
    if (work < allowed)
        g_string_append_printf(line, "  %s %s left", hosts > 1 ? "at least" : "about",
                               units_duration(work).text);
    else if (allowed != USEC_NEVER && allowed > 0)
        g_string_append_printf(line, "  at most %s left", units_duration(allowed).text);
}

/* Whoever has changed the delay from its default knows of the option. */
static void advise_once(Progress *progress, int64_t queued, int64_t hosts)
{
    const Usec delay = progress->settings->delay;
    if (progress->has_advised || progress->bottleneck != BOTTLENECK_DELAY || hosts != 1 ||
        delay != SECONDS(1) || queued < LONG_CRAWL / delay)
        return;
    progress->has_advised = true;
    log_info("A site is asked once a second. If this one is yours, "
             "--delay 0 --host-connections 8 is much faster.");
}

/* The line is cut to the terminal's width, so what matters least comes last. */
static void show_line(Progress *progress, Db *db, const Activity *activity, const Outlook *outlook,
                      Usec now)
{
    const Tally tally = tally_read(db);
    const int64_t queued = tally.by_state[STATE_QUEUED];
    const int64_t hosts = activity->active_hosts;
    forecast_note(&progress->forecast, (ForecastSample){now, queued, outlook->pages});
    advise_once(progress, queued, hosts);

    g_autoptr(GString) line = g_string_new(units_duration(now - activity->run_started_at).text);
    g_string_append_printf(line, "  %s fetched, %s queued, %s failed  %.1f/s",
                           units_count(tally.by_state[STATE_FETCHED]).text,
                           units_count(queued).text, units_count(tally.by_state[STATE_FAILED]).text,
                           progress->request_rate);
    if (progress->bottleneck)
        g_string_append_printf(line, " (%s)", bottleneck_names[progress->bottleneck]);
    append_time_left(line, progress, outlook->ends_with_queue, hosts, now);
    log_progress("%s  %s/s  %s %s", line->str, units_size((int64_t)progress->byte_rate).text,
                 units_count(hosts).text, hosts == 1 ? "host" : "hosts");
}

void progress_show(Progress *progress, Db *db, Crawl *crawl, bool has_more_seeds, Usec now)
{
    log_step(NULL); /* the crawl is open */
    if (log_is_quiet())
        return;
    Outlook outlook = crawl_outlook(crawl, now);
    note_turn(progress, outlook.bottleneck, now);
    if (!log_progress_due())
        return;
    outlook.ends_with_queue &= !has_more_seeds && !progress->is_recrawl;
    update_rates(progress, crawl_activity(crawl), now);
    show_line(progress, db, crawl_activity(crawl), &outlook, now);
}
