#include "crawl/recrawl/timetable.h"

#include "crawl/pipeline/admit.h"

#include <math.h>

#define SITEMAP_INTERVAL DAYS(1)
#define MAX_RETRY_INTERVAL DAYS(1)
#define LEAST_RETRY_INTERVAL_FOREVER MINUTES(15)
#define FIRST_REVISIT_RANK 1e16

typedef struct {
    ChangeHistory history;
    double rate; /* 0 until it is asked for */
    bool dirty;
} Folder;

static Folder *folder_of(Recrawl *recrawl, const Url *url)
{
    size_t length = url->origin.length + url->path.length;
    while (length > 0 && url->text.data[length - 1] != '/')
        length--;
    g_autofree char *name = span_dup(span_slice(url->text, 0, length));
    Folder *folder = g_hash_table_lookup(recrawl->folders, name);
    if (!folder) {
        folder = g_new0(Folder, 1);
        folder->history = revisits_read_folder(recrawl->crawl->db, name);
        g_hash_table_insert(recrawl->folders, g_steal_pointer(&name), folder);
    }
    return folder;
}

static double prior_of(Folder *folder)
{
    if (folder->rate == 0)
        folder->rate = change_rate(&folder->history, CHANGE_RATE_UNKNOWN);
    return folder->rate;
}

void timetable_flush(Recrawl *recrawl)
{
    GHashTableIter iterator;
    gpointer name = NULL;
    gpointer value = NULL;
    g_hash_table_iter_init(&iterator, recrawl->folders);
    while (g_hash_table_iter_next(&iterator, &name, &value)) {
        const Folder *folder = value;
        if (folder->dirty)
            revisits_write_folder(recrawl->crawl->db, name, &folder->history);
    }
    g_hash_table_remove_all(recrawl->folders);
}

bool timetable_read(Recrawl *recrawl, UrlId id, const Url *url, Revisit *revisit)
{
    const bool stored = revisits_read(recrawl->crawl->db, id, revisit);
    /* A time in the future means that the system's clock has been set back. */
    revisit->visited_at = MIN(revisit->visited_at, recrawl->crawl->now);
    revisit->tried_at = MIN(revisit->tried_at, recrawl->crawl->now);
    const double importance = importance_of(recrawl->importance, id);
    if (importance > 0)
        revisit->outlook.importance = importance;
    if (revisit->visits <= 1)
        revisit->outlook.rate = prior_of(folder_of(recrawl, url));
    return stored;
}

void timetable_note_visit(Recrawl *recrawl, Revisit *revisit, const Url *url, bool changed)
{
    if (revisit->visits++ > 0) {
        const double days = to_days(recrawl->crawl->now - revisit->visited_at);
        Folder *folder = folder_of(recrawl, url);
        change_history_add(&revisit->history, days, changed);
        revisit->outlook.rate =
            change_rate_to_plan_by(&revisit->history, prior_of(folder), revisit->visits - 1);
        change_history_add(&folder->history, days, changed);
        folder->dirty = true;
    }
    revisit->visited_at = recrawl->crawl->now;
    revisit->failures = 0;
}

/* A page that has begun to fail is tried by the very next run, and then after as long again as it
 * has been failing. */
static Usec retry_interval(const Recrawl *recrawl, const Revisit *revisit, const UrlRow *row)
{
    Failing failing = {.since = revisit->tried_at};
    if (!failing_read(recrawl->crawl->db, row->id, &failing) &&
        !judgement_is_real(judgement_of(row->status, row->reason)))
        return MAX_RETRY_INTERVAL;
    const Usec least = recrawl->mode & RECRAWL_FOREVER ? LEAST_RETRY_INTERVAL_FOREVER : 1;
    return CLAMP(revisit->tried_at - failing.since, least, MAX_RETRY_INTERVAL);
}

static Usec planned_interval(const Recrawl *recrawl, const Revisit *revisit, const UrlRow *row)
{
    const RevisitPlan *plan = &recrawl->plan;
    if (row->flags & URL_SITEMAP)
        return MIN(SITEMAP_INTERVAL, recrawl->crawl->settings->max_interval);
    const double days = revisit->visits == 1
                            ? revisit_first_interval(plan, revisit->outlook, row->id)
                            : revisit_interval(plan, revisit->outlook);
    return (Usec)(days * DAYS(1));
}

Usec timetable_interval(const Recrawl *recrawl, const Revisit *revisit, const UrlRow *row)
{
    const Usec planned = planned_interval(recrawl, revisit, row);
    const bool in_doubt = revisit->tried_at > revisit->visited_at && row->state == STATE_FETCHED;
    return in_doubt ? MIN(planned, retry_interval(recrawl, revisit, row)) : planned;
}

void timetable_write(Recrawl *recrawl, const Revisit *revisit)
{
    revisits_write(recrawl->crawl->db, revisit);
    crawl_changed(recrawl->crawl);
    if (revisit->due)
        recrawl->first_due = MIN(recrawl->first_due, revisit->due);
}

/* Pages within a factor of four share a rank, and so go in the order of their rows. That spares
 * each table a seek for every page. */
double timetable_rank(double importance)
{
    return FIRST_REVISIT_RANK * (1 + exp2(-2 * floor(log2(importance) / 2)));
}

void timetable_queue(Crawl *crawl, const UrlRow *row, const Url *url, double rank)
{
    if (row->state != STATE_FETCHED && row->state != STATE_FAILED)
        return;
    UrlRow after = *row;
    after.flags = (row->flags | URL_DUE) & ~(unsigned)(URL_REVISITED | URL_PARKED);
    after.attempts = 0;
    after.rank = rank;
    admit_update(crawl, host_cache_get(crawl->hosts, url->host), row, &after);
}
