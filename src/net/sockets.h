/* The sockets that libcurl uses: opened, counted and watched here. Those that become ready wait in
 * a queue, so that the caller chooses how many to serve in one turn of the loop.
 *
 * A connection stays watched while it is idle. That saves two epoll_ctl calls a request, and tells
 * us when the server gives it up. */
#pragma once

#include "base/clock.h"

#include <stdbool.h>
#include <stddef.h>

struct event;
struct event_base;

typedef struct Sockets Sockets;

typedef struct {
    int fd;
    short events; /* EV_READ and EV_WRITE */
    Usec since;
} ReadySocket;

/* `on_ready` is made active whenever a socket joins the queue. */
Sockets *sockets_new(struct event_base *base, struct event *on_ready);
void sockets_free(Sockets *sockets);

/* As socket(2). */
int sockets_open(Sockets *sockets, int family, int type, int protocol);
void sockets_close(Sockets *sockets, int fd);
size_t sockets_count(const Sockets *sockets);

/* `events` is 0 when no transfer waits for the socket any more. */
void sockets_want(Sockets *sockets, int fd, short events);
bool sockets_wanted(const Sockets *sockets, int fd);

bool sockets_next_ready(Sockets *sockets, ReadySocket *ready);

/* Stops watching a ready socket that nobody wants. */
void sockets_ignore(Sockets *sockets, int fd);

/* Shuts down an idle connection on which the server has sent something or closed. Otherwise libcurl
 * would take a TLS close_notify for a sign of life, and a stray "408" for the response to its next
 * request. */
void sockets_hang_up(Sockets *sockets, int fd);
