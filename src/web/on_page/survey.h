/* Collects the facts of facts.h, in one walk of a page's tree. */
#pragma once

#include "web/exchange.h"
#include "web/html/html.h"
#include "web/on_page/facts.h"
#include "web/url_params.h"

typedef struct Survey Survey;

Survey *survey_new(ParamRules rules);
void survey_free(Survey *survey);

/* `html` must have its document. The result is valid while that is, and until the next call. */
const OnPageFacts *survey_page(Survey *survey, const Url *url, const Url *base,
                               const HtmlPage *html, const Response *response);
