#include "frontier/schedule.h"

#include "base/hash.h"
#include "base/memo.h"

struct AddressQueue {
    Address address;
    Usec opens_at;
    GQueue line;
    HeapNode timer; /* in the heap while its line is not empty */
};

struct Schedule {
    Usec address_delay;
    Usec first_opening;
    Heap entries;
    Heap busy_queues;
    GHashTable *queues;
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
    schedule->queues = g_hash_table_new_full(hash_address, same_address, NULL, g_free);
    return schedule;
}

void schedule_free(Schedule *schedule)
{
    heap_clear(&schedule->entries);
    heap_clear(&schedule->busy_queues);
    g_hash_table_unref(schedule->queues);
    g_free(schedule);
}

static void leave_line(Schedule *schedule, ScheduleEntry *entry)
{
    AddressQueue *queue = g_steal_pointer(&entry->queue);
    if (!queue)
        return;
    g_queue_unlink(&queue->line, &entry->place);
    if (g_queue_is_empty(&queue->line))
        heap_remove(&schedule->busy_queues, &queue->timer);
}

void schedule_cancel(Schedule *schedule, ScheduleEntry *entry)
{
    leave_line(schedule, entry);
    heap_remove(&schedule->entries, &entry->timer);
    entry->at_front = false;
}

void schedule_at(Schedule *schedule, ScheduleEntry *entry, Usec when)
{
    leave_line(schedule, entry);
    heap_set(&schedule->entries, &entry->timer, when);
    entry->at_front = false;
}

Usec schedule_next_time(const Schedule *schedule)
{
    return MIN(heap_first_key(&schedule->entries), heap_first_key(&schedule->busy_queues));
}

ScheduleEntry *schedule_next(const Schedule *schedule)
{
    HeapNode *queue = heap_first(&schedule->busy_queues);
    if (queue && queue->key <= heap_first_key(&schedule->entries))
        return HEAP_OWNER(queue, AddressQueue, timer)->line.head->data;
    HeapNode *timer = heap_first(&schedule->entries);
    return timer ? HEAP_OWNER(timer, ScheduleEntry, timer) : NULL;
}

ScheduleEntry *schedule_take(Schedule *schedule, Usec now)
{
    ScheduleEntry *entry = schedule_next_time(schedule) <= now ? schedule_next(schedule) : NULL;
    if (!entry)
        return NULL;
    const bool from_line = entry->queue != NULL;
    schedule_cancel(schedule, entry);
    entry->at_front = from_line;
    return entry;
}

static AddressQueue *queue_of(Schedule *schedule, const Address *address)
{
    AddressQueue *queue = g_hash_table_lookup(schedule->queues, address);
    if (!queue) {
        queue = g_new0(AddressQueue, 1);
        queue->address = *address;
        queue->opens_at = schedule->first_opening;
        g_hash_table_insert(schedule->queues, &queue->address, queue);
    }
    return queue;
}

bool schedule_claim(Schedule *schedule, ScheduleEntry *entry, const Address *address, Usec now)
{
    if (schedule->address_delay == 0)
        return true;
    AddressQueue *queue = queue_of(schedule, address);
    if (now >= queue->opens_at && (entry->at_front || g_queue_is_empty(&queue->line)))
        return true;
    schedule_cancel(schedule, entry);
    entry->queue = queue;
    entry->place.data = entry;
    g_queue_push_tail_link(&queue->line, &entry->place);
    if (!heap_holds(&queue->timer))
        heap_set(&schedule->busy_queues, &queue->timer, queue->opens_at);
    return false;
}

size_t schedule_line_length(const ScheduleEntry *entry)
{
    return entry->queue ? entry->queue->line.length : 0;
}

void schedule_used(Schedule *schedule, const Address *address, Usec when)
{
    if (schedule->address_delay == 0)
        return;
    AddressQueue *queue = queue_of(schedule, address);
    queue->opens_at = MAX(queue->opens_at, when + schedule->address_delay);
    if (heap_holds(&queue->timer))
        heap_set(&schedule->busy_queues, &queue->timer, queue->opens_at);
}

static gboolean is_idle(G_GNUC_UNUSED gpointer address, gpointer value, gpointer now)
{
    const AddressQueue *queue = value;
    return queue->line.length == 0 && queue->opens_at <= *(const Usec *)now;
}

void schedule_tidy(Schedule *schedule, Usec now)
{
    g_hash_table_foreach_remove(schedule->queues, is_idle, &now);
}
