/* The part of the report that is plain HTML, and so needs no script: its heading, what was
 * examined, the changes since a baseline, and the findings. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* `report` is from report_json(). */
GString *report_html(const json_t *report);
