#include "store/readers/page_content.h"

#include "base/hash.h"
#include "store/readers/page_text.h"
#include "store/search/texts.h"

/* The cost of a slice of work and of its parts, in the rows that Transaction.changes counts. */
#define SLICE 10000
#define COST_OF_A_HOST 20
#define COST_OF_A_PAGE 10
#define MARKDOWN_PER_CHANGE 64
/* While a host is crawled, its template is learnt again each time its pages have doubled. */
#define FIRST_LEARNING 8

typedef struct {
    HostKey key;
    GString *template;
    int64_t arrivals;
} HostTemplate;

static void host_template_clear(HostTemplate *host)
{
    g_string_free(host->template, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HostTemplate, host_template_clear)

/* Unlike db_text(), this spares a copy that only adds a NUL. */
static Span bytes_of(DbRows *row, int column)
{
    const char *bytes = sqlite3_column_blob(row, column);
    return (Span){bytes, (size_t)sqlite3_column_bytes(row, column)};
}

static DbValue version_of(const HostTemplate *host)
{
    return DB_INT(hash_fingerprint(span_of_string(host->template)));
}

static HostTemplate read_host(Db *db, HostKey key)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT template, arrivals FROM content_host WHERE host = ?", DB_ARGS(DB_INT(key)));
    if (!db_next(db, rows))
        return (HostTemplate){key, g_string_new(NULL), 0};
    const Span template = bytes_of(rows, 0);
    return (HostTemplate){key, g_string_new_len(template.data, (gssize) template.length),
                          db_int(rows, 1)};
}

/* Picks the pages that a template is learnt from: one for each subject (see ContentFacts), taking
 * the lowest hashes. That is as good as a random sample, and yet the same in whatever order the
 * pages came. */
static TemplateSample read_sample(Db *db, HostKey key)
{
    TemplateSample sample = template_sample_new();
    for (int64_t after = INT64_MIN; sample.pages < TEMPLATE_SAMPLE;) {
        g_autoptr(DbRows) rows =
            db_query(db,
                     "SELECT subject, outline, margin FROM page_outline WHERE host = ?"
                     " AND subject > ? ORDER BY subject, digest, margin LIMIT 1",
                     DB_ARGS(DB_INT(key), DB_INT(after)));
        if (!db_next(db, rows) || db_int(rows, 0) <= after)
            break;
        after = db_int(rows, 0);
        template_sample_add(&sample, bytes_of(rows, 1), bytes_of(rows, 2));
    }
    return sample;
}

static HostTemplate learn_template(Db *db, HostKey key)
{
    g_auto(TemplateSample) sample = read_sample(db, key);
    const HostTemplate host = {key, template_learn(&sample), 0};
    db_run(db, "UPDATE content_host SET template = ? WHERE host = ?",
           DB_ARGS(DB_BLOB(span_of_string(host.template)), DB_INT(key)));
    return host;
}

/* Returns the cost of the whole page. */
static int64_t write_text(Db *db, UrlId id, const CutPage *page)
{
    if (page->text.length > 0)
        page_text_write(db, id, page->text);
    return (int64_t)(page->text.length / SEARCH_TEXT_PER_CHANGE +
                     page->markdown.length / MARKDOWN_PER_CHANGE);
}

static bool read_pieces(Db *db, UrlId id, Pieces *pieces)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT text, markdown, outline, removed FROM page_outline"
                                      " CROSS JOIN page_content USING (id)"
                                      " LEFT JOIN page_text USING (id) WHERE id = ?",
                                      DB_ARGS(DB_INT(id)));
    if (db_next(db, rows) && template_restore(&(CutPage){bytes_of(rows, 0), bytes_of(rows, 1),
                                                         bytes_of(rows, 2), bytes_of(rows, 3)},
                                              pieces))
        return true;
    db_fail_as_damaged(db, "a page's content does not match its outline");
    return false;
}

static int64_t cut_again(Db *db, const HostTemplate *host, UrlId id)
{
    g_auto(Pieces) pieces = pieces_new();
    if (!read_pieces(db, id, &pieces))
        return 0;
    g_auto(CutBuffers) buffers = cut_buffers_new();
    const CutPage page = template_cut(span_of_string(host->template), &pieces, &buffers);
    db_run(db, "UPDATE page_content SET markdown = ?, removed = ? WHERE id = ?",
           DB_ARGS(DB_SPAN(page.markdown), DB_BLOB(page.removed), DB_INT(id)));
    db_run(db, "UPDATE page_outline SET outline = ? WHERE id = ?",
           DB_ARGS(DB_BLOB(page.outline), DB_INT(id)));
    db_run(db, "DELETE FROM page_text WHERE id = ?", DB_ARGS(DB_INT(id)));
    /* The index must forget the old text as well as learn the new. */
    return 2 * write_text(db, id, &page);
}

