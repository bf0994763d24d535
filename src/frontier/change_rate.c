#include "frontier/change_rate.h"

#include <glib.h>
#include <math.h>

#define FADING 0.99F
#define FIRST_BAND_DAYS (1.0 / 24)
#define BAND_RATIO 4
#define LEAST_DAYS 1e-6
#define LEAST_RATE 1e-4
#define MOST_RATE 1e3

enum {
    MAX_STEPS = 30,
    PRIOR_REVISITS = 2
};

void change_history_add(ChangeHistory *history, double days, bool changed)
{
    days = MAX(days, LEAST_DAYS);
    history->unchanged_days *= FADING;
    for (int band = 0; band < CHANGE_BANDS; band++) {
        history->changed_count[band] *= FADING;
        history->changed_days[band] *= FADING;
    }
    if (!changed) {
        history->unchanged_days += (float)days;
        return;
    }
    const int band =
        (int)CLAMP(ceil(log(days / FIRST_BAND_DAYS) / log(BAND_RATIO)), 0, CHANGE_BANDS - 1);
    history->changed_count[band]++;
    history->changed_days[band] += (float)days;
}

/* The sum of t / (e^(rate t) - 1) over the changed intervals, and its derivative by the rate. */
typedef struct {
    double value;
    double slope;
} Sum;

static void add_intervals(Sum *sum, double count, double days, double rate)
{
    const double term = days / expm1(MIN(rate * days, 700));
    sum->value += count * term;
    sum->slope -= count * term * (term + days);
}

double change_rate(const ChangeHistory *history, double prior)
{
    /* The prior enters as half a changed and half an unchanged interval, whose length makes the
     * estimate equal `prior` when there is no other data. They also keep the estimate finite when
     * every visit, or none, saw a change. Their weight falls as changes are seen; otherwise a prior
     * of weeks would hold down the rate of a page that changes every hour. */
    const double prior_days = G_LN2 / prior;
    double changes = 0;
    for (int band = 0; band < CHANGE_BANDS; band++)
        changes += history->changed_count[band];
    const double prior_count = 0.5 / MAX(changes / 2, 1);
    const double unchanged = history->unchanged_days + prior_count * prior_days;

    double rate = prior;
    for (int step = 0; step < MAX_STEPS; step++) {
        Sum sum = {0};
        add_intervals(&sum, prior_count, prior_days, rate);
        for (int band = 0; band < CHANGE_BANDS; band++) {
            const double count = history->changed_count[band];
            if (count > 1e-6)
                add_intervals(&sum, count, history->changed_days[band] / count, rate);
        }
        /* Newton's method on the logarithms, where the sum is nearly a straight line. */
        const double move = log(unchanged / sum.value) * sum.value / (sum.slope * rate);
        rate = CLAMP(rate * exp(CLAMP(move, -1, 1)), LEAST_RATE, MOST_RATE);
        if (fabs(move) < 1e-4)
            break;
    }
    return rate;
}

double change_rate_to_plan_by(const ChangeHistory *history, double prior, int64_t revisits)
{
    const double trust = (double)revisits / (double)(revisits + PRIOR_REVISITS);
    return prior * pow(change_rate(history, prior) / prior, trust);
}
