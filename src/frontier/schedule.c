#include "frontier/schedule.h"

#include "base/hash.h"
#include "base/memo.h"

struct Gate {
    Address address;
    Usec opens_at;
    GQueue line;
    HeapNode timer; /* in the heap while its line is not empty */
};

struct Schedule {
    Usec address_delay;
    Usec first_opening;
    Heap tickets;
    Heap gates_with_lines;
    GHashTable *gates;
};

static guint hash_address(gconstpointer address)
{
    return (guint)memo_key((Span){address, sizeof(Address)}, hash_secret());
}

static gboolean same_address(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Address)) == 0;
}

Schedule *schedule_new(Usec address_delay, Usec busy_until)
{
    Schedule *schedule = g_new0(Schedule, 1);
    schedule->address_delay = address_delay;
    schedule->first_opening = busy_until + address_delay;
    schedule->gates = g_hash_table_new_full(hash_address, same_address, NULL, g_free);
    return schedule;
}

void schedule_free(Schedule *schedule)
{
    heap_clear(&schedule->tickets);
    heap_clear(&schedule->gates_with_lines);
    g_hash_table_unref(schedule->gates);
    g_free(schedule);
}

static void leave_line(Schedule *schedule, Ticket *ticket)
{
    Gate *gate = g_steal_pointer(&ticket->gate);
    if (!gate)
        return;
    g_queue_unlink(&gate->line, &ticket->place);
    if (g_queue_is_empty(&gate->line))
        heap_remove(&schedule->gates_with_lines, &gate->timer);
}

void schedule_cancel(Schedule *schedule, Ticket *ticket)
{
    leave_line(schedule, ticket);
    heap_remove(&schedule->tickets, &ticket->timer);
    ticket->at_front = false;
}

void schedule_at(Schedule *schedule, Ticket *ticket, Usec when)
{
    leave_line(schedule, ticket);
    heap_set(&schedule->tickets, &ticket->timer, when);
    ticket->at_front = false;
}

static Usec first_time(const Heap *heap)
{
    const HeapNode *first = heap_first(heap);
    return first ? first->key : USEC_NEVER;
}

Usec schedule_next_time(const Schedule *schedule)
{
    return MIN(first_time(&schedule->tickets), first_time(&schedule->gates_with_lines));
}

Ticket *schedule_next(const Schedule *schedule)
{
    HeapNode *gate = heap_first(&schedule->gates_with_lines);
    if (gate && gate->key <= first_time(&schedule->tickets))
        return HEAP_OWNER(gate, Gate, timer)->line.head->data;
    HeapNode *timer = heap_first(&schedule->tickets);
    return timer ? HEAP_OWNER(timer, Ticket, timer) : NULL;
}

Ticket *schedule_take(Schedule *schedule, Usec now)
{
    Ticket *ticket = schedule_next_time(schedule) <= now ? schedule_next(schedule) : NULL;
    if (!ticket)
        return NULL;
    const bool from_line = ticket->gate != NULL;
    schedule_cancel(schedule, ticket);
    ticket->at_front = from_line;
    return ticket;
}

static Gate *gate_of(Schedule *schedule, const Address *address)
{
    Gate *gate = g_hash_table_lookup(schedule->gates, address);
    if (!gate) {
        gate = g_new0(Gate, 1);
        gate->address = *address;
        gate->opens_at = schedule->first_opening;
        g_hash_table_insert(schedule->gates, &gate->address, gate);
    }
    return gate;
}

bool schedule_claim(Schedule *schedule, Ticket *ticket, const Address *address, Usec now)
{
    if (schedule->address_delay == 0)
        return true;
    Gate *gate = gate_of(schedule, address);
    if (now >= gate->opens_at && (ticket->at_front || g_queue_is_empty(&gate->line)))
        return true;
    schedule_cancel(schedule, ticket);
    ticket->gate = gate;
    ticket->place.data = ticket;
    g_queue_push_tail_link(&gate->line, &ticket->place);
    if (!heap_holds(&gate->timer))
        heap_set(&schedule->gates_with_lines, &gate->timer, gate->opens_at);
    return false;
}

size_t schedule_line_length(const Ticket *ticket)
{
    return ticket->gate ? ticket->gate->line.length : 0;
}

void schedule_used(Schedule *schedule, const Address *address, Usec when)
{
    if (schedule->address_delay == 0)
        return;
    Gate *gate = gate_of(schedule, address);
    gate->opens_at = MAX(gate->opens_at, when + schedule->address_delay);
    if (heap_holds(&gate->timer))
        heap_set(&schedule->gates_with_lines, &gate->timer, gate->opens_at);
}

static gboolean is_idle(G_GNUC_UNUSED gpointer address, gpointer value, gpointer now)
{
    const Gate *gate = value;
    return gate->line.length == 0 && gate->opens_at <= *(const Usec *)now;
}

void schedule_tidy(Schedule *schedule, Usec now)
{
    g_hash_table_foreach_remove(schedule->gates, is_idle, &now);
}
