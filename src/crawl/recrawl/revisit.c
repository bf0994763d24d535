#include "crawl/recrawl/revisit.h"

#include "base/hash.h"
#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/record.h"
#include "crawl/pipeline/sitemaps.h"
#include "crawl/pipeline/url_request.h"
#include "crawl/recrawl/noise.h"
#include "crawl/recrawl/suspicion.h"
#include "crawl/recrawl/timetable.h"
#include "crawl/recrawl/upkeep.h"
#include "store/readers/page_content.h"
#include "store/warc.h"

/* A page is dead once it has failed this often, for this long, while other responses came in. */
#define DEAD_AFTER DAYS(14)
#define NETWORK_PROOF HOURS(1)
enum {
    DEAD_FAILURES = 5,
    MAX_MOVES = 10000
};

void revisit_add_validators(Crawl *crawl, Job *job, const UrlRow *row)
{
    /* A copy that was cut short is asked for unconditionally, or a 304 would keep it for ever. */
    if (judgement_of(row->status, row->reason) != JUDGEMENT_WHOLE)
        return;
    if (extensions_need_body(crawl, job->id) || readers_need_body(crawl->readers, job->id))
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
    Recrawl *recrawl;
    Crawl *crawl;
    const Job *job;
    const UrlRow *row;
    Judgement kept; /* of the response or failure that is stored */
    WatchedVisit watched;
    Revisit revisit;
} Visit;

static Visit begin_visit(Recrawl *recrawl, const Job *job, const UrlRow *row)
{
    Visit visit = {
        .recrawl = recrawl,
        .crawl = recrawl->crawl,
        .job = job,
        .row = row,
        .kept = judgement_of(row->status, row->reason),
        .watched = {.id = row->id,
                    .host = row->host,
                    .url = &job->request.url,
                    .now = recrawl->crawl->now},
    };
    held_drop(recrawl->crawl->db, row->id);
    timetable_read(recrawl, row->id, &job->request.url, &visit.revisit);
    visit.watched.expects_change = visit.revisit.hinted || row->rank == PUSHED_RANK;
    return visit;
}

static bool is_sitemap(const Visit *visit)
{
    return visit->row->flags & URL_SITEMAP;
}

static void plan_next_visit(Visit *visit)
{
    Revisit *revisit = &visit->revisit;
    revisit->hinted = false;
    revisit->tried_at = visit->crawl->now;
    revisit->due = revisit->tried_at + timetable_interval(visit->recrawl, revisit, visit->row);
    timetable_write(visit->recrawl, revisit);
}

static void note_outcome(Visit *visit, bool changed)
{
    timetable_note_visit(visit->recrawl, &visit->revisit, &visit->job->request.url, changed);
    plan_next_visit(visit);
}

static void log_change(const Visit *visit, ChangeKind kind)
{
    Crawl *crawl = visit->crawl;
    urls_note_change(crawl->urls);
    if (!is_sitemap(visit))
        changes_add(crawl->db, visit->row->id, crawl->now, kind);
}

static void keep_response(const Visit *visit)
{
    UrlRow after = *visit->row;
    after.flags &= ~(unsigned)URL_DUE;
    admit_update(visit->crawl, visit->job->host, visit->row, &after);
}

static void note_links_changed(const Visit *visit)
{
    visit->recrawl->links_changed = true;
    upkeep_note_links(visit->recrawl, visit->row->id, true);
}

/* Whether the visit is evidence for or against an outage of its host. That takes a good copy that
 * could be lost, which a probe does not have. */
static bool is_watched(const Visit *visit)
{
    return !visit->job->kind->is_probe && judgement_is_real(visit->kept);
}

static void note_fine(const Visit *visit)
{
    if (is_watched(visit) && visit->row->status / 100 == 2)
        host_watch_note_fine(visit->recrawl->watch, &visit->watched);
}

/* Counts a failure, unless no host has responded for an hour, when our own network may be at fault.
 * True if a good page has now failed often and long enough to count as gone. */
