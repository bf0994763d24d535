/* Keeps the visible text of pages, with --text. */
#include "crawl/readers/reader.h"
#include "store/readers/page_text.h"
#include "store/search/texts.h"
#include "web/html/visible_text.h"

static bool is_on(const Settings *settings)
{
    return settings->text;
}

static void *start(const Settings *settings, G_GNUC_UNUSED Db *db)
{
    return (void *)settings;
}

static void read_text(void *state, Db *db, const ReaderPage *page, ReaderOutput *output)
{
    const Settings *settings = state;
    g_autoptr(GString) text = g_string_sized_new(page->body.length / 4);
    visible_text_in_lines(page->document->root, text);
    if (settings->content)
        page_text_write_whole(db, page->id, span_of_string(text));
    else if (text->len > 0)
        page_text_write(db, page->id, span_of_string(text));
    output->changes += (int64_t)text->len / SEARCH_TEXT_PER_CHANGE;
}

const PageReader text_reader = {
    .name = "text",
    .is_on = is_on,
    .needs_document = true,
    .start = start,
    .read = read_text,
};
