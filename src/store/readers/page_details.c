#include "store/readers/page_details.h"

#include "store/db/batch.h"

/* A page's rows lie side by side, so they cost a commit far less than as many scattered ones. */
#define ROWS_PER_CHANGE 16

struct DetailsWriter {
    Db *db;
    const GPtrArray *secret_lines;
    DbBatch *headings;
    DbBatch *images;
    DbBatch *hreflangs;
    DbBatch *flaws;
    DbBatch *headers;
};

DetailsWriter *details_writer_new(Db *db, const GPtrArray *secret_lines)
{
    DetailsWriter *writer = g_new(DetailsWriter, 1);
    *writer = (DetailsWriter){
        .db = db,
        .secret_lines = secret_lines,
        .headings = db_batch_new(db, "INSERT OR FAIL INTO page_heading VALUES ", 4),
        .images = db_batch_new(db, "INSERT OR FAIL INTO page_image VALUES ", 6),
        .hreflangs = db_batch_new(db, "INSERT OR IGNORE INTO page_hreflang VALUES ", 3),
        .flaws = db_batch_new(db, "INSERT OR IGNORE INTO page_flaw VALUES ", 4),
        .headers = db_batch_new(db, "INSERT OR FAIL INTO page_header VALUES ", 4),
    };
    return writer;
}

void details_writer_free(DetailsWriter *writer)
{
    db_batch_free(writer->headings);
    db_batch_free(writer->images);
    db_batch_free(writer->hreflangs);
    db_batch_free(writer->flaws);
    db_batch_free(writer->headers);
    g_free(writer);
}

static void write_details(Db *db, UrlId id, const PageDetails *page)
{
    db_run(db,
           "INSERT OR FAIL INTO page_detail VALUES"
           " (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(page->titles), DB_INT(page->descriptions), DB_INT(page->h1s),
                   DB_INT(page->words), DB_INT(page->text_bytes), DB_INT(page->nofollow),
                   DB_INT(page->quirks), DB_SPAN(page->language), DB_SPAN(page->edition),
                   DB_SPAN(page->robots), DB_SPAN(page->viewport), DB_SPAN(page->canonical),
                   DB_SPAN(page->description), DB_SPAN(page->h1), DB_SPAN(page->og_title),
                   DB_SPAN(page->og_type), DB_SPAN(page->og_image), DB_SPAN(page->og_url)));
}

static void write_headings(DbBatch *batch, UrlId id, const GArray *headings)
{
    for (guint i = 0; i < headings->len; i++) {
        const Heading *heading = &g_array_index(headings, Heading, i);
        db_batch_add(batch, DB_ARGS(DB_INT(id), DB_INT(i + 1), DB_INT(heading->level),
                                    DB_SPAN(heading->text)));
    }
    db_batch_flush(batch);
}

static void write_images(DbBatch *batch, UrlId id, const GArray *images)
{
    for (guint i = 0; i < images->len; i++) {
        const Image *image = &g_array_index(images, Image, i);
        db_batch_add(batch,
                     DB_ARGS(DB_INT(id), DB_INT(i + 1), DB_SPAN(image->source), DB_SPAN(image->alt),
                             DB_SPAN(image->width), DB_SPAN(image->height)));
    }
    db_batch_flush(batch);
}

static void write_hreflangs(DbBatch *batch, UrlId id, const GArray *hreflangs)
{
    for (guint i = 0; i < hreflangs->len; i++) {
        const Hreflang *each = &g_array_index(hreflangs, Hreflang, i);
        db_batch_add(batch, DB_ARGS(DB_INT(id), DB_SPAN(each->target), DB_SPAN(each->code)));
    }
    db_batch_flush(batch);
}

/* A primary key can hold no NULL. */
static DbValue or_empty(Span text)
{
    return DB_SPAN(text.data ? text : SPAN(""));
}

static void write_flaws(DbBatch *batch, UrlId id, const GArray *flaws)
{
    for (guint i = 0; i < flaws->len; i++) {
        const Flaw *flaw = &g_array_index(flaws, Flaw, i);
        db_batch_add(batch, DB_ARGS(DB_INT(id), DB_INT(flaw->kind), or_empty(flaw->target),
                                    or_empty(flaw->detail)));
    }
    db_batch_flush(batch);
}

/* It is judged here, since some versions of SQLite refuse json_valid() in a view. */
static void write_json_ld(Db *db, UrlId id, const GArray *blocks)
{
    for (guint i = 0; i < blocks->len; i++)
        db_run(db,
               "INSERT OR FAIL INTO page_json_ld VALUES (?1, ?2, json_valid(?3),"
               " iif(json_valid(?3), json_extract(?3, '$.\"@type\"'), NULL), ?3)",
               DB_ARGS(DB_INT(id), DB_INT(i + 1), DB_SPAN(g_array_index(blocks, Span, i))));
}

/* `name` is in lower case. A server may echo a field of --header, so those count too. */
static bool is_secret(const GPtrArray *secret_lines, const char *name)
{
    static const char *const parts[] = {"cookie", "auth", "token", "secret", "session", "api-key"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    for (guint i = 0; i < secret_lines->len; i++) {
        Span line = span_of(secret_lines->pdata[i]);
        if (span_equal_nocase(span_trim(span_cut(&line, ':')), span_of(name)))
            return true;
    }
    return false;
}

static char *valid_text(Span bytes)
{
    return bytes.length > 0 ? g_utf8_make_valid(bytes.data, (gssize)bytes.length) : g_strdup("");
}

static void write_headers(const DetailsWriter *writer, UrlId id, const Response *response)
{
    for (size_t i = 0; i < response->field_count; i++) {
        g_autofree char *name = valid_text(response->fields[i].name);
        for (char *letter = name; *letter; letter++)
            *letter = g_ascii_tolower(*letter);
        g_autofree char *value =
            is_secret(writer->secret_lines, name) ? NULL : valid_text(response->fields[i].value);
        db_batch_add(writer->headers,
                     DB_ARGS(DB_INT(id), DB_INT(i + 1), DB_TEXT(name), DB_TEXT(value)));
    }
    db_batch_flush(writer->headers);
}

int64_t details_write(DetailsWriter *writer, UrlId id, const OnPageFacts *facts,
                      const Response *response)
{
    write_details(writer->db, id, &facts->details);
    write_headings(writer->headings, id, facts->headings);
    write_images(writer->images, id, facts->images);
    write_hreflangs(writer->hreflangs, id, facts->hreflangs);
    write_flaws(writer->flaws, id, facts->flaws);
    write_json_ld(writer->db, id, facts->json_ld);
    write_headers(writer, id, response);
    const size_t rows = response->field_count + facts->headings->len + facts->images->len +
                        facts->hreflangs->len + facts->flaws->len;
    return 1 + facts->json_ld->len + (int64_t)(rows / ROWS_PER_CHANGE);
}
