#include "web/url_resolver.h"

UrlResolver url_resolver_new(ParamRules rules)
{
    return (UrlResolver){
        .rules = rules, .parsed = g_string_new(NULL), .stripped = g_string_new(NULL)};
}

void url_resolver_clear(UrlResolver *resolver)
{
    g_string_free(resolver->parsed, TRUE);
    g_string_free(resolver->stripped, TRUE);
}

bool url_resolver_resolve(const UrlResolver *resolver, Span reference, Url *url)
{
    if (!url_parse(reference, &resolver->base, resolver->charset, resolver->parsed, url))
        return false;
    Url stripped;
    if (url_may_have_params(url) &&
        url_strip_params(url, &resolver->rules, resolver->stripped, &stripped))
        *url = stripped;
    return true;
}
