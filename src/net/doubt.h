/* Failures that a browser would not have had. We stay strict and fetch nothing, but the link is
 * not called broken. Each function returns a phrase for Response.doubt, or NULL. */
#pragma once

#include "net/transfer.h"

/* For a TLS handshake that failed. */
const char *doubt_about_handshake(const Transfer *transfer);

/* For a response that was refused as invalid HTTP. */
const char *doubt_about_headers(const Transfer *transfer);

#define DOUBT_LONG_HEADERS "its headers are over 100 KiB, and browsers take more"
#define DOUBT_NO_ROUTE "this machine has no route to its address"
#define DOUBT_NO_IPV6 "it has only IPv6 addresses, which this machine cannot reach"
