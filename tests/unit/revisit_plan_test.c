/* The estimator and the plan, in worlds whose true rates are known. */
#include "unit.h"

#include "base/heap.h"
#include "frontier/change_rate.h"
#include "frontier/revisit_plan.h"

#include <math.h>

static double exponential(GRand *random, double rate)
{
    return -log(1 - g_rand_double(random)) / rate;
}

TEST(change_rate, recovers_known_rates_from_uneven_visits)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const double rates[] = {0.01, 0.2, 1, 30};
    enum {
        PAGES = 200,
        VISITS = 80
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        double log_sum = 0;
        for (int page = 0; page < PAGES; page++) {
            ChangeHistory history = {0};
            for (int visit = 0; visit < VISITS; visit++) {
                const double days = exponential(random, rates[i]);
                change_history_add(&history, days, exponential(random, rates[i]) < days);
            }
            log_sum += log(change_rate(&history, rates[i] * (page % 2 ? 3 : 1.0 / 3)));
        }
        g_assert_cmpfloat_with_epsilon(exp(log_sum / PAGES) / rates[i], 1, 0.07);
    }
}

TEST(change_rate, agrees_with_the_formula_for_even_visits)
{
    ChangeHistory history = {0};
    g_assert_cmpfloat_with_epsilon(change_rate(&history, 0.3), 0.3, 1e-4);
    for (int visit = 0; visit < 9; visit++)
        change_history_add(&history, 2, visit % 3 == 1);
    /* Nine visits, three changes: -ln(6 / 9) / 2 is the most likely rate, and a prior may move it
     * as far as the formula's own half visit does. */
    g_assert_cmpfloat_with_epsilon(change_rate(&history, 0.2), -log(6.0 / 9) / 2,
                                   (log(6.5 / 9.5) - log(6.0 / 9)) / 2);
}

TEST(revisit_plan, does_not_chase_a_page_that_changes_too_fast)
{
    const RevisitPlan plan = {.price = 1, .max_days = 60};
    g_assert_cmpfloat(revisit_interval(&plan, (PageOutlook){1, 0.2}), <, 6);
    g_assert_cmpfloat(revisit_interval(&plan, (PageOutlook){1, 50}), ==, 60);
    g_assert_cmpfloat(revisit_interval(&plan, (PageOutlook){1000, 50}), <, 0.1);
}

enum {
    PAGES = 100000,
    FOLDER_SIZE = 100,
    SIMULATED_DAYS = 90,
    BUDGET = PAGES / 10,
    SAMPLE = 500
};

#define MAX_DAYS 60.0
#define TICKS_A_DAY 1e9

typedef enum {
    IN_TURN,
    NUTCH,
    OURS,
    ORACLE,
    POLICIES
} Policy;

typedef struct {
    HeapNode due;
    PageOutlook truth;
    PageOutlook belief;
    ChangeHistory history;
    double visited_at;
    double interval;
} Page;

typedef struct {
    Policy policy;
    Page *pages;
    ChangeHistory folders[PAGES / FOLDER_SIZE];
    RevisitPlan plan;
    Heap heap;
    double stale; /* importance times days */
} World;

static double normal(GRand *random)
{
    return sqrt(2 * exponential(random, 1)) * cos(2 * G_PI * g_rand_double(random));
}

/* Importance has PageRank's power law. Rates are log-normal around a change in three weeks, and a
 * folder explains half of their spread. */
static void populate(World *world, bool flat)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    double folder_effect = 0;
    double total = 0;
    for (size_t i = 0; i < PAGES; i++) {
        if (i % FOLDER_SIZE == 0)
            folder_effect = normal(random);
        const double importance = exp(exponential(random, 1.1));
        world->pages[i].truth =
            (PageOutlook){flat ? 1 : importance, exp(1.1 * (folder_effect + normal(random))) / 21};
        total += world->pages[i].truth.importance;
    }
    for (Page *page = world->pages; page < world->pages + PAGES; page++) {
        page->truth.importance *= PAGES / total;
        page->belief = page->truth;
        if (world->policy != ORACLE)
            page->belief.rate = CHANGE_RATE_UNKNOWN;
        page->interval = (double)PAGES / BUDGET;
    }
}

