#include "crawl/readers/readers.h"

#include "base/hash.h"
#include "store/readers/tables.h"
#include "web/field_syntax.h"

static const PageReader *const all_readers[] = {
#define READER(name) &name##_reader,
#include "crawl/readers/readers.def"
#undef READER
};

typedef struct {
    const PageReader *reader;
    void *state;
} Running;

struct Readers {
    Db *db;
    Running running[G_N_ELEMENTS(all_readers)];
    size_t count;
    bool needs_document;
    /* The optional readers that are on, each followed by a space: "text extract:5f0e21c4 ". */
    GString *names;

    GString *base;
    GArray *links;
    ReadersResult result;
};

static void add_name(GString *names, const PageReader *reader, const Settings *settings)
{
    g_string_append(names, reader->name);
    if (reader->variant) {
        g_autofree char *variant = reader->variant(settings);
        g_string_append_printf(names, ":%08x", (unsigned)hash_fingerprint(span_of(variant)));
    }
    g_string_append_c(names, ' ');
}

static void start_reader(Readers *readers, const PageReader *reader, const Settings *settings)
{
    void *state = reader->start ? reader->start(settings, readers->db) : NULL;
    readers->running[readers->count++] = (Running){reader, state};
    readers->needs_document |= reader->needs_document;
    if (reader->is_on)
        add_name(readers->names, reader, settings);
}

Readers *readers_new(const Settings *settings, Db *db)
{
    Readers *readers = g_new0(Readers, 1);
    readers->db = db;
    readers->names = g_string_new(NULL);
    readers->base = g_string_new(NULL);
    readers->links = g_array_new(FALSE, FALSE, sizeof(Link));
    for (size_t i = 0; i < G_N_ELEMENTS(all_readers); i++)
        if (!all_readers[i]->is_on || all_readers[i]->is_on(settings))
            start_reader(readers, all_readers[i], settings);
    return readers;
}

void readers_free(Readers *readers)
{
    if (!readers)
        return;
    for (size_t i = 0; i < readers->count; i++)
        if (readers->running[i].reader->stop)
            readers->running[i].reader->stop(readers->running[i].state);
    g_string_free(readers->names, TRUE);
    g_string_free(readers->base, TRUE);
    g_array_unref(readers->links);
    g_free(readers);
}

void readers_ask(const Readers *readers, HtmlOptions *options)
{
    options->document |= readers->needs_document;
}

static void join_links(ReadersResult *result, GArray *added)
{
    g_array_prepend_vals(added, result->html.links, (guint)result->html.link_count);
    result->html.links = (const Link *)(void *)added->data;
    result->html.link_count = MIN(added->len, HTML_MAX_LINKS);
    if (added->len > HTML_MAX_LINKS)
        result->cut = REASON_TRUNCATED;
}

const ReadersResult *readers_read(Readers *readers, ReaderPage page)
{
    if (readers->needs_document) {
        page.document = page.html->document;
        page.base = html_base_url(page.html, page.url, readers->base);
    }
    ReaderOutput output = {.links = g_array_set_size(readers->links, 0)};
    for (size_t i = 0; i < readers->count; i++)
        if (readers->running[i].reader->read)
            readers->running[i].reader->read(readers->running[i].state, readers->db, &page,
                                             &output);
    if (readers->names->len > 0)
        reader_tables_note_names(readers->db, page.id, span_of_string(readers->names));

    readers->result = (ReadersResult){*page.html, output.changes, output.cut};
    if (output.links->len > 0)
        join_links(&readers->result, output.links);
    return &readers->result;
}

bool readers_need_body(const Readers *readers, UrlId id)
{
    if (readers->names->len == 0)
        return false;
    g_autofree char *stored = reader_tables_names(readers->db, id);
    if (!stored)
        return false;
    for (Span rest = span_of_string(readers->names); rest.length > 0;)
        if (!field_has_word(span_of(stored), span_cut(&rest, ' ')))
            return true;
    return false;
}

static const Running *first_with_work(const Readers *readers)
{
    for (size_t i = 0; i < readers->count; i++) {
        const Running *running = &readers->running[i];
        if (running->reader->has_work && running->reader->has_work(running->state, readers->db))
            return running;
    }
    return NULL;
}

bool readers_have_work(const Readers *readers)
{
    return first_with_work(readers) != NULL;
}

int64_t readers_work(Readers *readers)
{
    const Running *running = first_with_work(readers);
    return running ? running->reader->work(running->state, readers->db) : 0;
}
