/* Decides which host is served next. A host waits either until a time of its own, or in the queue
 * of its IP address, which lets one host through every --ip-delay. */
#pragma once

#include "base/clock.h"
#include "base/heap.h"
#include "web/address.h"

typedef struct AddressQueue AddressQueue;

/* Embedded in each host. Zeroed, it is not scheduled. */
typedef struct {
    HeapNode timer;
    GList place;         /* in the line of `queue` */
    AddressQueue *queue; /* NULL unless it stands in line */
    bool at_front;       /* it has just been taken from the front of its queue, so it may go next */
} ScheduleEntry;

typedef struct Schedule Schedule;

/* Every address counts as busy until `busy_until`, which keeps --ip-delay across a restart. */
Schedule *schedule_new(Usec address_delay, Usec busy_until);
void schedule_free(Schedule *schedule);

void schedule_at(Schedule *schedule, ScheduleEntry *entry, Usec when);
void schedule_cancel(Schedule *schedule, ScheduleEntry *entry);

/* Removes and returns an entry whose time or turn has come; NULL if there is none. */
ScheduleEntry *schedule_take(Schedule *schedule, Usec now);

/* The entry that comes first, and when. */
ScheduleEntry *schedule_next(const Schedule *schedule);
Usec schedule_next_time(const Schedule *schedule);

/* Whether a request to `address` may start now. If not, the entry has joined the address's
 * queue. */
bool schedule_claim(Schedule *schedule, ScheduleEntry *entry, const Address *address, Usec now);

/* The length of the address queue that `entry` waits in, or 0. */
size_t schedule_line_length(const ScheduleEntry *entry);

/* A request has left for `address`. */
void schedule_used(Schedule *schedule, const Address *address, Usec when);

/* Frees the queues of addresses that are idle and past their delay. */
void schedule_tidy(Schedule *schedule, Usec now);
