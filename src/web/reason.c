#include "web/reason.h"

static const struct {
    const char *name;
    const char *meaning;
} reasons[REASON_COUNT] = {
    [REASON_NONE] = {NULL, ""},
    [REASON_SCOPE] = {"scope", "outside the crawl's --scope"},
    [REASON_EXCLUDE] = {"exclude", "kept out by --exclude or --include"},
    [REASON_UNSAFE] = {"unsafe", "could act with your login; an --include that names it overrides"},
    [REASON_NOFOLLOW] = {"nofollow", "only nofollow links lead there"},
    [REASON_DEPTH] = {"depth", "beyond --max-depth"},
    [REASON_ROBOTS] = {"robots", "robots.txt forbids it, or could not be read"},
    [REASON_TRAP] = {"trap", "its URL pattern stopped bringing anything new; see --not-trap"},
    [REASON_SAMPLED] = {"sampled", "a sample of its like had no indexable page; see --not-trap"},
    [REASON_RESOURCE] = {"resource", "a feed or other file that is no page; see --check assets"},
    [REASON_BUDGET] = {"budget", "beyond --max-pages or --max-pages-per-host"},
    [REASON_PRIVATE] = {"private", "a loopback or private address; see --allow-private"},
    [REASON_REDIRECTS] = {"redirects", "at the end of more than 20 redirects"},
    [REASON_LONG_URL] = {"long-url", "the URL is longer than 8 KiB"},
    [REASON_ELSEWHERE] = {"elsewhere", "left to another node of the cluster; see evcrawl merge"},
    [REASON_UNLINKED] = {"unlinked", "a recrawl found that nothing leads there any more"},
    [REASON_DNS] = {"dns", "the name did not resolve"},
    [REASON_CONNECT] = {"connect", "no connection could be made"},
    [REASON_TLS] = {"tls", "the TLS handshake or the certificate failed"},
    [REASON_TIMEOUT] = {"timeout", "no whole answer within --timeout"},
    [REASON_RESET] = {"reset", "the server closed the connection without a response"},
    [REASON_PROTOCOL] = {"protocol", "the response was not valid HTTP"},
    [REASON_HEADERS] = {"headers", "the response's headers were too large"},
    [REASON_PROXY] = {"proxy", "the proxy failed or refused"},
    [REASON_TRUNCATED] = {"truncated",
                          "cut short by the server or a limit; earlier links are kept"},
    [REASON_CODING] = {"coding", "the compressed body was damaged; earlier links are kept"},
    [REASON_PARSER] = {"parser", "broke the HTML parser's bound and was read in source order"},
    [REASON_RENDER] = {"render",
                       "its scripts could not be run to their end: see evcrawl-render(7)"},
    [REASON_THROTTLED] = {"throttled", "the server asked us to come back later"},
    [REASON_CHALLENGE] = {"challenge", "a bot wall sent its test in place of the page"},
    [REASON_CRAWL_DELAY] = {"crawl-delay", "robots.txt asks for a very long Crawl-delay"},
    [REASON_ERRORS] = {"errors", "the server kept answering with errors"},
};

const char *reason_name(Reason reason)
{
    return reasons[reason].name;
}

const char *reason_meaning(Reason reason)
{
    return reasons[reason].meaning;
}

Reason reason_named(Span name)
{
    for (int reason = REASON_NONE + 1; name.length > 0 && reason < REASON_COUNT; reason++)
        if (span_equal(name, span_of(reasons[reason].name)))
            return (Reason)reason;
    return REASON_NONE;
}
