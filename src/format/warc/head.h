/* The heads of HTTP messages, as an archive may hold them. Lines keep their bytes and their order,
 * and end in CRLF. */
#pragma once

#include "web/exchange.h"

/* Leaves out credentials, cookies, and fields with the name of one of `secret_lines`, which are
 * "Name: value". */
void warc_head_of_request(GString *out, Span head, const GPtrArray *secret_lines);

/* Leaves out cookies and authentication data. Framing fields that are untrue of the body at hand
 * are renamed, and a true length is added in their place. */
void warc_head_of_response(GString *out, const Response *response);