/* A page that was cut with another template, or 0. `*fits` says whether it is right as it is. */
static UrlId find_outdated_page(Db *db, const HostTemplate *host, bool *fits)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT id, outline FROM page_outline WHERE host = ?1 AND version < ?2 UNION ALL"
                 " SELECT id, outline FROM page_outline WHERE host = ?1 AND version > ?2 LIMIT 1",
                 DB_ARGS(DB_INT(host->key), version_of(host)));
    if (!db_next(db, rows))
        return 0;
    *fits = template_fits(span_of_string(host->template), bytes_of(rows, 1));
    return (UrlId)db_int(rows, 0);
}

/* Goes on until the host is settled, or about `budget` rows are written. */
static int64_t settle_host(Db *db, HostKey key, int64_t budget)
{
    g_auto(HostTemplate) host = learn_template(db, key);
    int64_t changes = COST_OF_A_HOST;
    do {
        bool fits = false;
        const UrlId id = find_outdated_page(db, &host, &fits);
        if (!id) {
            db_run(db, "UPDATE content_host SET is_settled = 1 WHERE host = ?",
                   DB_ARGS(DB_INT(key)));
            break;
        }
        changes += COST_OF_A_PAGE + (fits ? 0 : cut_again(db, &host, id));
        db_run(db, "UPDATE page_outline SET version = ? WHERE id = ?",
               DB_ARGS(version_of(&host), DB_INT(id)));
    } while (changes < budget);
    return changes;
}

int64_t page_content_write(Db *db, const ContentFacts *facts, const Pieces *pieces)
{
    g_auto(HostTemplate) host = read_host(db, facts->host);
    g_auto(CutBuffers) buffers = cut_buffers_new();
    const CutPage page = template_cut(span_of_string(host.template), pieces, &buffers);
    db_run(db, "INSERT OR FAIL INTO page_content VALUES (?, ?, ?, ?)",
           DB_ARGS(DB_INT(facts->id), DB_SPAN(facts->language), DB_SPAN(page.markdown),
                   DB_BLOB(page.removed)));
    db_run(db, "INSERT OR FAIL INTO page_outline VALUES (?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(facts->id), DB_INT(facts->host), DB_INT(facts->subject),
                   DB_INT(facts->digest), version_of(&host), DB_BLOB(page.outline),
                   DB_BLOB(facts->margin)));
    const int64_t changes = write_text(db, facts->id, &page);
    const int64_t count = host.arrivals + 1;
    const bool has_doubled = count >= FIRST_LEARNING && (count & (count - 1)) == 0;
    return changes + (has_doubled ? settle_host(db, facts->host, SLICE) : 0);
}

uint64_t page_content_digest(Db *db, UrlId id)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT json_array(digest, title, noindex) FROM page_outline"
                                      " CROSS JOIN response USING (id)"
                                      " LEFT JOIN page_title USING (id) WHERE id = ?",
                                      DB_ARGS(DB_INT(id)));
    return db_next(db, rows) ? hash_fingerprint(db_text(rows, 0)) : 0;
}

static bool find_unsettled_host(Db *db, HostKey *key)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT host FROM content_host WHERE NOT is_settled LIMIT 1", DB_NO_ARGS);
    const bool found = db_next(db, rows);
    *key = found ? db_int(rows, 0) : 0;
    return found;
}

bool page_content_is_unsettled(Db *db)
{
    HostKey key;
    return find_unsettled_host(db, &key);
}

int64_t page_content_settle(Db *db)
{
    int64_t changes = 0;
    for (HostKey key; changes < SLICE && find_unsettled_host(db, &key);)
        changes += settle_host(db, key, SLICE - changes);
    return changes;
}

/* The inner query keeps the Markdown out of the sorter. */
DbRows *page_content_list(Db *db)
{
    return db_query(db,
                    "SELECT url, title, language, markdown"
                    " FROM (SELECT id, url FROM page_outline CROSS JOIN url USING (id)"
                    "       ORDER BY length(url), url LIMIT -1)"
                    " CROSS JOIN page_content USING (id) LEFT JOIN page_title USING (id)",
                    DB_NO_ARGS);
}

bool page_content_next(Db *db, DbRows *rows, ContentRow *row)
{
    if (!db_next(db, rows))
        return false;
    *row = (ContentRow){span_of(db_string(rows, 0)), db_text(rows, 1), db_text(rows, 2),
                        bytes_of(rows, 3)};
    return true;
}
