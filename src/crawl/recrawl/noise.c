#include "crawl/recrawl/noise.h"

static bool cache_control_has(const Response *response, const char *directive)
{
    size_t next = 0;
    for (Span list; (list = response_next_field(response, SPAN("cache-control"), &next)).data;)
        while (list.data)
            if (span_equal_nocase(span_trim(span_cut(&list, ',')), span_of(directive)))
                return true;
    return false;
}

static bool is_for_once(const Response *response)
{
    return cache_control_has(response, "no-store") || cache_control_has(response, "no-cache") ||
           cache_control_has(response, "max-age=0");
}

/* A tool page, such as a list of recent changes or a preview, prints the time or how long it took
 * to make. The site marks it as no content and not to be reused, and it keeps its shape. */
static bool is_tool_page(const StoredOutline *before, const StoredOutline *after,
                         const Response *response)
{
    return before->noindex && after->noindex && is_for_once(response) &&
           before->title_digest == after->title_digest && before->links == after->links &&
           100 * ABS(after->size - before->size) <= before->size;
}

/* "Random article" leads to another of the known pages each time. A /latest that moves on to a new
 * release leads to a page that has not been fetched, and is a change. */
static bool is_random_redirect(const StoredOutline *after, const Response *response)
{
    return after->status != 301 && after->status != 308 && after->redirects_to_fetched &&
           is_for_once(response);
}

bool noise_explains(const StoredOutline *before, const StoredOutline *after,
                    const Response *response)
{
    return before->status == after->status &&
           (is_tool_page(before, after, response) || is_random_redirect(after, response));
}
