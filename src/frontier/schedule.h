/* Which host to look at next. A host waits either for a time of its own, or in line for its
 * address, which lets one host through every --ip-delay. */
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
    bool at_front;       /* it has just left the front of its line */
} ScheduleEntry;

typedef struct Schedule Schedule;

/* No address is taken to have been idle before `busy_until`. */
Schedule *schedule_new(Usec address_delay, Usec busy_until);
void schedule_free(Schedule *schedule);

void schedule_at(Schedule *schedule, ScheduleEntry *entry, Usec when);
void schedule_cancel(Schedule *schedule, ScheduleEntry *entry);

/* Removes and returns an entry whose time or turn has come; NULL if there is none. */
ScheduleEntry *schedule_take(Schedule *schedule, Usec now);

/* The entry that comes first, and when. */
ScheduleEntry *schedule_next(const Schedule *schedule);
Usec schedule_next_time(const Schedule *schedule);

/* Whether a request to `address` may start now. If not, the entry has joined its line. */
bool schedule_claim(Schedule *schedule, ScheduleEntry *entry, const Address *address, Usec now);

/* How many stand in the line that `entry` is in. */
size_t schedule_line_length(const ScheduleEntry *entry);

/* A request has left for `address`. */
void schedule_used(Schedule *schedule, const Address *address, Usec when);

/* Forgets the addresses that no longer hold anything up. */
void schedule_tidy(Schedule *schedule, Usec now);
