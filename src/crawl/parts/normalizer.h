/* Drops session and tracking parameters from the URLs that a crawl finds (see web/url_params.h),
 * and learns for each host whether an ambiguous one, such as sid, names a session or content.
 * Without evidence it stays: that costs some requests, while a wrong removal loses pages. */
#pragma once

#include "crawl/settings.h"
#include "web/exchange.h"
#include "web/html/html.h"
#include "web/id_survey.h"

typedef struct Normalizer Normalizer;

Normalizer *normalizer_new(const Settings *settings, Db *db);
void normalizer_free(Normalizer *normalizer);

/* The response that a URL was found in. */
typedef struct {
    const Url *url;
    const Response *response;
    const HtmlPage *page; /* NULL if the body is not one */

    /* Private: made when a link first has an ambiguous id. */
    bool is_surveyed;
    IdSurvey survey;
} Referrer;

/* False if there is nothing to drop. `referrer` may be NULL. `stripped` lasts until the next call.
 */
bool normalizer_strip(Normalizer *normalizer, Referrer *referrer, const Url *url,
                      bool keeps_tracking, Url *stripped);

/* Call for each page. If /a?sid=1 and /a?sid=2 have the same text, sid names a session. */
void normalizer_note_page(Normalizer *normalizer, const Url *url, const HtmlPage *page);
