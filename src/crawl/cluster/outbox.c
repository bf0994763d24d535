/* Makes notes of what this node learns, and keeps them until Redis has them. */
#include "base/decimal.h"
#include "base/hash.h"
#include "crawl/cluster/node.h"

/* Notes beyond this size are written to the outbox table before the commit, and one report carries
 * about this much. */
#define BATCH_SIZE ((size_t)256 << 10)

static void append_number(GString *text, int64_t number)
{
    DecimalBuffer buffer;
    const Span digits = decimal_of(number, &buffer);
    g_string_append_len(text, digits.data, (gssize)digits.length);
    g_string_append_c(text, ' ');
}

static void write_batch(ClusterNode *node, unsigned log, GString **notes)
{
    if ((*notes)->len == 0)
        return;
    cluster_add_batch(node->crawl->db, ++node->record.written, log, span_of_string(*notes));
    /* Any one buffer may grow large, but all of them must not stay so. */
    g_string_free(*notes, TRUE);
    *notes = g_string_new(NULL);
}

/* The common log goes first, so that a URL does not arrive before the scope that admits it. */
static void write_news(ClusterNode *node)
{
    for (unsigned log = LOGS; log-- > 0;)
        write_batch(node, log, &node->logs[log].news);
    node->news_size = 0;
}

void outbox_add(ClusterNode *node, unsigned log, const Note *note)
{
    const bool is_outcome =
        note->kind == NOTE_PAGE || note->kind == NOTE_SETTLED || note->kind == NOTE_BUSY;
    GString *notes = is_outcome ? node->logs[log].outcomes : node->logs[log].news;
    const size_t before = notes->len;
    g_string_append_c(notes, (char)note->kind);
    for (size_t i = 0; i < G_N_ELEMENTS(note->numbers); i++)
        append_number(notes, note->numbers[i]);
    g_string_append_len(notes, note->text.data, (gssize)note->text.length);
    g_string_append_c(notes, '\n');

    node->has_notes = true;
    node->news_size += is_outcome ? 0 : notes->len - before;
    if (node->news_size > BATCH_SIZE)
        write_news(node);
    crawl_commit_within(node->crawl, COMMIT_INTERVAL);
}

void outbox_flush(ClusterNode *node)
{
    cluster_drop_batches(node->crawl->db, node->record.acknowledged);
    write_news(node);
    for (unsigned log = 0; log < LOGS; log++)
        write_batch(node, log, &node->logs[log].outcomes);
    node->has_notes = false;
}

bool outbox_is_empty(const ClusterNode *node)
{
    return !node->has_notes && node->record.acknowledged == node->record.written;
}

typedef struct {
    ClusterNode *node;
    json_t *logs;
    GPtrArray *batches;
    size_t size;
} Load;

static bool load_batch(int64_t id, unsigned log, Span notes, void *user)
{
    Load *load = user;
    json_array_append_new(load->logs, json_integer(log));
    g_ptr_array_add(load->batches, span_dup(notes));
    load->node->sending = id;
    load->size += notes.length;
    return load->size < BATCH_SIZE;
}

void outbox_fill_report(ClusterNode *node, ClusterReport *report)
{
    Load load = {.node = node, .logs = json_array(), .batches = report->batches};
    node->sending = node->record.acknowledged;
    cluster_each_batch(node->crawl->db, node->sending + 1, node->committed, load_batch, &load);
    json_object_set_new(report->fields, "logs", load.logs);
    json_object_set_new(report->fields, "sent", json_integer(node->sending));
}

/* NOTE_URL leaves the URL open to the host's next owner. That includes a URL that was given up
 * while its server was down. */
static NoteKind kind_for(const UrlRow *row)
{
    if (row->state == STATE_QUEUED || row->flags & URL_PARKED)
        return NOTE_URL;
    if (row->state == STATE_FETCHED && !(row->flags & (URL_PROBED | URL_SITEMAP)))
        return NOTE_PAGE;
    const bool settled = row->state != STATE_SKIPPED || row->reason == REASON_ROBOTS ||
                         row->reason == REASON_PRIVATE;
    return settled ? NOTE_SETTLED : NOTE_URL;
}

