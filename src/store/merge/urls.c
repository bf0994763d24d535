/* A URL that several inputs know gets the flags of all of them, and the outcome of one. */
#include "store/urls.h"
#include "base/log.h"
#include "store/doubts.h"
#include "store/merge/watch.h"
#include "store/recrawl/revisits.h"
#include "store/responses.h"

/* The flags that belong to an outcome. The others say how the URL was discovered. */
#define OUTCOME_FLAGS ((unsigned)(URL_PARKED | URL_PROBED | URL_DUE | URL_GROWN))

/* Outcomes, from least to most informative. The more informative one wins. */
typedef enum {
    WORTH_UNLINKED,
    WORTH_UNTRIED, /* skipped by a rule, which is applied again after the merge */
    WORTH_QUEUED,
    WORTH_REFUSED,
    WORTH_FAILED,
    WORTH_PROBED,
    WORTH_FETCHED,
} Worth;

static Worth worth_of(const UrlRow *row)
{
    switch (row->state) {
    case STATE_FETCHED:
        return row->flags & URL_PROBED ? WORTH_PROBED : WORTH_FETCHED;
    case STATE_FAILED:
        return WORTH_FAILED;
    case STATE_QUEUED:
        return WORTH_QUEUED;
    default:
        if (row->reason == REASON_UNLINKED)
            return WORTH_UNLINKED;
        return url_row_was_refused_at_its_turn(row) ? WORTH_REFUSED : WORTH_UNTRIED;
    }
}

/* A recrawl that finds a page unchanged has fetched it too. */
static Usec fetch_time(Db *db, UrlId id)
{
    return db_scalar(db,
                     "SELECT max(coalesce((SELECT fetched_at FROM response WHERE id = ?1), 0),"
                     " coalesce((SELECT visited_at FROM revisit WHERE id = ?1), 0))",
                     DB_ARGS(DB_INT(id)));
}

static Judgement judgement_of_row(const UrlRow *row)
{
    return judgement_of(row->status, row->reason);
}

/* As in a recrawl: the later one, unless it is a failure or half a page and the earlier is good. A
 * probe has only a status, so it gives way to any real response of a full fetch. */
static bool later_wins(const Outcome *later, const Outcome *earlier)
{
    const Judgement of_later = judgement_of_row(later->row);
    const Judgement of_earlier = judgement_of_row(earlier->row);
    if (worth_of(later->row) != worth_of(earlier->row) &&
        judgement_is_real(of_later) == judgement_is_real(of_earlier))
        return worth_of(later->row) > worth_of(earlier->row);
    return judgement_replaces(of_later, of_earlier);
}

typedef struct {
    MergeSource *source;
    UrlTable *input;
    UrlTable *output;
    MergeWatch *watch;
    GString *key;
} Join;

typedef struct {
    bool is_held; /* the watch will give the verdict */
    bool theirs_wins;
    Failing failing; /* set if a good copy has beaten a later failure */
} Choice;

static bool theirs_is_later(const MergeSource *source, const UrlRow *theirs, const UrlRow *ours,
                            Outcome *later, Outcome *earlier)
{
    const Outcome their = {source->input, theirs, fetch_time(source->input, theirs->id)};
    const Outcome our = {source->output, ours, fetch_time(source->output, ours->id)};
    *later = their.time > our.time ? their : our;
    *earlier = their.time > our.time ? our : their;
    return later->row == theirs;
}

static Choice choose(const Join *join, const UrlRow *theirs, const UrlRow *ours)
{
    if (worth_of(theirs) < WORTH_FAILED || worth_of(ours) < WORTH_FAILED)
        return (Choice){.theirs_wins = worth_of(theirs) > worth_of(ours)};
    Outcome later;
    Outcome earlier;
    const bool is_later = theirs_is_later(join->source, theirs, ours, &later, &earlier);
    if (later_wins(&later, &earlier))
        return (Choice){.is_held = merge_watch_holds(join->watch, &later, &earlier),
                        .theirs_wins = is_later};
    Choice choice = {.theirs_wins = !is_later};
    if (!judgement_replaces(judgement_of_row(later.row), judgement_of_row(earlier.row)))
        choice.failing = failing_of(later.row->status, later.row->reason, later.time);
    return choice;
}

