/* Decides how often to visit each page, so that importance-weighted freshness is greatest for a
 * budget of visits.
 *
 * The gain from visiting a page grows with the time since its last visit, towards importance /
 * rate. The best plan visits each page when that gain reaches a threshold that all pages share, the
 * price. The budget sets the price. A page that changes too fast to be kept fresh never reaches it,
 * and is visited only at the longest interval. Times are in days. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* These numbers are stored in the database. */
typedef enum {
    LAYER_BASE,
    LAYER_DAILY,
    LAYER_REAL_TIME,
    LAYER_COUNT,
} Layer;

typedef struct {
    double importance; /* PageRank, on a scale where the mean page has 1 */
    double rate;
} PageOutlook;

typedef struct {
    double price;
    double max_days; /* no page waits longer */
} RevisitPlan;

/* By importance squared times rate. A layer sets how often its pages may be visited at most. */
Layer revisit_layer(PageOutlook page);
const char *revisit_layer_name(Layer layer);

double revisit_interval(const RevisitPlan *plan, PageOutlook page);

/* Pages that were crawled together would fall due together, and leave the budget unused until then.
 * So the first revisits are spread evenly over the interval, by the page's `serial` number. */
double revisit_first_interval(const RevisitPlan *plan, PageOutlook page, uint32_t serial);

/* The share of the time that a copy is current, if it is renewed every `days`. */
double revisit_freshness(double rate, double days);

/* The plan under which these pages take `budget` visits a day between them. */
RevisitPlan revisit_plan_for(const PageOutlook *pages, size_t count, double budget,
                             double max_days);
