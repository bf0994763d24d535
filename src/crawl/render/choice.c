#include "crawl/render/choice.h"

#include "store/readers/page_render.h"
#include "web/page_traits.h"
#include "web/route.h"

enum {
    /* A shell has hardly any links, so a page with more of "<a " need not be parsed to tell. */
    MAX_ANCHORS_OF_A_SHELL = 16,
};

static bool has_few_anchors(Span body)
{
    const char *const end = body.data + body.length;
    unsigned count = 0;
    for (const char *at = body.data; (at = memmem(at, (size_t)(end - at), "<a ", 3)); at++)
        if (++count > MAX_ANCHORS_OF_A_SHELL)
            return false;
    return true;
}

static bool is_shell(HtmlReader *reader, Span body, const Charset *charset)
{
    if (!has_few_anchors(body))
        return false;
    const HtmlPage *page =
        html_read(reader, body, &(HtmlOptions){.charset = charset, .text = true});
    return page_may_be_shell(page, body) && page_is_shell(page, body);
}

Choice choice_make(const Chooser *chooser, const Job *job, Span body, const Charset *charset)
{
    const Url *url = &job->request.url;
    if (chooser->settings->render == RENDER_ALWAYS)
        return CHOICE_YES;
    if (!span_contains(body, "<script") && !span_contains(body, "<SCRIPT"))
        return CHOICE_NO;
    if (route_of(url->text).data || is_shell(chooser->reader, body, charset) ||
        page_render_is_needed(chooser->db, job->id))
        return CHOICE_YES;
    if (sampler_expects_gain(chooser->sampler, url, body))
        return CHOICE_SAMPLE;
    return sampler_rechecks(chooser->sampler, url) ? CHOICE_CHECK : CHOICE_NO;
}
