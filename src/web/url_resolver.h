/* Turns the references of one page into URLs in the form that the crawl stores. */
#pragma once

#include "web/url_params.h"

typedef struct {
    ParamRules rules;
    GString *parsed;
    GString *stripped;

    /* Set these for each page. */
    Url base;
    const Charset *charset;
} UrlResolver;

UrlResolver url_resolver_new(ParamRules rules);
void url_resolver_clear(UrlResolver *resolver);

/* Drops the fragment, and parameters such as utm_source. False if the reference is no http or https
 * URL. `url` is valid until the next call. */
bool url_resolver_resolve(const UrlResolver *resolver, Span reference, Url *url);
