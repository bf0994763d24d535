#include "frontier/revisit_plan.h"

#include <glib.h>
#include <math.h>

#define LEAST_PRICE 1e-9
#define MOST_PRICE 1e9
#define GOLDEN_RATIO 1.6180339887498949

enum {
    NEWTON_STEPS = 4,
    BISECTIONS = 16
};

static const struct {
    const char *name;
    double least_score;
    double least_days;
} layers[LAYER_COUNT] = {
    [LAYER_BASE] = {"base", 0, 1},
    [LAYER_DAILY] = {"daily", 0.1, 4.0 / 24},
    [LAYER_REAL_TIME] = {"real-time", 10, 5.0 / (24 * 60)},
};

Layer revisit_layer(PageOutlook page)
{
    const double score = page.importance * page.importance * page.rate;
    int layer = LAYER_COUNT - 1;
    while (layer > 0 && score < layers[layer].least_score)
        layer--;
    return (Layer)layer;
}

const char *revisit_layer_name(Layer layer)
{
    return layers[layer].name;
}

/* The x for which 1 - (1 + x) e^-x is `share`, that is, x - ln(1 + x) = -ln(1 - share). */
static double changes_between_visits(double share)
{
    const double goal = -log1p(-share);
    double x = goal + sqrt(2 * goal);
    for (int step = 0; step < NEWTON_STEPS && x > 1e-4; step++)
        x -= (x - log1p(x) - goal) * (1 + x) / x;
    return x;
}

double revisit_interval(const RevisitPlan *plan, PageOutlook page)
{
    const double share = plan->price * page.rate / page.importance;
    if (!(share < 1))
        return plan->max_days;
    const double days = changes_between_visits(share) / page.rate;
    return MIN(MAX(days, layers[revisit_layer(page)].least_days), plan->max_days);
}

double revisit_first_interval(const RevisitPlan *plan, PageOutlook page, uint32_t serial)
{
    /* The fractional parts of consecutive multiples of the golden ratio are evenly spread. */
    const double fraction = fmod(serial * GOLDEN_RATIO, 1);
    /* The spread starts at the layer's shortest interval, not at 0: all pages below that would be
     * raised to it, and fall due together after all. For a page that is already visited that often,
     * there is no spread. */
    const double days = revisit_interval(plan, page);
    const double least = MIN(layers[revisit_layer(page)].least_days, days);
    return MIN(least + fraction * (days - least * least / days), plan->max_days);
}

double revisit_freshness(double rate, double days)
{
    return -expm1(-rate * days) / (rate * days);
}

RevisitPlan revisit_plan_for(const PageOutlook *pages, size_t count, double budget, double max_days)
{
    double too_cheap = LEAST_PRICE;
    double enough = MOST_PRICE;
    for (int step = 0; step < BISECTIONS; step++) {
        const RevisitPlan plan = {sqrt(too_cheap * enough), max_days};
        double visits = 0;
        for (size_t i = 0; i < count; i++)
            visits += 1 / revisit_interval(&plan, pages[i]);
        *(visits > budget ? &too_cheap : &enough) = plan.price;
    }
    return (RevisitPlan){enough, max_days};
}
