#include "base/clock.h"

#include <time.h>

static Usec read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return SECONDS(time.tv_sec) + time.tv_nsec / 1000;
}

Usec clock_now(void)
{
    static Usec boot_date;
    if (boot_date == 0)
        boot_date = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME);
    return boot_date + read_clock(CLOCK_BOOTTIME);
}
