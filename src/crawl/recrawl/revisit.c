#include "crawl/recrawl/revisit.h"

#include "base/hash.h"
#include "crawl/admit.h"
#include "crawl/record.h"
#include "crawl/recrawl/timetable.h"
#include "crawl/websub/discovery.h"
#include "store/warc.h"

/* A page is dead once it has failed this often, for this long, while other answers came in. */
#define DEAD_AFTER DAYS(14)
#define NETWORK_PROOF HOURS(1)
enum {
    DEAD_FAILURES = 5,
    MAX_MOVES = 10000
};

void revisit_add_validators(Crawl *crawl, Job *job, const UrlRow *row)
{
    /* A 304 would leave half a page as it is, for ever. */
    if (row->reason == REASON_TRUNCATED || row->reason == REASON_TIMEOUT)
        return;
    /* A 304 would leave the archive without the page. */
    if (crawl->settings->warc && !warc_copies_has(crawl->db, job->id))
        return;
    if (discovery_needs_body(crawl, job->id) || readers_need_body(crawl->readers, job->id))
        return;
    g_auto(Validators) validators = responses_validators(crawl->db, job->id);
    if (!validators.etag && !validators.last_modified)
        return;
    GPtrArray *lines = g_ptr_array_new();
    for (char **line = job->request.headers; line && *line; line++)
        g_ptr_array_add(lines, *line);
    if (validators.etag)
        g_ptr_array_add(lines, g_strconcat("If-None-Match: ", validators.etag, NULL));
    if (validators.last_modified)
        g_ptr_array_add(lines, g_strconcat("If-Modified-Since: ", validators.last_modified, NULL));
    g_ptr_array_add(lines, NULL);
    g_free(job->request.headers);
    job->request.headers = (char **)g_ptr_array_free(lines, FALSE);
}

typedef struct {
    Crawl *crawl;
    const Job *job;
    const UrlRow *row;
    Revisit revisit;
} Visit;

static Visit begin_visit(Crawl *crawl, const Job *job, const UrlRow *row)
{
    Visit visit = {.crawl = crawl, .job = job, .row = row};
    timetable_read(crawl, row->id, &job->request.url, &visit.revisit);
    return visit;
}

static void plan_next_visit(Visit *visit)
{
    Revisit *revisit = &visit->revisit;
    revisit->hinted = false;
    revisit->tried_at = visit->crawl->now;
    revisit->due = revisit->tried_at + timetable_interval(visit->crawl, revisit, visit->row);
    timetable_write(visit->crawl, revisit);
}

static void note_outcome(Visit *visit, bool changed)
{
    timetable_note_visit(visit->crawl, &visit->revisit, &visit->job->request.url, changed);
    plan_next_visit(visit);
}

static void log_change(const Visit *visit, ChangeKind kind)
{
    Crawl *crawl = visit->crawl;
    urls_note_change(crawl->urls);
    if (!visit->job->sitemap)
        changes_add(crawl->db, visit->row->id, crawl->now, kind);
}

static void keep_response(const Visit *visit)
{
    UrlRow after = *visit->row;
    after.flags &= ~(unsigned)URL_DUE;
    admit_update(visit->crawl, visit->job->site, visit->row, &after);
}

static void note_links_changed(Crawl *crawl)
{
    crawl->recrawl->links_changed = true;
    upkeep_note_links(crawl, true);
}

/* Counts a failure, unless it may be ours. True if it is the one that shows a live page dead. */
static bool proves_dead(Visit *visit)
{
    const Crawl *crawl = visit->crawl;
    Revisit *revisit = &visit->revisit;
    if (crawl->now - crawl->recrawl->last_response > NETWORK_PROOF)
        return false;
    if (revisit->failures++ == 0)
        revisit->failing_since = crawl->now;
    return visit->row->state == STATE_FETCHED && visit->row->status < 400 &&
           revisit->failures >= DEAD_FAILURES && crawl->now - revisit->failing_since >= DEAD_AFTER;
}

/* True if the old answer has been dropped, and the failure is to be recorded in its place. */
static bool handle_failure(Visit *visit)
{
    const bool dead = proves_dead(visit);
    if (!dead) {
        keep_response(visit);
        plan_next_visit(visit);
        return false;
    }
    visit->crawl->links -= responses_forget(visit->crawl->db, visit->row->id);
    log_change(visit, CHANGE_GONE);
    note_links_changed(visit->crawl);
    note_outcome(visit, true);
    return true;
}

void revisit_record_refusal(Crawl *crawl, const Job *job, const UrlRow *row, Reason reason,
                            bool parked)
{
    Visit visit = begin_visit(crawl, job, row);
    if (!reason_is_failure(reason) && !parked) {
        /* A rule now keeps us away, which says nothing about the page. */
        keep_response(&visit);
        visit.revisit.visited_at = crawl->now;
        plan_next_visit(&visit);
    } else if (handle_failure(&visit)) {
        record_refusal(crawl, job, row, reason, false);
    }
}

