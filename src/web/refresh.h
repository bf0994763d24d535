/* The "shared declarative refresh steps" of HTML, for the meta tag and the header alike. */
#pragma once

#include "base/span.h"

/* The URL part of `content`; absent if the value is invalid or only reloads the page. */
Span refresh_target(Span content);
