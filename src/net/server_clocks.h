/* What the Date fields of servers say about this machine's clock. A clock that is far ahead makes
 * every certificate look expired. */
#pragma once

#include "web/exchange.h"

/* Zeroed, it has heard nothing. */
typedef struct {
    int votes; /* one up for each server that is far behind us, and one down for any other */
} ServerClocks;

/* For the first response of a connection. */
void server_clocks_note(ServerClocks *clocks, const Response *response);

static inline bool server_clocks_say_we_are_ahead(const ServerClocks *clocks)
{
    return clocks->votes > 0;
}
