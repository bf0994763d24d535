#include "store/merge/watch.h"

#include "store/recrawl/turn.h"

/* A host's pages for which one and the same database is the later. */
typedef struct {
    HostId host;
    bool input_is_later;
} Window;

typedef struct {
    Window window;
    UrlId later;
    UrlId earlier;
    uint64_t signature;
} Held;

struct MergeWatch {
    const MergeSource *source;
    GArray *held;
    GHashTable *fine; /* by window_key(), how many pages are still there */
};

MergeWatch *merge_watch_new(const MergeSource *source)
{
    MergeWatch *watch = g_new(MergeWatch, 1);
    *watch = (MergeWatch){
        .source = source,
        .held = g_array_new(FALSE, FALSE, sizeof(Held)),
        .fine = g_hash_table_new(NULL, NULL),
    };
    return watch;
}

void merge_watch_free(MergeWatch *watch)
{
    g_array_unref(watch->held);
    g_hash_table_unref(watch->fine);
    g_free(watch);
}

static gpointer window_key(Window window)
{
    return GSIZE_TO_POINTER(2 * (gsize)window.host + window.input_is_later);
}

static gsize fine_pages(const MergeWatch *watch, Window window)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(watch->fine, window_key(window)));
}

/* A page is at hand only as its outline. Notices that name the time differ in their text, so those
 * that lack the copy's links are told by their title alone. */
static Turn turn_of_outline(Db *db, UrlId id, const StoredOutline *now, const StoredOutline *copy)
{
    if (judgement_of(now->status, REASON_NONE) == JUDGEMENT_GONE)
        return turn_to_gone(now->status);
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT (SELECT url FROM url WHERE id = redirect), content_type,"
                 " (SELECT title FROM page_title WHERE id = ?1) FROM response WHERE id = ?1",
                 DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return (Turn){0};
    if (!db_is_null(rows, 0)) {
        const Url target = url_view(db_text(rows, 0));
        return turn_to_redirect(now->status, &target);
    }
    if (!now->text_digest)
        return turn_to_file(db_string(rows, 1), now->size);
    return turn_to_stored_page(db_text(rows, 2),
                               turn_loses_links(copy, now) ? 0 : now->text_digest);
}

static bool would_wipe_out(const StoredOutline *now, const StoredOutline *copy)
{
    if (now->status / 100 != 2 || now->redirect_digest != copy->redirect_digest)
        return true;
    if (!now->text_digest)
        return now->type_digest != copy->type_digest;
    return now->text_digest != copy->text_digest && turn_is_drastic(copy, now);
}

bool merge_watch_holds(MergeWatch *watch, const Outcome *later, const Outcome *earlier)
{
    if (watch->source->accepts_outage || earlier->row->status / 100 != 2 ||
        !judgement_is_real(judgement_of(earlier->row->status, earlier->row->reason)) ||
        earlier->row->flags & URL_PROBED)
        return false;
    const Window window = {earlier->row->host, later->db == watch->source->input};
    const StoredOutline now = responses_outline(later->db, later->row->id);
    const StoredOutline copy = responses_outline(earlier->db, earlier->row->id);
    if (!would_wipe_out(&now, &copy)) {
        g_hash_table_insert(watch->fine, window_key(window),
                            GSIZE_TO_POINTER(fine_pages(watch, window) + 1));
        return false;
    }
    const Held held = {window, later->row->id, earlier->row->id,
                       turn_of_outline(later->db, later->row->id, &now, &copy).signature};
    g_array_append_val(watch->held, held);
    return true;
}

static int by_window_and_signature(gconstpointer left, gconstpointer right)
{
    const Held *a = left;
    const Held *b = right;
    if (window_key(a->window) != window_key(b->window))
        return window_key(a->window) < window_key(b->window) ? -1 : 1;
    return (a->signature > b->signature) - (a->signature < b->signature);
}

/* The held pages of one window, sorted by signature. There is at least one. */
typedef struct {
    const Held *pages;
    size_t count;
    const Held *alike; /* the largest group with one signature */
    size_t alike_count;
    Db *later;
    Db *earlier;
} Evidence;

static Evidence gather(const MergeWatch *watch, size_t first)
{
    const Held *pages = &g_array_index(watch->held, Held, first);
    const MergeSource *source = watch->source;
    Evidence evidence = {
        .pages = pages,
        .count = 1,
        .alike = pages,
        .alike_count = 1,
        .later = pages->window.input_is_later ? source->input : source->output,
        .earlier = pages->window.input_is_later ? source->output : source->input,
    };
    for (size_t i = 1, group = 0; first + i < watch->held->len; i++) {
        if (window_key(pages[i].window) != window_key(pages->window))
            break;
        if (pages[i].signature != pages[group].signature)
            group = i;
        if (i - group + 1 > evidence.alike_count) {
            evidence.alike = &pages[group];
            evidence.alike_count = i - group + 1;
        }
        evidence.count++;
    }
    return evidence;
}

static bool has_other_copies(Db *db, UrlId id)
{
    g_autoptr(DbRows) rows = db_query(db, "SELECT url FROM url WHERE id = ?", DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return false;
    g_autofree char *origin = span_dup(url_view(db_text(rows, 0)).origin);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    return outages_pick_witnesses(db, origin, 1, ids) > 1;
}

/* A recrawl has held these responses back already, until a later day or the user confirmed them. */
static bool was_confirmed(Db *db, UrlId id)
{
    return db_scalar(db, "SELECT 1 FROM revisit WHERE id = ? AND visits > 0", DB_ARGS(DB_INT(id)));
}

static bool shows_outage(const MergeWatch *watch, const Evidence *evidence, Outage *outage)
{
    const Held *sample = evidence->alike;
    const StoredOutline now = responses_outline(evidence->later, sample->later);
    const StoredOutline copy = responses_outline(evidence->earlier, sample->earlier);
    const int64_t compared = (int64_t)(evidence->count + fine_pages(watch, sample->window));
    const bool is_outage = compared > 1
                               ? outages_is_most((int64_t)evidence->alike_count, compared)
                               : turn_loses_links(&copy, &now) && !turn_is_permanent(now.status) &&
                                     has_other_copies(evidence->earlier, sample->earlier);
    if (!is_outage || was_confirmed(evidence->later, sample->later))
        return false;
    *outage = (Outage){.since = now.fetched_at,
                       .seen_at = now.fetched_at,
                       .turn = turn_of_outline(evidence->later, sample->later, &now, &copy)};
    return true;
}

static Failing failing_in_outage(const Evidence *evidence, const Held *page)
{
    const StoredOutline now = responses_outline(evidence->later, page->later);
    const StoredOutline copy = responses_outline(evidence->earlier, page->earlier);
    const Turn turn = turn_of_outline(evidence->later, page->later, &now, &copy);
    return turn_as_failing(&turn, now.status, now.fetched_at);
}

void merge_watch_conclude(MergeWatch *watch, MergeVerdictFn *each, void *user)
{
    g_array_sort(watch->held, by_window_and_signature);
    for (size_t first = 0; first < watch->held->len;) {
        const Evidence evidence = gather(watch, first);
        Outage outage;
        const bool is_outage = shows_outage(watch, &evidence, &outage);
        if (is_outage)
            outages_write(watch->source->output, evidence.pages->window.host, &outage);
        for (const Held *page = evidence.pages; page < evidence.pages + evidence.count; page++) {
            const Failing failing = is_outage ? failing_in_outage(&evidence, page) : (Failing){0};
            each(page->window.input_is_later ? page->later : page->earlier,
                 is_outage ? &failing : NULL, user);
        }
        first += evidence.count;
    }
}
