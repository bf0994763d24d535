#include "base/log.h"

#include "base/units.h"

#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define FIRST_PROGRESS SECONDS(1)
#define TERMINAL_INTERVAL MILLISECONDS(200)
#define FILE_INTERVAL SECONDS(5)
/* log_tick() waits this much longer than log_progress(), so that the more informative line wins. */
#define TICK_DELAY MILLISECONDS(400)
#define ERASE_LINE "\r\033[K"

static struct {
    bool quiet;
    bool line_open;
    Usec progress_due;
    const char *part;
    const char *step;
    Usec step_began;
} state;

static void wipe_progress(void)
{
    if (state.line_open)
        fputs(ERASE_LINE, stderr);
    state.line_open = false;
}

void log_set_quiet(bool quiet)
{
    state.quiet = quiet;
    state.progress_due = clock_now() + FIRST_PROGRESS;
}

bool log_is_quiet(void)
{
    return state.quiet;
}

static bool overrides_direction(gunichar c)
{
    return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

char *log_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(printable,
                                g_unichar_iscntrl(c) || overrides_direction(c) ? 0xFFFD : c);
    }
    return g_string_free(printable, FALSE);
}

G_GNUC_PRINTF(1, 0) static char *format_printable(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return log_printable(text);
}

/* Ignores SIGPIPE while it writes: a closed stdout ends a command, but a closed stderr must not. */
static void write_message(const char *prefix, const char *line)
{
    struct sigaction before;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    fprintf(stderr, "%s%s\n", prefix, line);
    sigaction(SIGPIPE, &before, NULL);
}

G_GNUC_PRINTF(3, 0)
static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *line = format_printable(format, arguments);
    wipe_progress();
    if (stream == stderr)
        write_message(prefix, line);
    else
        fprintf(stream, "%s%s\n", prefix, line);
}

void log_info(const char *format, ...)
{
    if (state.quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "", format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "evcrawl: ", format, arguments);
    va_end(arguments);
}

void log_result(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, "", format, arguments);
    va_end(arguments);
}

bool log_progress_due(void)
{
    return !state.quiet && clock_now() >= state.progress_due;
}

/* A line that wraps cannot be erased again. */
static void fit_to_terminal(char *line)
{
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
        g_utf8_strlen(line, -1) >= size.ws_col)
        *g_utf8_offset_to_pointer(line, size.ws_col - 1) = '\0';
}

void log_progress(const char *format, ...)
{
    if (!log_progress_due())
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_printable(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_strconcat(state.part ? state.part : "", text, NULL);

    state.line_open = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    state.progress_due = clock_now() + (state.line_open ? TERMINAL_INTERVAL : FILE_INTERVAL);
    if (state.line_open) {
        fit_to_terminal(line);
        fprintf(stderr, ERASE_LINE "%s", line);
    } else {
        write_message("", line);
    }
}

void log_step(const char *name)
{
    state.step = name;
    if (!name)
        return;
    state.step_began = clock_now();
    log_progress("%s", name);
}

void log_tick(void)
{
    if (!state.step)
        return;
    const Usec now = clock_now();
    if (now >= state.progress_due + TICK_DELAY)
        log_progress("%s (%s)", state.step, units_duration(now - state.step_began).text);
}

void log_count_now(uint64_t done, uint64_t total)
{
    if (state.step && log_progress_due())
        log_progress("%s: %s%s%s", state.step, units_count((int64_t)done).text, total ? " of " : "",
                     total ? units_count((int64_t)total).text : "");
}

void log_set_part(const char *part)
{
    state.part = part;
}

void log_progress_end(void)
{
    log_step(NULL);
    wipe_progress();
}
