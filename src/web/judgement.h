/* What a response is worth. This is the one place that decides it: the crawl stores the judgement
 * with the response, and recrawl, merge and the audit's SQL all go by it. */
#pragma once

#include "web/reason.h"

/* The numbers are stored, in response.judgement and failing.judgement. */
typedef enum {
    JUDGEMENT_WHOLE = 0,     /* a page or a redirect, complete */
    JUDGEMENT_CUT = 1,       /* a page whose end is missing */
    JUDGEMENT_GONE = 2,      /* 404 or 410: the site says that there is no such page */
    JUDGEMENT_FAILED = 3,    /* the site's failure: any other error, or no response at all */
    JUDGEMENT_REFUSED = 4,   /* this client is turned away, which says nothing about the page */
    JUDGEMENT_CHALLENGE = 5, /* a bot wall's test stands in for the page, whatever the status */
    JUDGEMENT_OURS = 6,      /* our own failure, such as that of our proxy */
    JUDGEMENT_DOUBTED = 7,   /* looks whole or gone, but most of its host began to say the same */
} Judgement;

/* `status` is 0 if there was no response. `reason` is the one stored with the URL: why there was
 * none, why the body is not whole, or REASON_CHALLENGE. */
Judgement judgement_of(int status, Reason reason);

/* Whether the response tells what the URL holds, even if that is nothing. */
static inline bool judgement_is_real(Judgement judgement)
{
    return judgement == JUDGEMENT_WHOLE || judgement == JUDGEMENT_CUT ||
           judgement == JUDGEMENT_GONE;
}

/* Whether a later outcome takes the place of an earlier one. A 404 replaces a page, and a 500
 * replaces a 403; but a 500, a 403 or half a page never replaces a whole page. */
bool judgement_replaces(Judgement later, Judgement earlier);
