/* The memory of the bodies in flight, within one budget. A body is charged for its buffer, which
 * grows with the bytes that have really come. One that may not grow yet waits.
 *
 * - Small and large bodies have half the budget each, so endless ones leave room for pages.
 * - A body joins a class only while that is under half full, so those inside can usually finish.
 * - A few bodies of each class may overdraw it. They end, by their limit or their timeout, and pass
 *   the right on, so there is no deadlock. The budget is exceeded by those few at most. */
#pragma once

#include "base/span.h"

typedef struct BodyBudget BodyBudget;

/* A zeroed body is empty. */
typedef struct {
    char *data;
    size_t length;
    size_t capacity;
    size_t awaited; /* the capacity it waits for; 0 if it does not wait */
    GList waiting_link;
    bool overdraws;
} Body;

BodyBudget *body_budget_new(size_t bytes);

/* Every body must have been released. */
void body_budget_free(BodyBudget *budget);

/* `expected` is the most that the body should come to; it only restrains the buffer's growth. False
 * if nothing was appended, and the body waits until body_budget_next() returns it. */
bool body_append(BodyBudget *budget, Body *body, Span bytes, size_t expected);

/* A waiting body that has now been given its room; or NULL. Ask after every release. */
Body *body_budget_next(BodyBudget *budget);

/* The bytes, followed by RESPONSE_PADDING zeros. */
Span body_padded(Body *body);

/* Leaves the body empty, whether or not it was waiting. */
void body_release(BodyBudget *budget, Body *body);
