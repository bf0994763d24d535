#include "crawl/render/resource_rules.h"

#include "crawl/pipeline/rules.h"
#include "web/domain.h"
#include "web/name_words.h"
#include "web/unsafe.h"

enum {
    MAX_POST = 64 * 1024
};

/* In the host or path of a POST, these mark a report about the visitor. */
static const char reporting_words[] =
    " analytics beacon collect collector event events ingest log logs matomo metrics pageview ping"
    " piwik pixel rum sentry stats telemetry track tracking vitals ";

bool resource_is_anonymous(const ResourceRequest *request)
{
    return request->post || request->is_preflight ||
           !span_equal(request->url.origin, request->page->origin);
}

bool resource_is_of_the_site(const ResourceRequest *request)
{
    g_autofree char *host = span_dup(request->url.host);
    g_autofree char *page_host = span_dup(request->page->host);
    return g_str_equal(domain_of(host), domain_of(page_host));
}

static bool names_a_report(Span name)
{
    g_auto(GStrv) words = name_words(name);
    for (char **word = words; *word; word++)
        if (word_is_listed(reporting_words, span_of(*word)))
            return true;
    return false;
}

/* Nothing in HTTP says whether a POST only reads. prepare.js lets through those whose reply the
 * page asks for, and these signs catch the ones among them that write. */
bool resource_is_no_data(const ResourceRequest *request)
{
    const Url *url = &request->url;
    if (request->post && (strlen(request->post) > MAX_POST || strstr(request->post, "mutation")))
        return true;
    return (request->post || request->is_preflight) &&
           (unsafe_hazards(url) & HAZARD_ACTION || names_a_report(url->path) ||
            (!span_equal(url->host, request->page->host) && names_a_report(url->host)));
}

/* /admin/app.js?ver=9f86d081884c7d65 has two signs of an unsafe link, but is only a file. */
static bool is_static_file(const ResourceRequest *request)
{
    const Span path = request->url.path;
    return request->is_code &&
           (span_has_suffix(path, SPAN(".js")) || span_has_suffix(path, SPAN(".mjs")) ||
            span_has_suffix(path, SPAN(".css")));
}

static bool is_unsafe(const ResourceRequest *request)
{
    const unsigned counted =
        resource_is_anonymous(request) ? HAZARD_ACTION | HAZARD_TOKEN : HAZARD_ANY;
    return !is_static_file(request) && unsafe_hazards(&request->url) & counted;
}

/* A folder's crawl stays off the network without --check external, and a folder takes no POST. */
static bool is_out_of_reach(const ResourceRequest *request, const Settings *settings)
{
    if (settings_is_in_folder(settings, request->url.text))
        return request->post || request->is_preflight;
    return settings->folder && !(settings->check & CHECK_EXTERNAL);
}

bool resource_is_allowed(const ResourceRequest *request, const Settings *settings, bool has_secrets)
{
    return request->url.text.length <= MAX_URL_LENGTH && !is_out_of_reach(request, settings) &&
           !settings_first_match(settings->excludes, request->url.text) &&
           !(has_secrets && is_unsafe(request));
}
