/* Keeps the visible text of pages, with --text. */
#include "crawl/readers/reader.h"
#include "store/readers/page_text.h"
#include "store/search/texts.h"
#include "web/html/visible_text.h"

static bool is_on(const Settings *settings)
{
    return settings->text;
}

static void read_text(G_GNUC_UNUSED void *state, Db *db, const ReaderPage *page,
                      ReaderOutput *output)
{
    g_autoptr(GString) text = g_string_sized_new(page->body.length / 4);
    visible_text(page->document->root, text, NULL);
    if (text->len > 0)
        page_text_write(db, page->id, span_of_string(text));
    output->changes += (int64_t)text->len / SEARCH_TEXT_PER_CHANGE;
}

const PageReader text_reader = {
    .name = "text",
    .is_on = is_on,
    .needs_document = true,
    .read = read_text,
};
