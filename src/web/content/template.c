#include "web/content/template.h"

#include "base/hash.h"

/* Repeated text amid a page's own is cut only if it is this long. "Parameters", "Returns" and "New
 * in version 2." recur in any manual, and are content. */
#define LEAST_INNER_RUN 60
/* A page keeps everything unless this much text, or a fifth of it, would be left beside headings.
 * On a blog of one post, the home page and the archives all repeat that post. */
#define LEAST_LEFT 80

enum {
    IS_TITLE = 1 << 0,    /* a heading */
    IS_VERBATIM = 1 << 1, /* a code block or a table */
    IS_CUT = 1 << 2,
};

/* The record of a piece. It is stored as it is, but little-endian. */
typedef struct {
    uint32_t hash;
    uint32_t text_length;
    uint32_t markdown_length;
    uint32_t flags;
} Record;

typedef struct {
    Record *records;
    size_t count;
} Outline;

static void outline_clear(Outline *outline)
{
    g_free(outline->records);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

static Record swap_if_big_endian(Record record)
{
    return (Record){GUINT32_TO_LE(record.hash), GUINT32_TO_LE(record.text_length),
                    GUINT32_TO_LE(record.markdown_length), GUINT32_TO_LE(record.flags)};
}

static Outline read_outline(Span stored)
{
    const size_t count = stored.length / sizeof(Record);
    const Outline outline = {g_memdup2(stored.data, count * sizeof(Record)), count};
    for (size_t i = 0; i < count; i++)
        outline.records[i] = swap_if_big_endian(outline.records[i]);
    return outline;
}

static Span take(Span *rest, size_t length)
{
    const Span taken = span_slice(*rest, 0, MIN(length, rest->length));
    *rest = span_slice(*rest, taken.length, rest->length);
    return taken;
}

uint32_t template_hash(Span text)
{
    g_autofree char *ink = g_malloc(text.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        ink[length] = (char)c;
        length += (c > ' ') & (c != 0xC2) & (c != 0xA0); /* the last two are a no-break space */
    }
    return (uint32_t)hash_fingerprint((Span){ink, length});
}

/* A piece is known by its text, since its links may differ from page to page. */
static Outline outline_of(const Pieces *pieces)
{
    const Outline outline = {g_new(Record, pieces->list->len), pieces->list->len};
    Span texts = span_of_string(pieces->text), markdowns = span_of_string(pieces->markdown);
    for (size_t i = 0; i < outline.count; i++) {
        const Piece *piece = &g_array_index(pieces->list, Piece, i);
        const Span text = take(&texts, piece->text_length);
        const Span markdown = take(&markdowns, piece->markdown_length);
        const bool is_verbatim =
            span_has_prefix(markdown, SPAN("```")) || span_has_prefix(markdown, SPAN("|"));
        outline.records[i] =
            (Record){template_hash(text.length > 0 ? text : markdown), (uint32_t)text.length,
                     (uint32_t)markdown.length,
                     (piece->is_heading ? IS_TITLE : 0) | (is_verbatim ? IS_VERBATIM : 0)};
    }
    return outline;
}

static int compare_hashes(const void *a, const void *b)
{
    uint32_t first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    first = GUINT32_FROM_LE(first);
    second = GUINT32_FROM_LE(second);
    return (first > second) - (first < second);
}

TemplateSample template_sample_new(void)
{
    return (TemplateSample){g_array_new(FALSE, FALSE, sizeof(uint32_t)), 0};
}

void template_sample_clear(TemplateSample *sample)
{
    g_array_unref(sample->hashes);
}

static void add_once(TemplateSample *sample, GHashTable *seen, uint32_t little_endian)
{
    if (g_hash_table_add(seen, GUINT_TO_POINTER(little_endian)))
        g_array_append_val(sample->hashes, little_endian);
}

void template_sample_add(TemplateSample *sample, Span stored, Span margin)
{
    g_auto(Outline) outline = read_outline(stored);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < outline.count; i++)
        if (MIN(i, outline.count - 1 - i) < TEMPLATE_MAX_END)
            add_once(sample, seen, GUINT32_TO_LE(outline.records[i].hash));
    for (uint32_t hash = 0; margin.length >= sizeof hash;) {
        memcpy(&hash, take(&margin, sizeof hash).data, sizeof hash);
        add_once(sample, seen, hash);
    }
    sample->pages++;
}

GString *template_learn(TemplateSample *sample)
{
    GArray *hashes = sample->hashes;
    if (sample->pages < TEMPLATE_LEAST_PAGES)
        return g_string_new(NULL);
    g_array_sort(hashes, compare_hashes);
    const guint least = MAX(TEMPLATE_LEAST_PAGES, (sample->pages + 1) / 2);
    GString *template = g_string_new(NULL);
    for (guint i = 0, run = 0; i < hashes->len; i++) {
        const uint32_t *hash = &g_array_index(hashes, uint32_t, i);
        run = i > 0 && hash[0] == hash[-1] ? run + 1 : 1;
        if (run == least)
            g_string_append_len(template, (const char *)hash, sizeof *hash);
    }
    return template;
}

static bool is_in_template(Span template, const Record *record)
{
    const uint32_t hash = GUINT32_TO_LE(record->hash);
    return template.length > 0 && bsearch(&hash, template.data, template.length / sizeof hash,
                                          sizeof hash, compare_hashes);
}

