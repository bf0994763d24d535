/* Keeps what CSS selectors match, with --extract. */
#include "crawl/readers/reader.h"
#include "store/readers/page_extract.h"
#include "web/selector/field.h"

/* For all the fields of one page. Matches may lie inside one another, as those of "div" do, so
 * their text can add up to hundreds of times the page. */
#define MAX_MATCHES 100000
#define MAX_WORK (64 << 20)

#define BYTES_PER_CHANGE 256

typedef struct {
    Db *db;
    const ReaderPage *page;
    GString *buffer;
    size_t matches;
    size_t work;
} Reading;

static bool is_on(const Settings *settings)
{
    return settings->extracts->len > 0;
}

static char *list_definitions(const Settings *settings)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < settings->extracts->len; i++) {
        const ExtractField *field = settings->extracts->pdata[i];
        g_string_append_printf(list, "%s\n", field->definition);
    }
    return g_string_free(list, FALSE);
}

static void *start(const Settings *settings, G_GNUC_UNUSED Db *db)
{
    return settings->extracts;
}

/* Returns whether every match was kept. */
static bool read_field(Reading *reading, const ExtractField *field)
{
    g_autoptr(GPtrArray) matches = selector_match(field->selector, reading->page->document);
    for (guint i = 0; i < matches->len; i++) {
        if (reading->matches >= MAX_MATCHES || reading->work >= MAX_WORK)
            return false;
        const Span value =
            extract_field_value(field, matches->pdata[i], reading->buffer, &reading->work);
        page_extract_write(reading->db, reading->page->id, field->name, i + 1, value);
        reading->matches++;
    }
    return true;
}

static void read_fields(void *state, Db *db, const ReaderPage *page, ReaderOutput *output)
{
    const GPtrArray *fields = state;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Reading reading = {.db = db, .page = page, .buffer = buffer};
    for (guint i = 0; i < fields->len; i++)
        if (!read_field(&reading, fields->pdata[i]))
            output->cut = REASON_TRUNCATED;
    output->changes += (int64_t)(reading.matches + reading.work / BYTES_PER_CHANGE);
}

const PageReader extract_reader = {
    .name = "extract",
    .is_on = is_on,
    .variant = list_definitions,
    .needs_document = true,
    .start = start,
    .read = read_fields,
};
