#include "crawl/pipeline/record.h"

#include "base/hash.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/links.h"
#include "crawl/pipeline/requisites.h"
#include "crawl/pipeline/seeds.h"
#include "store/readers/page_render.h"
#include "store/responses.h"

enum {
    MAX_VALIDATOR_LENGTH = 512
};

void record_refusal(Crawl *crawl, const Job *job, const UrlRow *row, Reason reason, bool parked)
{
    const bool falls_back = row->flags & URL_BARE && reason_is_failure(reason);
    const bool tries_http = falls_back && reason != REASON_DNS;
    UrlRow after = *row;
    after.flags &= ~(unsigned)(URL_DUE | URL_PROBED);
    after.state = reason_is_failure(reason) ? STATE_FAILED : STATE_SKIPPED;
    after.reason = reason;
    after.flags |= parked && !tries_http ? URL_PARKED : 0;
    after.flags |= job->kind->is_probe && reason_is_failure(reason) ? URL_PROBED : 0;
    admit_update(crawl, job->host, row, &after);
    if (falls_back)
        seeds_fall_back(crawl, &job->request.url, reason);
}

/* Which of several identical pages counts as the original: the shortest URL, then /a before /b,
 * and never the one that happened to be fetched first. */
static int64_t precedence_of(Span url)
{
    uint16_t sum = 0;
    for (size_t i = 0; i < url.length; i++)
        sum += (unsigned char)url.data[i];
    return (int64_t)url.length << 40 | (int64_t)sum << 24 | (int64_t)(hash_fingerprint(url) >> 40);
}

static Span validator(const Response *response, Span name)
{
    const Span value = response_field(response, name);
    const bool usable = value.data && value.length <= MAX_VALIDATOR_LENGTH &&
                        g_utf8_validate_len(value.data, value.length, NULL);
    return usable ? value : (Span){0};
}

Directives record_header_directives(const Response *response)
{
    Directives directives = {0};
    size_t next = 0;
    for (Span value; (value = response_next_field(response, SPAN("x-robots-tag"), &next)).data;)
        directives_add(&directives, value);
    return directives;
}

static Directives all_directives(Directives of_header, const HtmlPage *page)
{
    const Directives of_page = page ? page->directives : (Directives){0};
    return (Directives){.noindex = of_header.noindex || of_page.noindex,
                        .nofollow = of_header.nofollow || of_page.nofollow};
}

static void describe_content(const Content *content, StoredResponse *stored)
{
    if (content->body.data)
        stored->size = (int64_t)content->body.length;
    if (!content->page)
        return;
    stored->text_digest = content->page->text_digest;
    if (!content->cut || content->cut == REASON_PARSER)
        stored->fingerprint = hash_fingerprint(content->body);
}

static void mark_fetched(Crawl *crawl, const Job *job, const UrlRow *row, int status, Reason reason)
{
    UrlRow after = *row;
    after.flags &= ~(unsigned)(URL_DUE | URL_PROBED);
    after.state = STATE_FETCHED;
    after.status = status;
    after.reason = reason;
    after.flags |= job->kind->is_probe ? URL_PROBED : 0;
    after.flags |= reason == REASON_THROTTLED ? URL_PARKED : 0;
    admit_update(crawl, job->host, row, &after);
}

/* For a cut that shows only once links are admitted, which may have changed the row. */
static void mark_cut(Crawl *crawl, const Job *job, int status, Reason cut)
{
    UrlRow row;
    if (cut && urls_get(crawl->urls, job->id, &row, NULL))
        mark_fetched(crawl, job, &row, status, cut);
}

/* Returns the page with the links that its readers add. */
static const HtmlPage *run_readers(Crawl *crawl, const Job *job, const Response *response,
                                   Content *content)
{
    const ReaderPage page = {
        .id = job->id,
        .host = job->host->id,
        .url = &job->request.url,
        .response = response,
        .body = content->body,
        .html = content->page,
    };
    const ReadersResult *result = readers_read(crawl->readers, page);
    crawl->transaction.changes += result->changes;
    if (!content->cut)
        content->cut = result->cut;
    return &result->html;
}

/* For a response of which only the status and the headers count. */
static void record_status(Crawl *crawl, const Job *job, const UrlRow *row, const Content *content,
                          StoredResponse *stored)
{
    const Reason reason = content_reason(content, stored->status);
    stored->judgement = judgement_of(stored->status, reason);
    mark_fetched(crawl, job, row, stored->status, reason);
}

