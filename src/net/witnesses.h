/* The last few servers that accepted a connection. They show whether our own network works: if one
 * can still be reached, it does. */
#pragma once

#include "base/clock.h"
#include "web/address.h"

struct event_base;

typedef struct Witnesses Witnesses;

Witnesses *witnesses_new(struct event_base *base);
void witnesses_free(Witnesses *witnesses);

/* A server on loopback says little about the network, so it counts only until there is another. */
void witnesses_add(Witnesses *witnesses, const Address *address, uint16_t port);

/* The latest first. */
const AddressList *witnesses_addresses(const Witnesses *witnesses);

/* Unless a call is under way, connects to one witness after another until one responds. Nothing is
 * sent on the connection. */
void witnesses_call(Witnesses *witnesses);

/* When a call last got a response, and when one last ended without any; 0 for never. */
Usec witnesses_responded_at(const Witnesses *witnesses);
Usec witnesses_silent_at(const Witnesses *witnesses);
