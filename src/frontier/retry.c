#include "frontier/retry.h"

#define FIRST_WAIT SECONDS(1)
#define MAX_DOUBLINGS 3U

static const RetryPolicy policies[] = {
    {REASON_DNS, 0, 3, TROUBLE_NONE, REASON_DNS},
    {REASON_CONNECT, 0, 3, TROUBLE_PAUSES, REASON_CONNECT},
    {REASON_RESET, 0, 3, TROUBLE_OUTAGE, REASON_RESET},
    {REASON_TIMEOUT, 0, 2, TROUBLE_OUTAGE, REASON_TIMEOUT},
    {REASON_PROXY, 0, 2, TROUBLE_OUTAGE, REASON_PROXY},
    {REASON_TLS, 0, 1, TROUBLE_OUTAGE, REASON_TLS},
    {REASON_PROTOCOL, 0, 1, TROUBLE_NONE, REASON_PROTOCOL},
    {REASON_HEADERS, 0, 1, TROUBLE_NONE, REASON_HEADERS},
    {REASON_NONE, 408, 3, TROUBLE_OUTAGE, REASON_ERRORS},
    {REASON_NONE, 429, 6, TROUBLE_PAUSES, REASON_THROTTLED},
    {REASON_NONE, 500, 3, TROUBLE_SLOWS, REASON_ERRORS},
    {REASON_NONE, 502, 3, TROUBLE_OUTAGE, REASON_ERRORS},
    {REASON_NONE, 503, 4, TROUBLE_PAUSES, REASON_THROTTLED},
    {REASON_NONE, 504, 3, TROUBLE_OUTAGE, REASON_ERRORS},
};

static const RetryPolicy any_other_failure = {REASON_NONE, 0, 1, TROUBLE_SLOWS, REASON_ERRORS};

const RetryPolicy *retry_policy(int status, Reason failure)
{
    if (status > 0 && status < 400)
        return NULL;
    for (const RetryPolicy *policy = policies; policy < policies + G_N_ELEMENTS(policies); policy++)
        if (policy->status == status && (status != 0 || policy->failure == failure))
            return policy;
    return status == 0 || status / 100 == 5 ? &any_other_failure : NULL;
}

Usec retry_wait(unsigned failures)
{
    return FIRST_WAIT << MIN(MAX(failures, 1U) - 1, MAX_DOUBLINGS);
}
