/* Keeps the main content of pages, with --content. */
#include "web/content/main_content.h"
#include "base/hash.h"
#include "base/memo.h"
#include "crawl/readers/reader.h"
#include "store/readers/page_content.h"

static bool is_on(const Settings *settings)
{
    return settings->content;
}

/* Its title and first heading. /post, /post?print and /post?reply=7 share them, and so their text
 * is not taken for something that the host repeats. */
static uint64_t subject_of(Span title, const Pieces *pieces)
{
    size_t start = 0;
    for (guint i = 0; i < pieces->list->len; i++) {
        const Piece *piece = &g_array_index(pieces->list, Piece, i);
        if (piece->is_heading)
            return memo_key((Span){pieces->text->str + start, piece->text_length},
                            hash_fingerprint(title));
        start += piece->text_length;
    }
    return hash_fingerprint(title);
}

static void read_content(G_GNUC_UNUSED void *state, Db *db, const ReaderPage *page,
                         ReaderOutput *output)
{
    g_auto(Pieces) pieces = pieces_new();
    g_autoptr(GString) margin = g_string_new(NULL);
    const MarkdownResult result = main_content(page->html, &page->base, &pieces, margin);
    const Span stated_language = response_field(page->response, SPAN("content-language"));
    const ContentFacts facts = {
        .id = page->id,
        .host = (HostKey)hash_fingerprint(page->url->host),
        .language = main_content_language(page->document, stated_language),
        .margin = span_of_string(margin),
        .subject = subject_of(page->html->title, &pieces),
        .digest = memo_key(span_of_string(pieces.text), result.links_digest),
    };
    output->changes += page_content_write(db, &facts, &pieces);
    if (result.is_cut)
        output->cut = REASON_TRUNCATED;
}

static bool has_work(G_GNUC_UNUSED void *state, Db *db)
{
    return page_content_is_unsettled(db);
}

static int64_t work(G_GNUC_UNUSED void *state, Db *db)
{
    return page_content_settle(db);
}

const PageReader content_reader = {
    .name = "content",
    .is_on = is_on,
    .needs_document = true,
    .read = read_content,
    .has_work = has_work,
    .work = work,
};
