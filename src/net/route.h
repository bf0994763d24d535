/* What this machine's kernel knows of the way to an address. No packet is sent. */
#pragma once

#include "web/address.h"

/* False if no route leads there, or if the interface has lost its link. True when in doubt. */
bool route_exists(const Address *address);

bool route_exists_to_any(const AddressList *addresses);
