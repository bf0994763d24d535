#include "run/progress.h"

#include "base/log.h"
#include "base/units.h"
#include "store/tally.h"

/* Over less than this, a polite crawl's rate would flicker between nothing and a lot. */
#define RATE_WINDOW SECONDS(3)

static void update_rates(Progress *progress, const Activity *activity, Usec now)
{
    const bool first = progress->at == 0;
    const Usec elapsed = now - (first ? activity->run_started_at : progress->at);
    if (elapsed <= 0 || (!first && elapsed < RATE_WINDOW))
        return;
    const double seconds = (double)elapsed / SECONDS(1);
    *progress = (Progress){
        .at = now,
        .requests = activity->run_requests,
        .bytes = activity->run_bytes,
        .request_rate = (double)(activity->run_requests - progress->requests) / seconds,
        .byte_rate = (double)(activity->run_bytes - progress->bytes) / seconds,
    };
}

void progress_show(Progress *progress, Db *db, const Activity *activity, Usec now)
{
    log_step(NULL); /* the crawl is open */
    if (!log_progress_due())
        return;
    update_rates(progress, activity, now);
    const Tally tally = tally_read(db);
    log_progress("%s  %s fetched, %s queued, %s failed  %.1f/s, %s/s  %s %s",
                 units_duration(now - activity->run_started_at).text,
                 units_count(tally.by_state[STATE_FETCHED]).text,
                 units_count(tally.by_state[STATE_QUEUED]).text,
                 units_count(tally.by_state[STATE_FAILED]).text, progress->request_rate,
                 units_size((int64_t)progress->byte_rate).text,
                 units_count(activity->active_hosts).text,
                 activity->active_hosts == 1 ? "host" : "hosts");
}