static bool proves_dead(Visit *visit)
{
    const Crawl *crawl = visit->crawl;
    Revisit *revisit = &visit->revisit;
    if (crawl->now - visit->recrawl->last_response > NETWORK_PROOF)
        return false;
    if (revisit->failures++ == 0)
        revisit->failing_since = crawl->now;
    return visit->row->state == STATE_FETCHED && visit->row->status < 400 &&
           revisit->failures >= DEAD_FAILURES && crawl->now - revisit->failing_since >= DEAD_AFTER;
}

/* The visit has brought nothing that could replace a good copy. True if the old outcome has been
 * dropped, and the failure is to be recorded in its place. */
static bool handle_failure(Visit *visit, int status, Reason reason)
{
    Crawl *crawl = visit->crawl;
    const Failing failing = failing_of(status, reason, crawl->now);
    /* A bot wall or our proxy hides a page for as long as it likes, but never shows it dead. */
    const bool is_hidden =
        failing.judgement == JUDGEMENT_CHALLENGE || failing.judgement == JUDGEMENT_OURS;
    if (is_hidden || !proves_dead(visit)) {
        failing_write(crawl->db, visit->row->id, &failing);
        if (is_watched(visit) && !is_sitemap(visit))
            host_watch_note_failure(visit->recrawl->watch, &visit->watched, &failing);
        keep_response(visit);
        plan_next_visit(visit);
        return false;
    }
    crawl->totals.links -= responses_forget(crawl->db, visit->row->id);
    log_change(visit, CHANGE_GONE);
    note_links_changed(visit);
    note_outcome(visit, true);
    return true;
}

/* One failure takes the place of another, such as a 500 that of a 403. That is no change. */
static void drop_earlier_failure(Visit *visit)
{
    responses_forget(visit->crawl->db, visit->row->id);
    plan_next_visit(visit);
}

void revisit_record_refusal(Recrawl *recrawl, const Job *job, const UrlRow *row, Reason reason,
                            bool parked)
{
    Visit visit = begin_visit(recrawl, job, row);
    const bool has_copy = judgement_is_real(visit.kept);
    if (!reason_is_failure(reason) && (!parked || !has_copy)) {
        /* A rule such as robots.txt now forbids the request. The page may be unchanged, so its copy
         * stays. */
        keep_response(&visit);
        visit.revisit.visited_at = recrawl->crawl->now;
        plan_next_visit(&visit);
    } else if (has_copy) {
        if (handle_failure(&visit, 0, reason))
            record_refusal(recrawl->crawl, job, row, reason, false);
    } else if (judgement_replaces(judgement_of(0, reason), visit.kept)) {
        drop_earlier_failure(&visit);
        record_refusal(recrawl->crawl, job, row, reason, false);
    } else {
        keep_response(&visit);
        plan_next_visit(&visit);
    }
}

/* All that counts as a change. */
typedef struct {
    int status;
    uint64_t content;
    uint64_t links;
    uint64_t main_content; /* 0 unless it is kept */
} Look;

/* Leaves the page's links in recrawl->links. */
static Look look_at(Recrawl *recrawl, UrlId id)
{
    Look look = {.main_content = page_content_digest(recrawl->crawl->db, id)};
    look.content = responses_digest(recrawl->crawl->db, id, &look.status);
    GArray *links = recrawl->links;
    link_list_read(recrawl->crawl->db, id, links);
    for (guint i = 0; i < links->len; i++) {
        const StoredLink *link = &g_array_index(links, StoredLink, i);
        const uint32_t facts[] = {link->target, link->kind, link->nofollow};
        /* A script's address often holds a token, like the script itself. */
        if (link->kind != LINK_ASSET)
            look.links = memo_key((Span){(const char *)facts, sizeof facts}, look.links);
    }
    return look;
}

static ChangeKind kind_of_change(Judgement before, int status)
{
    if (judgement_of(status, REASON_NONE) == JUDGEMENT_GONE && before != JUDGEMENT_GONE)
        return CHANGE_GONE;
    const bool was_there = before == JUDGEMENT_WHOLE || before == JUDGEMENT_CUT;
    return status / 100 == 2 && !was_there ? CHANGE_ADDED : CHANGE_MODIFIED;
}

