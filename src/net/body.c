#include "net/body.h"

#include "web/exchange.h"

enum {
    SMALL_BYTES_MAX = 256 * 1024,
    SMALL_OVERDRAFTS = 16,
    LARGE_OVERDRAFTS = 2,
    /* Released buffers are reused while memory is plentiful. They are still in the cache, and are
     * soon large enough that they need not grow. */
    FREE_BUFFERS_MAX = 8,
    FREE_BUFFER_BYTES_MAX = 2 * 1024 * 1024,
};

typedef struct {
    size_t used;
    size_t overdrafts_left;
    GQueue growing; /* waiting bodies of this class */
    GQueue joining; /* waiting bodies that are empty, or of the class below */
} SizeClass;

typedef struct {
    char *data;
    size_t capacity;
} FreeBuffer;

struct BodyBudget {
    size_t class_share;
    SizeClass small;
    SizeClass large;
    FreeBuffer free_buffers[FREE_BUFFERS_MAX];
    size_t free_count;
};

BodyBudget *body_budget_new(size_t bytes)
{
    BodyBudget *budget = g_new0(BodyBudget, 1);
    budget->class_share = bytes / 2;
    budget->small.overdrafts_left = SMALL_OVERDRAFTS;
    budget->large.overdrafts_left = LARGE_OVERDRAFTS;
    return budget;
}

void body_budget_free(BodyBudget *budget)
{
    for (size_t i = 0; i < budget->free_count; i++)
        g_free(budget->free_buffers[i].data);
    g_free(budget);
}

static SizeClass *class_of(BodyBudget *budget, size_t capacity)
{
    return capacity <= SMALL_BYTES_MAX ? &budget->small : &budget->large;
}

static bool would_join(BodyBudget *budget, const Body *body, size_t capacity)
{
    return body->capacity == 0 || class_of(budget, body->capacity) != class_of(budget, capacity);
}

static GQueue *queue_of(BodyBudget *budget, const Body *body)
{
    SizeClass *class = class_of(budget, body->awaited);
    return would_join(budget, body, body->awaited) ? &class->joining : &class->growing;
}

static void end_overdraft(BodyBudget *budget, Body *body)
{
    if (body->overdraws)
        class_of(budget, body->capacity)->overdrafts_left++;
    body->overdraws = false;
}

static void set_capacity(BodyBudget *budget, Body *body, size_t capacity)
{
    class_of(budget, body->capacity)->used -= body->capacity;
    class_of(budget, capacity)->used += capacity;
    body->capacity = capacity;
}

static bool try_to_grow(BodyBudget *budget, Body *body, size_t capacity)
{
    SizeClass *class = class_of(budget, capacity);
    const bool joins = would_join(budget, body, capacity);
    const bool fits = joins ? class->used + capacity <= budget->class_share / 2
                            : class->used + capacity - body->capacity <= budget->class_share;
    const bool needs_overdraft = !fits && (joins || !body->overdraws);
    if (needs_overdraft && class->overdrafts_left == 0)
        return false;

    if (joins)
        end_overdraft(budget, body);
    if (needs_overdraft) {
        class->overdrafts_left--;
        body->overdraws = true;
    }
    set_capacity(budget, body, capacity);
    body->data = g_realloc(body->data, capacity + RESPONSE_PADDING);
    return true;
}

static bool is_plentiful(const BodyBudget *budget, size_t capacity)
{
    return budget->small.used + budget->large.used + capacity <= budget->class_share / 4;
}

static void reuse_buffer(BodyBudget *budget, Body *body)
{
    const FreeBuffer buffer = budget->free_buffers[--budget->free_count];
    if (is_plentiful(budget, buffer.capacity)) {
        body->data = buffer.data;
        set_capacity(budget, body, buffer.capacity);
    } else {
        g_free(buffer.data);
    }
}

/* Four times what is needed while that is small, and twice after. While memory is plentiful, a
 * large body gets its stated length at once, since each step would copy it. */
static size_t next_capacity(const BodyBudget *budget, size_t needed, size_t expected)
{
    if (needed > SMALL_BYTES_MAX && expected >= needed && is_plentiful(budget, expected))
        return expected;
    const size_t roomy = needed <= SMALL_BYTES_MAX ? MIN(needed * 4, SMALL_BYTES_MAX) : needed * 2;
    return expected >= needed ? MIN(roomy, expected) : roomy;
}

bool body_append(BodyBudget *budget, Body *body, Span bytes, size_t expected)
{
    if (bytes.length == 0)
        return true;
    if (!body->data && budget->free_count > 0)
        reuse_buffer(budget, body);

    const size_t needed = body->length + bytes.length;
    const bool has_room = body->data && needed <= body->capacity;
    if (!has_room && !try_to_grow(budget, body, next_capacity(budget, needed, expected))) {
        body->awaited = next_capacity(budget, needed, expected);
        body->waiting_link.data = body;
        g_queue_push_tail_link(queue_of(budget, body), &body->waiting_link);
        return false;
    }
    memcpy(body->data + body->length, bytes.data, bytes.length);
    body->length = needed;
    return true;
}

Body *body_budget_next(BodyBudget *budget)
{
    GQueue *const queues[] = {&budget->large.growing, &budget->large.joining,
                              &budget->small.growing, &budget->small.joining};
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        Body *body = queues[i]->head ? queues[i]->head->data : NULL;
        if (body && try_to_grow(budget, body, body->awaited)) {
            g_queue_pop_head_link(queues[i]);
            body->awaited = 0;
            return body;
        }
    }
    return NULL;
}

Span body_padded(Body *body)
{
    static const char nothing[RESPONSE_PADDING];
    if (!body->data)
        return (Span){nothing, 0};
    memset(body->data + body->length, 0, RESPONSE_PADDING);
    return (Span){body->data, body->length};
}

void body_release(BodyBudget *budget, Body *body)
{
    if (body->awaited > 0)
        g_queue_unlink(queue_of(budget, body), &body->waiting_link);
    end_overdraft(budget, body);

    const FreeBuffer buffer = {body->data, body->capacity};
    set_capacity(budget, body, 0);
    *body = (Body){0};
    if (buffer.data && buffer.capacity <= FREE_BUFFER_BYTES_MAX &&
        budget->free_count < FREE_BUFFERS_MAX)
        budget->free_buffers[budget->free_count++] = buffer;
    else
        g_free(buffer.data);
}
