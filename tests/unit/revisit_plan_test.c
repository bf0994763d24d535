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

TEST(revisit_plan, first_revisits_keep_to_the_bounds)
{
    const PageOutlook page = {1, 0.05};
    for (uint32_t serial = 1; serial < 100; serial++) {
        g_assert_cmpfloat(revisit_first_interval(&(RevisitPlan){1e-9, 60}, page, serial), ==, 1);
        const double days = revisit_first_interval(&(RevisitPlan){1e9, 60}, page, serial);
        g_assert_true(days >= 1 && days <= 60);
    }
}

enum {
    MAX_PAGES = 100000,
    FOLDER_SIZE = 100,
    SIMULATED_DAYS = 90,
    DAYS_A_ROUND = 10, /* the budget would visit every page in this time */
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
    int revisits;
    double visited_at;
    double interval;
} Page;

/* Rates are log-normal; importance has PageRank's power law unless it is flat. */
typedef struct {
    size_t pages;
    guint32 seed;
    bool flat;
    double median_days;   /* between changes */
    double folder_spread; /* the two parts of the deviation of a rate's logarithm */
    double page_spread;
} Web;

typedef struct {
    Web web;
    Policy policy;
    Page *pages;
    ChangeHistory folders[MAX_PAGES / FOLDER_SIZE];
    RevisitPlan plan;
    Heap heap;
    double stale; /* importance times days */
} World;

static double normal(GRand *random)
{
    return sqrt(2 * exponential(random, 1)) * cos(2 * G_PI * g_rand_double(random));
}

static void populate(World *world)
{
    const Web *web = &world->web;
    g_autoptr(GRand) random = g_rand_new_with_seed(web->seed);
    double folder_effect = 0;
    double total = 0;
    for (size_t i = 0; i < web->pages; i++) {
        if (i % FOLDER_SIZE == 0)
            folder_effect = web->folder_spread * normal(random);
        const double importance = exp(exponential(random, 1.1));
        const double rate =
            exp(folder_effect + web->page_spread * normal(random)) / web->median_days;
        world->pages[i].truth = (PageOutlook){web->flat ? 1 : importance, rate};
        total += world->pages[i].truth.importance;
    }
    for (Page *page = world->pages; page < world->pages + web->pages; page++) {
        page->truth.importance *= (double)web->pages / total;
        page->belief = page->truth;
        if (world->policy != ORACLE)
            page->belief.rate = CHANGE_RATE_UNKNOWN;
        page->interval = DAYS_A_ROUND;
    }
}

static void schedule(World *world, Page *page)
{
    const uint32_t serial = (uint32_t)(page - world->pages);
    if (world->policy >= OURS)
        page->interval = page->revisits
                             ? revisit_interval(&world->plan, page->belief)
                             : revisit_first_interval(&world->plan, page->belief, serial);
    heap_set(&world->heap, &page->due,
             (int64_t)((page->visited_at + page->interval) * TICKS_A_DAY));
}

static void make_plan(World *world)
{
    PageOutlook sample[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++)
        sample[i] = world->pages[i * (world->web.pages / SAMPLE)].belief;
    world->plan = revisit_plan_for(sample, SAMPLE, (double)SAMPLE / DAYS_A_ROUND, MAX_DAYS);
    for (Page *page = world->pages; page < world->pages + world->web.pages; page++)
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
    page->revisits++;
    if (world->policy == NUTCH) /* its default factors and bounds */
        page->interval = CLAMP(page->interval * (changed ? 0.8 : 1.4), 1.0 / 1440, 365);
    if (world->policy == OURS) {
        ChangeHistory *folder = &world->folders[(page - world->pages) / FOLDER_SIZE];
        change_history_add(&page->history, days, changed);
        page->belief.rate = change_rate_to_plan_by(
            &page->history, change_rate(folder, CHANGE_RATE_UNKNOWN), page->revisits);
        change_history_add(folder, days, changed);
    }
    schedule(world, page);
}

/* The importance-weighted share of the time that copies are stale. The rivals spend every visit of
 * the budget, on the page that is due first; ours and the oracle only those that have fallen due.
 */
static double staleness(Policy policy, const Web *web)
{
    g_autofree World *world = g_new0(World, 1);
    g_autofree Page *pages = g_new0(Page, web->pages);
    g_autoptr(GRand) random = g_rand_new_with_seed(web->seed + 4);
    *world = (World){.web = *web, .policy = policy, .pages = pages};
    populate(world);
    const size_t budget = web->pages / DAYS_A_ROUND;
    for (size_t slot = 0; slot < SIMULATED_DAYS * budget; slot++) {
        if (slot == 0 || (policy == OURS && slot % (5 * budget) == 0))
            make_plan(world);
        const double now = (double)(slot + 1) / (double)budget;
        HeapNode *first = heap_first(&world->heap);
        if (policy < OURS || (double)first->key <= now * TICKS_A_DAY)
            visit(world, HEAP_OWNER(first, Page, due), now, random);
    }
    for (const Page *page = pages; page < pages + web->pages; page++)
        add_staleness(world, page, SIMULATED_DAYS - page->visited_at);
    heap_clear(&world->heap);
    return world->stale / (double)web->pages / SIMULATED_DAYS;
}

static void compare_policies(Web web, double *results)
{
    for (int policy = 0; policy < POLICIES; policy++)
        results[policy] = staleness((Policy)policy, &web);
    g_test_message("staleness: in turn %.4f, Nutch's rule %.4f, ours %.4f, oracle %.4f",
                   results[IN_TURN], results[NUTCH], results[OURS], results[ORACLE]);
    g_assert_cmpfloat(results[ORACLE], <=, results[OURS]);
    g_assert_cmpfloat(results[OURS], <, results[IN_TURN]);
    g_assert_cmpfloat(results[OURS], <, results[NUTCH]);
}

TEST(revisit_plan, halves_the_staleness_of_visiting_in_turn)
{
    double results[POLICIES];
    compare_policies((Web){MAX_PAGES, 7, false, 21, 1.1, 1.1}, results);
    g_assert_cmpfloat(results[OURS], <=, results[IN_TURN] / 2);
}

TEST(revisit_plan, beats_visiting_in_turn_where_importance_is_flat)
{
    static const Web webs[] = {
        {MAX_PAGES, 7, true, 21, 1.1, 1.1}, {5000, 1, true, 21, 0, 1.5},
        {5000, 2, true, 21, 1.5, 0.3},      {5000, 3, true, 3, 1.1, 1.1},
        {5000, 4, true, 100, 1.1, 1.1},
    };
    double results[POLICIES];
    for (size_t i = 0; i < G_N_ELEMENTS(webs); i++)
        compare_policies(webs[i], results);
}
