/* Adds the resources that a page names in CSS, for lazy loading and the like to those that the
 * parser finds itself. Its name on a page also tells the audit and a recrawl that the page was
 * parsed for its requisites. */
#include "crawl/readers/reader.h"
#include "web/resources/page.h"

static void *start(G_GNUC_UNUSED const Settings *settings, G_GNUC_UNUSED Db *db)
{
    return resource_list_new();
}

static void stop(void *list)
{
    resource_list_free(list);
}

static void read_assets(void *state, G_GNUC_UNUSED Db *db, const ReaderPage *page,
                        ReaderOutput *output)
{
    ResourceList *list = state;
    resource_list_empty(list);
    page_find_resources(page->document, list);
    g_array_append_vals(output->links, list->links->data, list->links->len);
    if (list->is_cut)
        output->cut = REASON_TRUNCATED;
}

const PageReader assets_reader = {
    .name = "assets",
    .is_on = settings_want_requisites,
    .needs_document = true,
    .start = start,
    .stop = stop,
    .read = read_assets,
};