/* The row is written before its links are admitted, since one of them may lead back to it. */
static void record_success(Crawl *crawl, const Job *job, const UrlRow *row,
                           const Response *response, const MimeType *type, const Content *known,
                           StoredResponse *stored)
{
    const bool wants_text = traps_begin_visit(crawl->traps, &job->request.url, row);
    Content content =
        known && !wants_text ? *known : parser_read(crawl->parser, response, type, wants_text);
    if (content.is_challenge) {
        record_status(crawl, job, row, &content, stored);
        return;
    }
    const HtmlPage *with_all_links =
        content.page ? run_readers(crawl, job, response, &content) : NULL;
    g_autoptr(ResourceList) resources =
        content.page ? NULL : requisites_find(crawl, job, row, response, &content.cut);
    stored->header_directives = record_header_directives(response);
    const Directives directives = all_directives(stored->header_directives, content.page);
    describe_content(&content, stored);
    stored->noindex = directives.noindex;
    record_status(crawl, job, row, &content, stored);

    if (content.page)
        traps_read_page(crawl->traps, content.page, directives.noindex);
    const LinkSource source = {job, row, response, with_all_links, directives.nofollow, resources};
    mark_cut(crawl, job, response->status, links_record(crawl, &source));
    traps_end_visit(crawl->traps);
    const RecordedPage recorded = {job, row, response, type, content.page, directives.nofollow};
    mark_cut(crawl, job, response->status, extensions_read_page(crawl, &recorded));
}

/* For a probe, an error or a redirect. Only a stylesheet or a manifest has links in its body. */
static void record_other(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response,
                         StoredResponse *stored)
{
    Content content = {.is_challenge = parser_finds_challenge(crawl->parser, response)};
    const bool has_body = job->kind->is_download && !content.is_challenge;
    if (has_body && response->status / 100 == 2)
        content.cut = response->failure;
    g_autoptr(ResourceList) resources =
        has_body ? requisites_find(crawl, job, row, response, &content.cut) : NULL;
    record_status(crawl, job, row, &content, stored);
    if (resources) {
        const LinkSource source = {job, row, response, .resources = resources};
        mark_cut(crawl, job, response->status, links_record(crawl, &source));
    } else if ((response_redirects(response) || response_navigation(response)) &&
               !content.is_challenge) {
        stored->redirect = links_record_redirect(crawl, job, row, response);
    }
}

static bool has_cookies_for(Crawl *crawl, const Url *url)
{
    g_autofree char *header = cookie_jar_header(crawl->setup.cookies, url, crawl->now);
    return header != NULL;
}

/* As in a browser, a redirect's target is fetched next, so that a gate sets its cookie before other
 * pages are asked for. If /doc led to /gate, and /gate sets a cookie and leads back, /doc is asked
 * for once more. */
static void pursue_redirect(Crawl *crawl, const Job *job, const UrlRow *source, UrlId target)
{
    g_autoptr(GString) text = g_string_new(NULL);
    UrlRow row;
    if (!urls_get(crawl->urls, target, &row, text))
        return;
    const Url url = url_view(span_of_string(text));
    /* Cookies are not kept between runs, so a page that was open may have met its gate again. */
    const bool was_open = source->state == STATE_FETCHED && source->status / 100 == 2;
    const bool again = row.state == STATE_FETCHED && row.status / 100 == 3 &&
                       (was_open || (!(row.flags & URL_REVISITED) && has_cookies_for(crawl, &url)));
    if (again)
        admit_requeue(crawl, target, URL_REVISITED);
    if ((again || url_row_is_waiting(&row)) && row.host == job->host->id)
        frontier_prefer(crawl->frontier, &job->host->queue, target);
}

void record_response(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response,
                     const Content *content)
{
    const int status = response->status;
    const MimeType type = mime_of_response(response);
    StoredResponse stored = {
        .status = status,
        .fetched_at = crawl->now,
        .duration = response->duration,
        .content_type = type.essence[0] ? span_of(type.essence) : (Span){0},
        .size = response_stated_length(response),
        .precedence = precedence_of(span_of_string(job->url)),
        .etag = validator(response, SPAN("etag")),
        .last_modified = validator(response, SPAN("last-modified")),
    };
    if (status / 100 == 2 && !job->kind->is_probe && !response_navigation(response))
        record_success(crawl, job, row, response, &type, content, &stored);
    else
        record_other(crawl, job, row, response, &stored);
    responses_write(crawl->db, row->id, &stored);
    if (response->render)
        page_render_write(crawl->db, row->id, response->render);
    if (stored.redirect && row->hops > 0 && response_field(response, SPAN("set-cookie")).data)
        pursue_redirect(crawl, job, row, row->parent); /* the page that the gate turned away */
    if (stored.redirect)
        pursue_redirect(crawl, job, row, stored.redirect);
}