static void schedule(World *world, Page *page)
{
    if (world->policy >= OURS)
        page->interval = revisit_interval(&world->plan, page->belief);
    heap_set(&world->heap, &page->due,
             (int64_t)((page->visited_at + page->interval) * TICKS_A_DAY));
}

static void make_plan(World *world)
{
    PageOutlook sample[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++)
        sample[i] = world->pages[i * (PAGES / SAMPLE)].belief;
    world->plan = revisit_plan_for(sample, SAMPLE, (double)BUDGET * SAMPLE / PAGES, MAX_DAYS);
    for (Page *page = world->pages; page < world->pages + PAGES; page++)
        schedule(world, page);
}

/* The expectation, which leaves the comparison free of the luck of single pages. */
static void add_staleness(World *world, const Page *page, double days)
{
    if (days > 0)
        world->stale +=
            page->truth.importance * days * (1 - revisit_freshness(page->truth.rate, days));
}

static void visit(World *world, Page *page, double now, GRand *random)
{
    const double days = now - page->visited_at;
    const bool changed = exponential(random, page->truth.rate) < days;
    add_staleness(world, page, days);
    page->visited_at = now;
    if (world->policy == NUTCH) /* its default factors and bounds */
        page->interval = CLAMP(page->interval * (changed ? 0.8 : 1.4), 1.0 / 1440, 365);
    if (world->policy == OURS) {
        ChangeHistory *folder = &world->folders[(page - world->pages) / FOLDER_SIZE];
        change_history_add(&page->history, days, changed);
        page->belief.rate = change_rate(&page->history, change_rate(folder, CHANGE_RATE_UNKNOWN));
        change_history_add(folder, days, changed);
    }
    schedule(world, page);
}

/* The importance-weighted share of the time that copies are stale. The rivals spend every visit of
 * the budget, on the page that is due first; ours and the oracle only those that have fallen due.
 */
static double staleness(Policy policy, bool flat)
{
    g_autofree World *world = g_new0(World, 1);
    g_autofree Page *pages = g_new0(Page, PAGES);
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    world->policy = policy;
    world->pages = pages;
    populate(world, flat);
    for (int slot = 0; slot < SIMULATED_DAYS * BUDGET; slot++) {
        if (slot == 0 || (policy == OURS && slot % (5 * BUDGET) == 0))
            make_plan(world);
        const double now = (slot + 1.0) / BUDGET;
        HeapNode *first = heap_first(&world->heap);
        if (policy < OURS || (double)first->key <= now * TICKS_A_DAY)
            visit(world, HEAP_OWNER(first, Page, due), now, random);
    }
    for (const Page *page = pages; page < pages + PAGES; page++)
        add_staleness(world, page, SIMULATED_DAYS - page->visited_at);
    heap_clear(&world->heap);
    return world->stale / PAGES / SIMULATED_DAYS;
}

static void compare_policies(bool flat, double *results)
{
    for (int policy = 0; policy < POLICIES; policy++)
        results[policy] = staleness((Policy)policy, flat);
    g_test_message("staleness: in turn %.4f, Nutch's rule %.4f, ours %.4f, oracle %.4f",
                   results[IN_TURN], results[NUTCH], results[OURS], results[ORACLE]);
    g_assert_cmpfloat(results[ORACLE], <=, results[OURS]);
}

TEST(revisit_plan, halves_the_staleness_of_visiting_in_turn)
{
    double results[POLICIES];
    compare_policies(false, results);
    g_assert_cmpfloat(results[OURS], <=, results[IN_TURN] / 2);
    g_assert_cmpfloat(results[OURS], <, results[NUTCH]);
}

TEST(revisit_plan, loses_little_where_importance_is_flat)
{
    double results[POLICIES];
    compare_policies(true, results);
    g_assert_cmpfloat(results[OURS], <, results[IN_TURN] * 1.1);
}
