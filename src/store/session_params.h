/* What each host means by an ambiguous parameter such as sid: see session_params.sql. */
#pragma once

#include "store/db/db.h"

/* These numbers are stored. When crawls are merged, the greater wins. */
typedef enum {
    PARAM_UNKNOWN,
    PARAM_NAMES_SESSION,
    PARAM_NAMES_CONTENT,
} ParamMeaning;

ParamMeaning session_params_read(Db *db, Span host, Span name);
void session_params_write(Db *db, Span host, Span name, ParamMeaning meaning);
