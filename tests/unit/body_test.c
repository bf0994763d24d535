#include "unit.h"

#include "net/body.h"

enum {
    BODIES = 400,
    BUDGET = 8 << 20,
    LIMIT = 1 << 20,
    PIECE = 16384
};

/* The overdrafts: 16 small bodies and 2 large. */
enum {
    SLACK = 16 * 256 * 1024 + 2 * LIMIT
};

TEST(body, random_arrivals_all_end_within_the_budget)
{
    static const char piece[PIECE];
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    BodyBudget *budget = body_budget_new(BUDGET);
    Body bodies[BODIES] = {0};
    size_t sizes[BODIES];
    for (size_t i = 0; i < BODIES; i++)
        sizes[i] = (size_t)PIECE * (size_t)g_rand_int_range(chance, 1, i % 4 ? 12 : LIMIT / PIECE);

    bool any_waited = false;
    for (size_t left = BODIES; left > 0;) {
        size_t held = 0;
        size_t runnable = 0;
        for (size_t i = 0; i < BODIES; i++) {
            Body *body = &bodies[i];
            if (sizes[i] > 0 && !body->awaited && g_rand_boolean(chance))
                any_waited |= !body_append(budget, body, (Span){piece, PIECE}, LIMIT);
            if (sizes[i] > 0 && body->length == sizes[i]) {
                body_release(budget, body);
                sizes[i] = 0;
                left--;
            }
            while (body_budget_next(budget))
                continue;
        }
        for (size_t i = 0; i < BODIES; i++) {
            held += bodies[i].capacity;
            runnable += sizes[i] > 0 && !bodies[i].awaited;
        }
        g_assert_cmpuint(held, <=, BUDGET + SLACK);
        g_assert_true(runnable > 0 || left == 0);
    }
    g_assert_true(any_waited);
    body_budget_free(budget);
}

TEST(body, a_declared_length_reserves_nothing)
{
    BodyBudget *budget = body_budget_new(BUDGET);
    Body body = {0};
    g_assert_true(body_append(budget, &body, SPAN("abc"), (size_t)1 << 30));
    g_assert_cmpuint(body.capacity, <, 1024);
    body_release(budget, &body);
    body_budget_free(budget);
}
