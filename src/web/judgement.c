#include "web/judgement.h"

/* Codes past 599 are not HTTP's. Sites use them, 999 above all, to turn robots away. */
static bool is_refusal(int status)
{
    return status == 401 || status == 403 || status == 407 || status == 429 || status == 503 ||
           status > 599;
}

Judgement judgement_of(int status, Reason reason)
{
    if (reason == REASON_CHALLENGE)
        return JUDGEMENT_CHALLENGE;
    if (reason == REASON_PROXY)
        return JUDGEMENT_OURS;
    if (status == 0) /* a robots.txt that cannot be read keeps us away, but breaks no page */
        return reason_is_failure(reason) ? JUDGEMENT_FAILED : JUDGEMENT_REFUSED;
    if (status == 404 || status == 410)
        return JUDGEMENT_GONE;
    if (status >= 400)
        return is_refusal(status) ? JUDGEMENT_REFUSED : JUDGEMENT_FAILED;
    /* With REASON_PARSER every byte was read, only by the simpler parser. */
    return reason == REASON_NONE || reason == REASON_PARSER ? JUDGEMENT_WHOLE : JUDGEMENT_CUT;
}

bool judgement_replaces(Judgement later, Judgement earlier)
{
    if (later == JUDGEMENT_OURS)
        return earlier == JUDGEMENT_OURS;
    if (later == JUDGEMENT_CUT)
        return earlier != JUDGEMENT_WHOLE;
    return judgement_is_real(later) || !judgement_is_real(earlier);
}