/* Where the main content is kept, a new date in the footer or link in the sidebar is no change. */
static bool looks_the_same(const Look *a, const Look *b)
{
    if (a->main_content && b->main_content)
        return a->status == b->status && a->main_content == b->main_content;
    return a->status == b->status && a->content == b->content && a->links == b->links;
}

/* A page that seemed to have moved may come back within the run, once a gate has set its cookie. */
static void withdraw_change_if_back(Recrawl *recrawl, UrlId id)
{
    g_autofree Look *before = NULL;
    if (!g_hash_table_steal_extended(recrawl->moved, GUINT_TO_POINTER(id), NULL,
                                     (gpointer *)&before))
        return;
    const Look now = look_at(recrawl, id);
    if (looks_the_same(before, &now))
        changes_withdraw_last(recrawl->crawl->db, id);
}

static void remember_move(Recrawl *recrawl, UrlId id, const Look *before)
{
    GHashTable *moved = recrawl->moved;
    if (g_hash_table_size(moved) >= MAX_MOVES)
        g_hash_table_remove_all(moved);
    g_hash_table_insert(moved, GUINT_TO_POINTER(id), g_memdup2(before, sizeof *before));
}

static void replace_response(Visit *visit, const Response *response, const Content *content)
{
    Crawl *crawl = visit->crawl;
    const UrlId id = visit->row->id;
    const StoredOutline old_outline = responses_outline(crawl->db, id);
    const Look before = look_at(visit->recrawl, id);
    const GArray *links = visit->recrawl->links;
    anchors_recall(crawl->anchors, (const StoredLink *)(void *)links->data, links->len);
    crawl->totals.links -= responses_forget(crawl->db, id);
    record_response(crawl, visit->job, visit->row, response, content);

    const Look after = look_at(visit->recrawl, id);
    bool changed = !looks_the_same(&before, &after);
    if (changed) {
        const StoredOutline outline = responses_outline(crawl->db, id);
        changed = !noise_explains(&old_outline, &outline, response);
    }
    if (before.status / 100 == 2 && after.status / 100 == 3)
        remember_move(visit->recrawl, id, &before);
    if (changed)
        log_change(visit, kind_of_change(visit->kept, after.status));
    if (before.links != after.links || settings_want_requisites(crawl->settings))
        note_links_changed(visit);
    /* Links outside the main content lead to new pages too, so they count for the next visit. */
    note_outcome(visit, changed || (after.main_content && before.links != after.links));
}

void revisit_note_first_response(Recrawl *recrawl, const Job *job, const UrlRow *row)
{
    Crawl *crawl = recrawl->crawl;
    recrawl->last_response = crawl->now;
    withdraw_change_if_back(recrawl, row->id);
    upkeep_note_links(recrawl, row->id, false);
    UrlRow now;
    if (!recrawl->mode || !urls_get(crawl->urls, row->id, &now, NULL))
        return;
    recrawl->links_changed = true;
    Visit visit = begin_visit(recrawl, job, &now);
    const bool is_new = row->id >= recrawl->first_new || changes_last_is_gone(crawl->db, row->id);
    if (now.status / 100 == 2 && judgement_is_real(visit.kept) && !job->kind->is_probe && is_new)
        log_change(&visit, CHANGE_ADDED);
    visit.revisit.visited_at = crawl->now;
    plan_next_visit(&visit);
}

/* The fields of a 304 replace the stored ones (RFC 9111, 4.3.4). A new noindex is simply noted.
 * What a new nofollow or a lifted noindex means depends on the page, so that stays due, to be asked
 * for whole. */
