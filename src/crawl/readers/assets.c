/* Adds the resources that a page names in CSS, for lazy loading and the like to those that the
 * parser finds itself. Its name on a page also tells the audit and a recrawl that the page was
 * parsed for its requisites. */
#include "crawl/readers/reader.h"
#include "web/resources/page.h"

typedef struct {
    ResourceList *list;
    /* A script may never load a file that it names. An archive does better to have it anyway, while
     * --check assets alone must not call it broken. */
    bool reads_scripts;
} State;

static void *start(const Settings *settings, G_GNUC_UNUSED Db *db)
{
    State *state = g_new(State, 1);
    *state = (State){resource_list_new(), settings_keep_requisites(settings)};
    return state;
}

static void stop(void *data)
{
    State *state = data;
    resource_list_free(state->list);
    g_free(state);
}

static void read_assets(void *data, G_GNUC_UNUSED Db *db, const ReaderPage *page,
                        ReaderOutput *output)
{
    const State *state = data;
    ResourceList *list = state->list;
    resource_list_empty(list);
    page_find_resources(page->document, list);
    if (state->reads_scripts)
        page_find_script_resources(page->document, page->url->origin, list);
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