static void forget_outcome(Db *output, UrlId id)
{
    const int64_t links = responses_forget(output, id);
    if (links > 0)
        db_set_meta(output, META_LINKS, db_meta(output, META_LINKS) - links);
    doubts_write(output, id, NULL);
    revisits_forget(output, id);
}

static void join_row(const Join *join, const UrlRow *theirs, const UrlRow *ours,
                     const Choice *choice)
{
    Db *output = join->source->output;
    const bool wins = choice->theirs_wins;
    UrlRow row = wins ? *theirs : *ours;
    row.id = ours->id;
    row.flags |= (theirs->flags | ours->flags) & ~OUTCOME_FLAGS;
    row.hops = MIN(theirs->hops, ours->hops);
    row.depth = ours->depth;
    row.parent = ours->parent ? ours->parent : theirs->parent;
    if (wins && worth_of(ours) >= WORTH_FAILED)
        forget_outcome(output, ours->id);
    if (choice->failing.since)
        failing_write(output, ours->id, &choice->failing);
    if (wins || row.flags != ours->flags || row.hops != ours->hops || row.parent != ours->parent)
        urls_update(join->output, ours, &row);
    id_map_set(&join->source->urls, theirs->id, ours->id | (wins ? ID_WINS : 0));
}

/* Gives the row the output's ids. A parent that comes later in the table has no new id yet, and is
 * dropped. That happens only on a path from a seed, and those paths are recomputed after the
 * merge. */
static bool translate(const MergeSource *source, UrlRow *row, GString *key)
{
    if (row->flags & URL_SITEMAP)
        g_string_prepend(key, SITEMAP_KEY_PREFIX);
    row->host = id_map_get(&source->hosts, row->host);
    row->parent = id_map_get(&source->urls, row->parent);
    row->flags &= ~(unsigned)URL_SETTLED_ELSEWHERE;
    if (!row->host)
        db_fail_as_damaged(source->input, "a URL's host has vanished");
    return row->host != 0;
}

static bool read_theirs(const Join *join, UrlId id, UrlRow *row)
{
    return urls_get(join->input, id, row, join->key) && translate(join->source, row, join->key);
}

static void join_held_row(UrlId id, const Failing *outage, void *user)
{
    const Join *join = user;
    UrlRow theirs;
    UrlRow ours;
    if (!read_theirs(join, id, &theirs) ||
        !urls_get(join->output, id_map_get(&join->source->urls, id), &ours, NULL))
        return;
    Outcome later;
    Outcome earlier;
    const bool is_later = theirs_is_later(join->source, &theirs, &ours, &later, &earlier);
    const Choice choice = outage ? (Choice){.theirs_wins = !is_later, .failing = *outage}
                                 : (Choice){.theirs_wins = is_later};
    join_row(join, &theirs, &ours, &choice);
}

static void join_or_hold(const Join *join, const UrlRow *theirs, const UrlRow *ours)
{
    const Choice choice = choose(join, theirs, ours);
    if (choice.is_held)
        id_map_set(&join->source->urls, theirs->id, ours->id);
    else
        join_row(join, theirs, ours, &choice);
}

void merge_urls(MergeSource *source)
{
    g_autoptr(UrlTable) input = urls_open(source->input);
    g_autoptr(UrlTable) output = urls_open(source->output);
    g_autoptr(MergeWatch) watch = merge_watch_new(source);
    g_autoptr(GString) key = g_string_new(NULL);
    Join join = {source, input, output, watch, key};
    const bool is_first = urls_last_id(output) == 0;
    for (UrlId id = 1; id <= source->urls.last; id++) {
        log_count(id, source->urls.last);
        UrlRow theirs;
        UrlRow ours;
        if (!read_theirs(&join, id, &theirs))
            continue;
        if (!is_first && urls_find(output, span_of_string(key), &ours)) {
            join_or_hold(&join, &theirs, &ours);
        } else {
            urls_add(output, span_of_string(key), &theirs);
            id_map_set(&source->urls, id, theirs.id | ID_WINS);
        }
    }
    merge_watch_conclude(watch, join_held_row, &join);
    urls_flush(output);
}