static void confirm_response(Visit *visit, const Response *response)
{
    Db *db = visit->crawl->db;
    const UrlId id = visit->row->id;
    bool changed = false;
    if (response_field(response, SPAN("x-robots-tag")).data) {
        const Directives before = responses_outline(db, id).header_directives;
        const Directives after = record_header_directives(response);
        const bool needs_page = before.nofollow != after.nofollow || before.noindex > after.noindex;
        if (needs_page && responses_drop_validators(db, id))
            return;
        int status = 0;
        const uint64_t digest = responses_digest(db, id, &status);
        responses_set_header_directives(db, id, after);
        changed = responses_digest(db, id, &status) != digest;
    }
    if (changed)
        log_change(visit, CHANGE_MODIFIED);
    note_fine(visit);
    failing_clear(db, id);
    responses_confirm(db, id, visit->crawl->now);
    keep_response(visit);
    note_outcome(visit, changed);
}

/* True if the response is not to be recorded now. `content` may be read anew. */
static bool holds_back(Visit *visit, const Response *response, Content *content)
{
    Turn turn;
    if (!is_watched(visit) || visit->recrawl->mode & RECRAWL_ACCEPTS_OUTAGES ||
        !suspicion_falls_on(visit->recrawl, &visit->watched, visit->row, response, content,
                            &turn)) {
        note_fine(visit);
        return false;
    }
    if (is_sitemap(visit))
        turn.was = 0;
    if (!host_watch_hold(visit->recrawl->watch, &visit->watched, &turn, response))
        return false;
    keep_response(visit);
    plan_next_visit(visit);
    return true;
}

void revisit_record_response(Recrawl *recrawl, const Job *job, const UrlRow *row,
                             const Response *response)
{
    Crawl *crawl = recrawl->crawl;
    recrawl->last_response = crawl->now;
    Visit visit = begin_visit(recrawl, job, row);
    if (response->status == 304 && row->state == STATE_FETCHED) {
        confirm_response(&visit, response);
        return;
    }
    const MimeType type = mime_of_response(response);
    Content content = parser_read(crawl->parser, response, &type, false);
    const Reason reason = content_reason(&content, response->status);
    /* A page that has outgrown --max-size is as whole as it will ever be. */
    const Judgement judgement =
        content.is_cut_by_us ? JUDGEMENT_WHOLE : judgement_of(response->status, reason);
    if (!judgement_replaces(judgement, visit.kept)) {
        if (handle_failure(&visit, response->status, reason))
            record_response(crawl, job, row, response, &content);
    } else if (!judgement_is_real(judgement)) {
        drop_earlier_failure(&visit);
        record_response(crawl, job, row, response, &content);
    } else if (!holds_back(&visit, response, &content)) {
        replace_response(&visit, response, &content);
    }
}

/* Any other response to a sitemap drops no entry unless it is itself a whole sitemap. */
bool revisit_hold_sitemap(Recrawl *recrawl, const Job *job, const UrlRow *row,
                          const Response *response)
{
    const bool drops_entries = judgement_of(response->status, REASON_NONE) == JUDGEMENT_GONE ||
                               response_redirects(response);
    Visit visit = begin_visit(recrawl, job, row);
    return drops_entries && holds_back(&visit, response, &(Content){0});
}

void revisit_release(Recrawl *recrawl, UrlId id, const Response *response)
{
    g_autoptr(Job) job = job_new(&page_kind, NULL, SPAN(""));
    UrlRow row;
    if (!urls_get(recrawl->crawl->urls, id, &row, job->url) || row.state != STATE_FETCHED ||
        url_row_is_waiting(&row))
        return;
    job_url_changed(job);
    job->id = id;
    job->host = host_cache_get(recrawl->crawl->hosts, job->request.url.host);
    if (row.flags & URL_SITEMAP) {
        job->kind = &sitemap_kind;
        sitemaps_record_late(recrawl->crawl, g_steal_pointer(&job), response);
        return;
    }
    Visit visit = begin_visit(recrawl, job, &row);
    replace_response(&visit, response, NULL);
}

void revisit_plan_sitemap(Recrawl *recrawl, const Job *job, const UrlRow *row)
{
    if (recrawl->first_new == 0)
        return;
    Visit visit = begin_visit(recrawl, job, row);
    visit.revisit.visited_at = recrawl->crawl->now;
    plan_next_visit(&visit);
}
