#include "web/html/bound.h"

#include <stdlib.h>
#include <sys/time.h>

/* Several times what a page dense with tags needs. The most leaves room in a gigabyte. */
#define BASIC_MEMORY ((size_t)32 << 20)
#define MEMORY_A_BYTE 96
#define MAX_MEMORY ((size_t)640 << 20)

/* gumbo's time goes by characters and tags, so a page's bytes measure it better than its UTF-8
 * does. It reads 20 to 30 of them a microsecond, but only 8 of a dense table on a busy machine. */
#define BASIC_TIME MILLISECONDS(250)
#define BYTES_A_MICROSECOND 4
#define MAX_TIME SECONDS(5)

static void *allocate(void *arena, size_t size)
{
    void *block = arena_take(arena, size);
    if (!block)
        abort();
    return block;
}

static void deallocate(void *arena, void *block)
{
    arena_give_back(arena, block);
}

/* The timer counts the process's own CPU time, so a busy machine breaks no page. 0 stops it.
 * Returns the time that it had left. */
static Usec set_timer(Usec time)
{
    const struct itimerval timer = {
        .it_value = {.tv_sec = time / SECONDS(1), .tv_usec = time % SECONDS(1)}};
    struct itimerval old = {0};
    setitimer(ITIMER_VIRTUAL, &timer, &old);
    return SECONDS(old.it_value.tv_sec) + old.it_value.tv_usec;
}

Usec bound_time_for(size_t page_length)
{
    return MIN(BASIC_TIME + (Usec)(page_length / BYTES_A_MICROSECOND), MAX_TIME);
}

const GumboOutput *bound_parse(Arena *arena, Span utf8, Usec *time_left)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = deallocate;
    options.userdata = arena;
    options.max_errors = 0; /* each would hold a copy of the stack of open elements */

    arena_open(arena, MIN(BASIC_MEMORY + MEMORY_A_BYTE * utf8.length, MAX_MEMORY));
    set_timer(MAX(*time_left, 1));
    const GumboOutput *output = gumbo_parse_with_options(&options, utf8.data, utf8.length);
    *time_left = set_timer(0);
    return output;
}
