#include "crawl/recrawl/suspicion.h"

#include "base/hash.h"
#include "crawl/pipeline/links.h"
#include "crawl/recrawl/state.h"
#include "store/recrawl/turn.h"

/* Cookies are not kept between runs, so a gate turns every page away until it has been passed.
 * Holding such a redirect would keep it from ever being passed. */
static bool leads_to_gate(Db *db, const Url *url, const Url *target)
{
    const Span place = span_slice(target->text, 0, target->origin.length + target->path.length);
    return span_equal(target->text, url->text) || responses_know_gate(db, place);
}

static bool is_new_redirect(const Crawl *crawl, const Url *url, const StoredOutline *copy,
                            const Response *response, Turn *turn)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url target;
    if (!links_find_redirect_target(crawl, url, response, buffer, &target)) {
        *turn = turn_to_file("", response->status);
        return true;
    }
    *turn = turn_to_redirect(response->status, &target);
    return hash_fingerprint(target.text) != copy->redirect_digest &&
           !leads_to_gate(crawl->db, url, &target);
}

static bool is_strange_page(Recrawl *recrawl, const WatchedVisit *visit, const StoredOutline *copy,
                            const Response *response, Content *content, Turn *turn)
{
    if (content->page && content->page->text_digest == copy->text_digest)
        return false;
    const MimeType type = mime_of_response(response);
    if (!content->page) {
        *turn = turn_to_file(type.essence, response_stated_length(response));
        turn->was = visit->id;
        return copy->type_digest != hash_fingerprint(span_of(type.essence));
    }
    *content = parser_read(recrawl->crawl->parser, response, &type, true);
    *turn = turn_to_page(visit->url, content->page);
    turn->was = copy->text_digest ? copy->text_digest : visit->id;
    const HtmlPage *page = content->page;
    const StoredOutline now = {
        .size = (int64_t)content->body.length,
        .links = (int64_t)page->link_count,
        .title_digest = hash_fingerprint(page->title.data ? page->title : SPAN("")),
    };
    const bool is_drastic = copy->text_digest == 0 || turn_is_drastic(copy, &now);
    return (is_drastic && !visit->expects_change) ||
           host_watch_is_echo(recrawl->watch, visit, turn);
}

bool suspicion_falls_on(Recrawl *recrawl, const WatchedVisit *visit, const UrlRow *row,
                        const Response *response, Content *content, Turn *turn)
{
    const StoredOutline copy = responses_outline(recrawl->crawl->db, visit->id);
    const bool navigates = response_navigation(response) != NULL;
    if (response->status / 100 == 2 && !navigates)
        return is_strange_page(recrawl, visit, &copy, response, content, turn);
    bool is_new = false;
    if (response->status / 100 == 3 || navigates) {
        is_new = is_new_redirect(recrawl->crawl, visit->url, &copy, response, turn) &&
                 (navigates || copy.redirect_digest || row->status != response->status);
    } else {
        *turn = turn_to_gone(response->status);
        is_new = judgement_of(row->status, row->reason) != JUDGEMENT_GONE;
    }
    turn->was = visit->id;
    return is_new;
}
