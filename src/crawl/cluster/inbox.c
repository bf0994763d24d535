/* Applies other nodes' notes. Applying one twice changes nothing. */
#include "base/decimal.h"
#include "crawl/cluster/node.h"
#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/scope_growth.h"
#include "web/domain.h"

static bool read_note(Span line, Note *note)
{
    note->kind = (NoteKind)line.data[0];
    note->text = span_slice(line, 1, line.length);
    for (size_t i = 0; i < G_N_ELEMENTS(note->numbers); i++) {
        note->numbers[i] = decimal_value(span_cut(&note->text, ' '));
        if (note->numbers[i] < 0)
            return false;
    }
    return note->text.length > 0;
}

static Arrival arrival_of(const Note *note)
{
    return (Arrival){
        .depth = (uint32_t)MIN(note->numbers[0], DEPTH_UNKNOWN),
        .flags = (unsigned)note->numbers[1] & SHARED_FLAGS,
        .flags_if_new = (unsigned)note->numbers[1] & URL_GROWN,
        .hops = (unsigned)note->numbers[2],
    };
}

static void hear_outcome(ClusterNode *node, const Note *note, const Url *url)
{
    Crawl *crawl = node->crawl;
    Arrival arrival = arrival_of(note);
    UrlRow before;
    const bool known = !(arrival.flags & URL_SITEMAP) && admit_find(crawl, url, &before);
    const bool counted =
        known && (before.flags & URL_SETTLED_ELSEWHERE || before.state == STATE_FETCHED);
    arrival.flags |= URL_SETTLED_ELSEWHERE;
    admit(crawl, url, &arrival);
    if (note->kind != NOTE_PAGE && !known)
        return;
    if (note->kind == NOTE_PAGE && !counted) {
        Host *host = host_cache_get(crawl->hosts, url->host);
        host->pages++;
        host_cache_touch(crawl->hosts, host);
    }
    if (known && before.depth < arrival.depth)
        outbox_tell_nearer(node, url->text, &before);
}

static void hear_nearer(Crawl *crawl, const Note *note, const Url *url)
{
    const Arrival arrival = arrival_of(note);
    UrlRow row;
    if (admit_find(crawl, url, &row) && row.state == STATE_FETCHED)
        admit_by_id(crawl, row.id, &arrival);
}

static bool hear_of_url(ClusterNode *node, const Note *note)
{
    Url url;
    if (!url_parse(note->text, NULL, NULL, node->heard_url, &url))
        return false;
    const Arrival arrival = arrival_of(note);
    if (note->kind == NOTE_URL)
        admit(node->crawl, &url, &arrival);
    else if (note->kind == NOTE_NEARER)
        hear_nearer(node->crawl, note, &url);
    else
        hear_outcome(node, note, &url);
    return true;
}

static bool hear_scope(Crawl *crawl, const Note *note)
{
    Span rest = note->text;
    const Span name = span_cut(&rest, '/');
    g_autofree char *site = span_dup(name);
    const ScopeRule rule = {
        .domain = domain_of(site),
        .site = site,
        .port = (unsigned)note->numbers[0],
        .prefix = span_slice(note->text, name.length, note->text.length),
        .prefix_only = note->numbers[1] != 0,
    };
    scope_growth_add_rule(crawl, &rule);
    return true;
}

static bool hear_pace(ClusterNode *node, const Note *note)
{
    Host *host = host_cache_get(node->crawl->hosts, note->text);
    Pace *pace = &host->pace;
    pace->crawl_delay = MAX(pace->crawl_delay, note->numbers[0]);
    const Usec pause_end = pace_end_of_pause(note->numbers[1], note->numbers[2], node->crawl->now);
    pace->not_before = MAX(pace->not_before, pause_end);
    outbox_note_pace_as_known(node, host);
    host_cache_touch(node->crawl->hosts, host);
    return true;
}

static bool hear_busy(Crawl *crawl, const Note *note)
{
    Host *host = host_cache_get(crawl->hosts, note->text);
    host->pace.rest_until = note->numbers[0] ? crawl->now + BUSY_FOR : 0;
    if (host->state == HOST_ACTIVE)
        host_cache_wake(crawl->hosts, host);
    return true;
}

static bool hear(ClusterNode *node, const Note *note)
{
    switch (note->kind) {
    case NOTE_URL:
    case NOTE_PAGE:
    case NOTE_SETTLED:
    case NOTE_NEARER:
        return hear_of_url(node, note);
    case NOTE_SCOPE:
        return hear_scope(node->crawl, note);
    case NOTE_PACE:
        return hear_pace(node, note);
    case NOTE_BUSY:
        return hear_busy(node->crawl, note);
    default:
        return false;
    }
}

void inbox_read(ClusterNode *node, Span notes)
{
    for (Span rest = notes; rest.length > 0;) {
        const Span line = span_cut(&rest, '\n');
        Note note = {0};
        const bool readable = line.length > 0 && read_note(line, &note);
        node->hearing = note.kind;
        if (!readable || !hear(node, &note))
            db_fail(node->crawl->db,
                    "the cluster's log in Redis holds something that no node wrote");
    }
    node->hearing = 0;
}