/* The pieces from `start` to before `end` are all in the template. */
static void cut_run(const Outline *outline, size_t start, size_t end)
{
    Record *records = outline->records;
    const bool is_inner = start > 0 && end < outline->count;
    /* Its last headings are those of the page's own text, unless that starts with its own. */
    const bool heads_own_text =
        end < outline->count && (start > 0 || !(records[end].flags & IS_TITLE));
    while (heads_own_text && end > start && records[end - 1].flags & IS_TITLE)
        end--;
    size_t prose = 0;
    for (size_t i = start; i < end; i++) {
        if (is_inner && records[i].flags & IS_VERBATIM)
            return; /* the example that each page of a manual repeats */
        prose += records[i].flags & IS_TITLE ? 0 : records[i].text_length;
    }
    for (size_t i = start; i < end && (!is_inner || prose >= LEAST_INNER_RUN); i++)
        records[i].flags |= IS_CUT;
}

static bool leaves_enough(const Outline *outline)
{
    size_t left = 0, all = 0;
    for (const Record *record = outline->records; record < outline->records + outline->count;
         record++) {
        all += record->flags & IS_TITLE ? 0 : record->text_length;
        left += record->flags & (IS_TITLE | IS_CUT) ? 0 : record->text_length;
    }
    return left >= LEAST_LEFT || 5 * left > all;
}

static void cut_nothing(const Outline *outline)
{
    for (size_t i = 0; i < outline->count; i++)
        outline->records[i].flags &= ~(uint32_t)IS_CUT;
}

static void choose_cuts(Span template, const Outline *outline)
{
    cut_nothing(outline);
    for (size_t start = 0, end = 0; start < outline->count; start = ++end) {
        while (end < outline->count && is_in_template(template, &outline->records[end]))
            end++;
        cut_run(outline, start, end);
    }
    if (outline->count > 0 && !leaves_enough(outline))
        cut_nothing(outline);
}

bool template_fits(Span template, Span stored)
{
    g_auto(Outline) before = read_outline(stored);
    g_auto(Outline) after = read_outline(stored);
    choose_cuts(template, &after);
    return span_equal((Span){(const char *)before.records, before.count * sizeof(Record)},
                      (Span){(const char *)after.records, after.count * sizeof(Record)});
}

CutBuffers cut_buffers_new(void)
{
    return (CutBuffers){g_string_new(NULL), g_string_new(NULL), g_string_new(NULL),
                        g_string_new(NULL)};
}

void cut_buffers_clear(CutBuffers *buffers)
{
    g_string_free(buffers->text, TRUE);
    g_string_free(buffers->markdown, TRUE);
    g_string_free(buffers->outline, TRUE);
    g_string_free(buffers->removed, TRUE);
}

static void put_part(GString *kept, GString *removed, const Record *record, Span part)
{
    const bool is_cut = record->flags & IS_CUT;
    if (!is_cut && kept->len > 0 && part.length > 0)
        g_string_append(kept, "\n\n");
    g_string_append_len(is_cut ? removed : kept, part.data, (gssize)part.length);
}

CutPage template_cut(Span template, const Pieces *pieces, CutBuffers *buffers)
{
    g_auto(Outline) outline = outline_of(pieces);
    choose_cuts(template, &outline);
    GString *text = g_string_truncate(buffers->text, 0);
    GString *markdown = g_string_truncate(buffers->markdown, 0);
    GString *stored = g_string_truncate(buffers->outline, 0);
    GString *removed = g_string_truncate(buffers->removed, 0);
    Span texts = span_of_string(pieces->text), markdowns = span_of_string(pieces->markdown);
    for (size_t i = 0; i < outline.count; i++) {
        const Record *record = &outline.records[i];
        put_part(text, removed, record, take(&texts, record->text_length));
        put_part(markdown, removed, record, take(&markdowns, record->markdown_length));
        const Record little_endian = swap_if_big_endian(*record);
        g_string_append_len(stored, (const char *)&little_endian, sizeof little_endian);
    }
    return (CutPage){span_of_string(text), span_of_string(markdown), span_of_string(stored),
                     span_of_string(removed)};
}

/* Undoes put_part(). */
static Span take_part(Span *kept, Span *removed, const Record *record, size_t length)
{
    if (record->flags & IS_CUT)
        return take(removed, length);
    const Span part = take(kept, length);
    if (length > 0)
        take(kept, strlen("\n\n"));
    return part;
}

bool template_restore(const CutPage *page, Pieces *pieces)
{
    g_auto(Outline) outline = read_outline(page->outline);
    CutPage rest = *page;
    for (size_t i = 0; i < outline.count; i++) {
        const Record *record = &outline.records[i];
        const Span text = take_part(&rest.text, &rest.removed, record, record->text_length);
        const Span markdown =
            take_part(&rest.markdown, &rest.removed, record, record->markdown_length);
        if (text.length != record->text_length || markdown.length != record->markdown_length)
            return false;
        pieces_add(pieces, record->flags & IS_TITLE);
        pieces_append_text(pieces, text);
        pieces_append_markdown(pieces, markdown);
    }
    return rest.text.length + rest.markdown.length + rest.removed.length == 0;
}
