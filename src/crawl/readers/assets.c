/* The parser itself finds images, scripts and styles. This reader only leaves its name on the pages
 * that were parsed for them. So if --check assets is added to a crawl, the audit knows which pages
 * came before it, and a recrawl fetches those whole. */
#include "crawl/readers/reader.h"

static bool is_on(const Settings *settings)
{
    return settings->check & CHECK_ASSETS;
}

const PageReader assets_reader = {.name = "assets", .is_on = is_on};
