/* Every way out is a long jump. That is safe because gumbo holds no lock and no global state, and
 * all of its memory is the arena's. */
#include "web/html/bound.h"

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

/* Several times what a page dense with tags needs. The most leaves room in a gigabyte. */
#define BASIC_MEMORY ((size_t)32 << 20)
#define MEMORY_A_BYTE 96
#define MAX_MEMORY ((size_t)640 << 20)

/* gumbo's time goes by characters and tags, so a page's bytes measure it better than its UTF-8
 * does. It reads 20 to 30 of them a microsecond, tables dense with tags included. */
#define BASIC_TIME MILLISECONDS(250)
#define BYTES_A_MICROSECOND 10
#define MAX_TIME SECONDS(2)

#define SIGNAL_STACK_SIZE 65536

static sigjmp_buf way_out;
static volatile sig_atomic_t parsing;

static void leave_if_parsing(void)
{
    if (parsing) {
        parsing = false;
        siglongjmp(way_out, 1);
    }
}

/* Takes the place of the C library's, for the whole process. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __assert_fail(const char *assertion, const char *file, unsigned line, const char *function)
{
    leave_if_parsing();
    fprintf(stderr, "%s:%u: %s: assertion failed: %s\n", file, line, function, assertion);
    abort();
}

static void on_signal(int number)
{
    leave_if_parsing();
    if (number == SIGSEGV)
        abort();
}

static void *allocate(void *arena, size_t size)
{
    void *block = arena_take(arena, size);
    if (!block)
        leave_if_parsing();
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

static const GumboOutput *parse_or_leave(Arena *arena, Span utf8, Usec time)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = deallocate;
    options.userdata = arena;
    options.max_errors = 0; /* each would hold a copy of the stack of open elements */

    if (sigsetjmp(way_out, true))
        return NULL;
    parsing = true;
    set_timer(time);
    const GumboOutput *output = gumbo_parse_with_options(&options, utf8.data, utf8.length);
    parsing = false;
    return output;
}

const GumboOutput *bound_parse(Arena *arena, Span utf8, Usec *time_left)
{
    if (*time_left == 0)
        return NULL;
    static char signal_stack[SIGNAL_STACK_SIZE];
    const stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    stack_t old_stack;
    struct sigaction old_alarm;
    struct sigaction old_fault;

    arena_open(arena, MIN(BASIC_MEMORY + MEMORY_A_BYTE * utf8.length, MAX_MEMORY));
    sigaltstack(&stack, &old_stack);
    sigaction(SIGVTALRM, &action, &old_alarm);
    sigaction(SIGSEGV, &action, &old_fault);

    const GumboOutput *output = parse_or_leave(arena, utf8, *time_left);

    *time_left = set_timer(0);
    sigaction(SIGSEGV, &old_fault, NULL);
    sigaction(SIGVTALRM, &old_alarm, NULL);
    sigaltstack(&old_stack, NULL);
    return output;
}
