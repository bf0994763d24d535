/* Keeps the memory of all bodies in flight within one budget. A body is charged for its buffer,
 * which grows as bytes arrive. When it may not grow yet, its transfer is paused.
 *
 * Small and large bodies have half the budget each, so endless downloads leave room for pages. A
 * body joins a class only while that is under half full, so those in it can usually finish.
 *
 * A few bodies of each class may exceed the budget. They end, by their size limit or their timeout,
 * and others then take their place, so there is no deadlock. */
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

/* `expected` is the body's likely final size, and only limits how far the buffer grows ahead. False
 * if nothing was appended; the body then waits until body_budget_next() returns it. */
bool body_append(BodyBudget *budget, Body *body, Span bytes, size_t expected);

/* A waiting body whose buffer has now been grown, or NULL. Call it after every release. */
Body *body_budget_next(BodyBudget *budget);

/* The bytes, followed by RESPONSE_PADDING zeros. */
Span body_padded(Body *body);

/* Leaves the body empty, whether or not it was waiting. */
void body_release(BodyBudget *budget, Body *body);
