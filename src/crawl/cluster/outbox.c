/* Makes notes of what this node learns, and keeps them until Redis has them. */
#include "base/decimal.h"
#include "crawl/cluster/node.h"

/* News beyond this go to the outbox before the commit, and a report takes about this much. */
#define PARCEL_SIZE ((size_t)256 << 10)

static void append_number(GString *text, int64_t number)
{
    DecimalBuffer buffer;
    const Span digits = decimal_of(number, &buffer);
    g_string_append_len(text, digits.data, (gssize)digits.length);
    g_string_append_c(text, ' ');
}

static void write_parcel(Crawl *crawl, unsigned log, GString **notes)
{
    if ((*notes)->len == 0)
        return;
    cluster_add_parcel(crawl->db, ++crawl->node->record.written, log, span_of_string(*notes));
    /* Any one buffer may grow large, but all of them must not stay so. */
    g_string_free(*notes, TRUE);
    *notes = g_string_new(NULL);
}

/* The common log goes first, so that a URL does not arrive before the scope that admits it. */
static void write_news(Crawl *crawl)
{
    for (unsigned log = LOGS; log-- > 0;)
        write_parcel(crawl, log, &crawl->node->logs[log].news);
    crawl->node->news_size = 0;
}

void outbox_add(Crawl *crawl, unsigned log, const Note *note)
{
    ClusterNode *node = crawl->node;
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
    if (node->news_size > PARCEL_SIZE)
        write_news(crawl);
    crawl_commit_within(crawl, COMMIT_INTERVAL);
}

void outbox_flush(Crawl *crawl)
{
    ClusterNode *node = crawl->node;
    cluster_drop_parcels(crawl->db, node->record.acknowledged);
    write_news(crawl);
    for (unsigned log = 0; log < LOGS; log++)
        write_parcel(crawl, log, &node->logs[log].outcomes);
    node->has_notes = false;
}

bool outbox_is_empty(const ClusterNode *node)
{
    return !node->has_notes && node->record.acknowledged == node->record.written;
}

typedef struct {
    ClusterNode *node;
    json_t *logs;
    GPtrArray *parcels;
    size_t size;
} Load;

static bool load_parcel(int64_t id, unsigned log, Span notes, void *user)
{
    Load *load = user;
    json_array_append_new(load->logs, json_integer(log));
    g_ptr_array_add(load->parcels, span_dup(notes));
    load->node->sending = id;
    load->size += notes.length;
    return load->size < PARCEL_SIZE;
}

void outbox_fill_report(Crawl *crawl, ClusterReport *report)
{
    ClusterNode *node = crawl->node;
    Load load = {.node = node, .logs = json_array(), .parcels = report->parcels};
    node->sending = node->record.acknowledged;
    cluster_each_parcel(crawl->db, node->sending + 1, node->committed, load_parcel, &load);
    json_object_set_new(report->fields, "logs", load.logs);
    json_object_set_new(report->fields, "sent", json_integer(node->sending));
}

/* What was given up while its server was down is worth another node's try. */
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

/* Other refusals can be overturned by what another node knows of the URL. These can only be
 * overturned here, and are told then. */
static bool stays_here(const UrlRow *row)
{
    return row->reason == REASON_SCOPE || reason_is_trap(row->reason) ||
           row->reason == REASON_LONG_URL;
}

static Note note_of(NoteKind kind, Span url, const UrlRow *row)
{
    return (Note){kind, {row->depth, row->flags & (SHARED_FLAGS | URL_GROWN), row->hops}, url};
}

void outbox_tell_row(Crawl *crawl, unsigned log, Span url, const UrlRow *row)
{
    const Note note = note_of(kind_for(row), url, row);
    if (!stays_here(row))
        outbox_add(crawl, log, &note);
}

void outbox_tell_nearer(Crawl *crawl, Span url, const UrlRow *row)
{
    const Note note = note_of(NOTE_NEARER, url, row);
    outbox_add(crawl, COMMON_LOG, &note);
}

/* What a note about a URL does to that URL's row is in its log already. */
static bool is_echo(const ClusterNode *node)
{
    return node->hearing && node->hearing != NOTE_SCOPE;
}

void cluster_tell_new_url(Crawl *crawl, const Site *site, Span url, const UrlRow *row)
{
    if (!is_echo(crawl->node))
        outbox_tell_row(crawl, site->partition, url, row);
}

static bool is_news(const UrlRow *before, const UrlRow *after)
{
    return after->depth < before->depth || after->flags & ~before->flags & SHARED_FLAGS ||
           stays_here(before) || (kind_for(after) != NOTE_URL && kind_for(before) == NOTE_URL);
}

void cluster_tell_change(Crawl *crawl, const Site *site, const UrlRow *before, const UrlRow *after)
{
    ClusterNode *node = crawl->node;
    const bool news = !is_echo(node) && !stays_here(after) && is_news(before, after);
    const bool nearer = before->flags & URL_SETTLED_ELSEWHERE && after->depth < before->depth &&
                        node->hearing != NOTE_NEARER;
    UrlRow stored;
    if (!(news || nearer) || !urls_get(crawl->urls, after->id, &stored, node->url))
        return;
    if (news)
        outbox_tell_row(crawl, site->partition, span_of_string(node->url), after);
    if (nearer)
        outbox_tell_nearer(crawl, span_of_string(node->url), after);
}

void cluster_tell_scope(Crawl *crawl, const ScopeRule *rule)
{
    if (crawl->node->hearing)
        return;
    g_autofree char *text = g_strdup_printf("%s%.*s", rule->site, SPAN_ARGS(rule->prefix));
    outbox_add(crawl, COMMON_LOG,
               &(Note){NOTE_SCOPE, {rule->port, rule->prefix_only}, span_of(text)});
}

void cluster_tell_pace(Crawl *crawl, Site *site)
{
    const Pace *pace = &site->pace;
    if (pace->crawl_delay == site->told_crawl_delay && pace->not_before == site->told_not_before)
        return;
    site->told_crawl_delay = pace->crawl_delay;
    site->told_not_before = pace->not_before;
    const Note note = {
        NOTE_PACE, {pace->crawl_delay, pace->not_before, pace->last_start}, span_of(site->name)};
    outbox_add(crawl, site->partition, &note);
}
