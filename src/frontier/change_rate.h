/* Estimates how often a page changes. Changes are modelled as a Poisson process, of which a visit
 * sees only whether there was at least one since the last visit. The estimate is the rate that
 * makes these observations most likely (Cho and Garcia-Molina). Times are in days, and rates in
 * changes a day. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CHANGE_BANDS = 6
};

/* A summary of all visits, of fixed size. Intervals without a change matter only by their sum.
 * Those with a change are pooled in bands of similar length. Zeroed, it is empty. */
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

/* The rate to plan by after so many `revisits`. A few observations give a very uncertain estimate,
 * and planning by it does more harm than good, so it is shrunk towards `prior`. */
double change_rate_to_plan_by(const ChangeHistory *history, double prior, int64_t revisits);
