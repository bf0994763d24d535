#include "crawl/read_ahead.h"

#include "crawl/pipeline/state.h"
#include "crawl/pipeline/url_request.h"

bool crawl_read_ahead(Crawl *crawl, const Request *request, Response *response)
{
    const bool is_page = job_of(request)->kind == &page_kind && response->status / 100 == 2;
    return !is_page || parser_read_ahead(crawl->parser, response);
}

HtmlTask crawl_reading_task(Crawl *crawl, const Response *response)
{
    return parser_task(crawl->parser, response);
}
