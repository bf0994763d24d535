/* Keeps the title of every page. */
#include "crawl/readers/reader.h"
#include "store/readers/page_title.h"

static void read_title(G_GNUC_UNUSED void *state, Db *db, const ReaderPage *page,
                       G_GNUC_UNUSED ReaderOutput *output)
{
    if (page->html->title.data)
        page_title_write(db, page->id, page->html->title, page->html->body_digest);
}

const PageReader title_reader = {.name = "title", .read = read_title};