/* All that counts as a change. */
typedef struct {
    int status;
    uint64_t content;
    uint64_t links;
} Look;

/* Leaves the page's links in recrawl->links. */
static Look look_at(Crawl *crawl, UrlId id)
{
    Look look = {0};
    look.content = responses_digest(crawl->db, id, &look.status);
    GArray *links = crawl->recrawl->links;
    link_list_read(crawl->db, id, links);
    for (guint i = 0; i < links->len; i++) {
        const StoredLink *link = &g_array_index(links, StoredLink, i);
        const uint32_t facts[] = {link->target, link->kind, link->nofollow};
        /* A script's address often holds a token, like the script itself. */
        if (link->kind != LINK_ASSET)
            look.links = memo_key((Span){(const char *)facts, sizeof facts}, look.links);
    }
    return look;
}

static bool is_gone(int status)
{
    return status == 404 || status == 410;
}

static ChangeKind kind_of_change(int before, int after)
{
    if (is_gone(after) && !is_gone(before))
        return CHANGE_GONE;
    return after / 100 == 2 && (before == 0 || is_gone(before)) ? CHANGE_ADDED : CHANGE_MODIFIED;
}

static bool looks_the_same(const Look *a, const Look *b)
{
    return a->status == b->status && a->content == b->content && a->links == b->links;
}

/* A page that seemed to have moved may come back within the run, once a gate has set its cookie. */
static void withdraw_change_if_back(Crawl *crawl, UrlId id)
{
    g_autofree Look *before = NULL;
    if (!g_hash_table_steal_extended(crawl->recrawl->moved, GUINT_TO_POINTER(id), NULL,
                                     (gpointer *)&before))
        return;
    const Look now = look_at(crawl, id);
    if (looks_the_same(before, &now))
        changes_withdraw_last(crawl->db, id);
}

static void remember_move(Crawl *crawl, UrlId id, const Look *before)
{
    GHashTable *moved = crawl->recrawl->moved;
    if (g_hash_table_size(moved) >= MAX_MOVES)
        g_hash_table_remove_all(moved);
    g_hash_table_insert(moved, GUINT_TO_POINTER(id), g_memdup2(before, sizeof *before));
}

static void replace_response(Visit *visit, const Response *response)
{
    Crawl *crawl = visit->crawl;
    const UrlId id = visit->row->id;
    const Look before = look_at(crawl, id);
    const GArray *links = crawl->recrawl->links;
    anchors_recall(crawl->anchors, (const StoredLink *)(void *)links->data, links->len);
    crawl->links -= responses_forget(crawl->db, id);
    record_response(crawl, visit->job, visit->row, response);

    const Look after = look_at(crawl, id);
    const bool changed = !looks_the_same(&before, &after);
    if (before.status / 100 == 2 && after.status / 100 == 3)
        remember_move(crawl, id, &before);
    if (changed)
        log_change(visit, kind_of_change(before.status, after.status));
    if (before.links != after.links || crawl->settings->check & CHECK_ASSETS)
        note_links_changed(crawl);
    note_outcome(visit, changed);
}

/* Half a page would lose the other half's links. */
static bool is_passing_failure(const Crawl *crawl, const UrlRow *row, const Response *response)
{
    const bool cut_by_server = response->status / 100 == 2 && response->failure &&
                               response->body.length < (size_t)crawl->settings->max_size;
    return retry_policy(response->status, REASON_NONE) ||
           (cut_by_server && row->state == STATE_FETCHED && !row->reason);
}

void revisit_note_first_response(Crawl *crawl, const Job *job, const UrlRow *row, int status)
{
    crawl->recrawl->last_response = crawl->now;
    withdraw_change_if_back(crawl, row->id);
    upkeep_note_links(crawl, false);
    if (!crawl->setup.recrawl)
        return;
    crawl->recrawl->links_changed = true;
    Visit visit = begin_visit(crawl, job, row);
    if (status / 100 == 2 && !job->probe && row->id >= crawl->recrawl->first_new)
        log_change(&visit, CHANGE_ADDED);
    visit.revisit.visited_at = crawl->now;
    plan_next_visit(&visit);
}

void revisit_record_response(Crawl *crawl, const Job *job, const UrlRow *row,
                             const Response *response)
{
    crawl->recrawl->last_response = crawl->now;
    Visit visit = begin_visit(crawl, job, row);
    if (response->status == 304 && row->state == STATE_FETCHED) {
        responses_confirm(crawl->db, row->id, crawl->now);
        keep_response(&visit);
        note_outcome(&visit, false);
    } else if (!is_passing_failure(crawl, row, response)) {
        replace_response(&visit, response);
    } else if (handle_failure(&visit)) {
        record_response(crawl, job, row, response);
    }
}

void revisit_plan_sitemap(Crawl *crawl, const Job *job, const UrlRow *row)
{
    if (crawl->recrawl->first_new == 0)
        return;
    Visit visit = begin_visit(crawl, job, row);
    visit.revisit.visited_at = crawl->now;
    plan_next_visit(&visit);
}
