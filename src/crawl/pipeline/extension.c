#include "crawl/pipeline/extension.h"

/* The array ends in an empty entry. */
void extension_attach(Crawl *crawl, const Extension *hooks, void *state)
{
    if (!crawl->extensions)
        crawl->extensions = g_array_new(TRUE, TRUE, sizeof(Attached));
    g_array_append_val(crawl->extensions, ((Attached){hooks, state}));
}

void extensions_free(Crawl *crawl)
{
    FOR_EACH_EXTENSION (crawl, free, each)
        each->hooks->free(each->state);
    g_array_unref(crawl->extensions);
}

Usec extensions_work_time(const Crawl *crawl)
{
    Usec earliest = USEC_NEVER;
    FOR_EACH_EXTENSION (crawl, work_time, each) {
        const Usec time = each->hooks->work_time(each->state);
        earliest = MIN(earliest, time);
    }
    return earliest;
}

void extensions_work(Crawl *crawl)
{
    FOR_EACH_EXTENSION (crawl, work, each)
        each->hooks->work(each->state);
}

bool extensions_hold_back(const Crawl *crawl)
{
    FOR_EACH_EXTENSION (crawl, holds_back, each)
        if (each->hooks->holds_back(each->state))
            return true;
    return false;
}

bool extensions_are_out_of_budget(const Crawl *crawl)
{
    FOR_EACH_EXTENSION (crawl, is_out_of_budget, each)
        if (each->hooks->is_out_of_budget(each->state))
            return true;
    return false;
}

bool extensions_say_elsewhere(const Crawl *crawl, const Host *host, const UrlRow *row)
{
    FOR_EACH_EXTENSION (crawl, is_elsewhere, each)
        if (each->hooks->is_elsewhere(each->state, host, row))
            return true;
    return false;
}

bool extensions_let_start(Crawl *crawl, Host *host, const AddressList *addresses)
{
    FOR_EACH_EXTENSION (crawl, may_start, each)
        if (!each->hooks->may_start(each->state, host, addresses))
            return false;
    return true;
}

bool extensions_need_body(Crawl *crawl, UrlId id)
{
    FOR_EACH_EXTENSION (crawl, needs_body, each)
        if (each->hooks->needs_body(each->state, id))
            return true;
    return false;
}

bool extensions_read_type(const Crawl *crawl, const MimeType *type)
{
    FOR_EACH_EXTENSION (crawl, reads_type, each)
        if (each->hooks->reads_type(each->state, type))
            return true;
    return false;
}

size_t extensions_body_limit(const Crawl *crawl, const Job *job, const Response *response,
                             size_t wanted)
{
    FOR_EACH_EXTENSION (crawl, body_limit, each)
        wanted = each->hooks->body_limit(each->state, job, response, wanted);
    return wanted;
}

bool extensions_defer_page(Crawl *crawl, Job *job, const Response *response)
{
    FOR_EACH_EXTENSION (crawl, defers_page, each)
        if (each->hooks->defers_page(each->state, job, response))
            return true;
    return false;
}

bool extensions_take_response(Crawl *crawl, const Job *job, const UrlRow *row,
                              const Response *response)
{
    FOR_EACH_EXTENSION (crawl, takes_response, each)
        if (each->hooks->takes_response(each->state, job, row, response))
            return true;
    return false;
}

bool extensions_take_refusal(Crawl *crawl, const Job *job, const UrlRow *row, Reason reason,
                             bool parked)
{
    FOR_EACH_EXTENSION (crawl, takes_refusal, each)
        if (each->hooks->takes_refusal(each->state, job, row, reason, parked))
            return true;
    return false;
}

Reason extensions_read_page(Crawl *crawl, const RecordedPage *page)
{
    Reason first_cut = REASON_NONE;
    FOR_EACH_EXTENSION (crawl, page_recorded, each) {
        const Reason cut = each->hooks->page_recorded(each->state, page);
        first_cut = first_cut ? first_cut : cut;
    }
    return first_cut;
}

Usec extensions_date_url(Crawl *crawl, UrlId id, const Url *url, Usec modified)
{
    Usec read_again_at = 0;
    FOR_EACH_EXTENSION (crawl, url_dated, each) {
        const Usec time = each->hooks->url_dated(each->state, id, url, modified);
        read_again_at = read_again_at ? read_again_at : time;
    }
    return read_again_at;
}
