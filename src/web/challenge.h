/* Recognises the page that a bot wall sends in place of the one asked for: a captcha, a proof of
 * work, "Checking your browser". Such a page may come with any status, 200 included. */
#pragma once

#include "web/exchange.h"

/* How much of an error's body is worth reading for the signs of a challenge. */
#define CHALLENGE_MAX_ERROR_BODY ((size_t)64 << 10)

/* `html` is the decoded body, or absent if it is no page or was not read. */
bool challenge_detect(const Response *response, Span html);
