/* How often a page changes. Changes are taken for a Poisson process, of which a visit sees only
 * whether there was any since the last; the estimate is the rate that makes those sightings most
 * likely (Cho and Garcia-Molina). Times are in days, and rates in changes a day. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CHANGE_BANDS = 6
};

/* Fixed in size however many visits there were. Unchanged intervals count only by their sum;
 * changed ones are pooled with those of about their length. Zeroed, it is empty. */
typedef struct {
    float unchanged_days;
    float changed_count[CHANGE_BANDS];
    float changed_days[CHANGE_BANDS];
} ChangeHistory;

/* What is assumed of a page with no history and no neighbours. */
#define CHANGE_RATE_UNKNOWN (1.0 / 14)

/* Older visits fade, so that the estimate follows a page whose habits change. */
void change_history_add(ChangeHistory *history, double days, bool changed);

/* `prior` weighs as much as one visit, and less once changes have been seen. */
double change_rate(const ChangeHistory *history, double prior);

/* The rate to plan by after so many `revisits`. The likeliest one strays far on a few sightings,
 * and a plan loses more by its errors than it gains by its hits, so it is drawn towards `prior`. */
double change_rate_to_plan_by(const ChangeHistory *history, double prior, int64_t revisits);