/* Whether a skipped URL is kept from the other nodes. One that was skipped as too deep, say, is
 * sent, since its owner may know a shorter path. Nothing that they know would change these reasons;
 * if this node later changes its mind, it sends the URL then. */
static bool stays_here(const UrlRow *row)
{
    return row->reason == REASON_SCOPE || reason_is_trap(row->reason) ||
           row->reason == REASON_LONG_URL;
}

static Note note_of(NoteKind kind, Span url, const UrlRow *row)
{
    return (Note){kind, {row->depth, row->flags & (SHARED_FLAGS | URL_GROWN), row->hops}, url};
}

void outbox_tell_row(ClusterNode *node, unsigned log, Span url, const UrlRow *row)
{
    const Note note = note_of(kind_for(row), url, row);
    if (!stays_here(row))
        outbox_add(node, log, &note);
}

void outbox_tell_nearer(ClusterNode *node, Span url, const UrlRow *row)
{
    const Note note = note_of(NOTE_NEARER, url, row);
    outbox_add(node, COMMON_LOG, &note);
}

/* Whether a row is changing because of a note that is being applied. The log has that change
 * already, so it is not sent back. A scope rule is different: the URLs that it lets in are news. */
static bool is_echo(const ClusterNode *node)
{
    return node->hearing && node->hearing != NOTE_SCOPE;
}

void outbox_tell_new_url(void *state, const Host *host, Span url, const UrlRow *row)
{
    ClusterNode *node = state;
    if (!is_echo(node))
        outbox_tell_row(node, partition_of(host), url, row);
}

static bool is_news(const UrlRow *before, const UrlRow *after)
{
    return after->depth < before->depth || after->flags & ~before->flags & SHARED_FLAGS ||
           stays_here(before) || (kind_for(after) != NOTE_URL && kind_for(before) == NOTE_URL);
}

void outbox_tell_change(void *state, const Host *host, const UrlRow *before, const UrlRow *after)
{
    ClusterNode *node = state;
    const bool news = !is_echo(node) && !stays_here(after) && is_news(before, after);
    const bool nearer = before->flags & URL_SETTLED_ELSEWHERE && after->depth < before->depth &&
                        node->hearing != NOTE_NEARER;
    UrlRow stored;
    if (!(news || nearer) || !urls_get(node->crawl->urls, after->id, &stored, node->url))
        return;
    if (news)
        outbox_tell_row(node, partition_of(host), span_of_string(node->url), after);
    if (nearer)
        outbox_tell_nearer(node, span_of_string(node->url), after);
}

void outbox_tell_scope(void *state, const ScopeRule *rule)
{
    ClusterNode *node = state;
    if (node->hearing)
        return;
    g_autofree char *text = g_strdup_printf("%s%.*s", rule->site, SPAN_ARGS(rule->prefix));
    outbox_add(node, COMMON_LOG,
               &(Note){NOTE_SCOPE, {rule->port, rule->prefix_only}, span_of(text)});
}

/* 0 for a host that has asked for nothing. */
static uint64_t digest_of_pace(const Pace *pace)
{
    const Usec asked[] = {pace->crawl_delay, pace->not_before};
    return asked[0] || asked[1] ? memo_key((Span){(const char *)asked, sizeof asked}, 0) : 0;
}

static uint64_t key_of(const Host *host)
{
    return memo_key(span_of(host->name), hash_secret());
}

void outbox_note_pace_as_known(ClusterNode *node, const Host *host)
{
    memo_put(&node->told_paces, key_of(host), digest_of_pace(&host->pace));
}

void outbox_add_pace(ClusterNode *node, const Host *host)
{
    const Pace *pace = &host->pace;
    const Note note = {
        NOTE_PACE, {pace->crawl_delay, pace->not_before, pace->last_start}, span_of(host->name)};
    outbox_add(node, partition_of(host), &note);
    outbox_note_pace_as_known(node, host);
}

void outbox_tell_pace(void *state, const Host *host)
{
    ClusterNode *node = state;
    uint64_t told = 0;
    if (!memo_get(&node->told_paces, key_of(host), &told))
        told = 0;
    if (digest_of_pace(&host->pace) != told)
        outbox_add_pace(node, host);
}
