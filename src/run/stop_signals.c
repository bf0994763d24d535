#include "run/stop_signals.h"

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};

struct StopSignals {
    struct event_base *base;
    struct event *events[G_N_ELEMENTS(numbers)];
    int caught;
    Usec caught_at;
};

static void on_signal(evutil_socket_t number, G_GNUC_UNUSED short events, void *user)
{
    StopSignals *signals = user;
    if (!signals->caught) {
        signals->caught = number;
        signals->caught_at = clock_now();
    }
    event_base_loopbreak(signals->base);
}

static bool is_under_nohup(void)
{
    struct sigaction current;
    return sigaction(SIGHUP, NULL, &current) == 0 && current.sa_handler == SIG_IGN;
}

StopSignals *stop_signals_catch(struct event_base *base)
{
    StopSignals *signals = g_new0(StopSignals, 1);
    signals->base = base;
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (numbers[i] == SIGHUP && is_under_nohup())
            continue;
        signals->events[i] = evsignal_new(base, numbers[i], on_signal, signals);
        event_add(signals->events[i], NULL);
    }
    return signals;
}

void stop_signals_free(StopSignals *signals)
{
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_clear_pointer(&signals->events[i], event_free);
    g_free(signals);
}

int stop_signals_caught(const StopSignals *signals)
{
    return signals->caught;
}

Usec stop_signals_time(const StopSignals *signals)
{
    return signals->caught_at;
}

void stop_signals_ignore(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        signal(numbers[i], SIG_IGN);
}
