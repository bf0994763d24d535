/* Makes the report: at once, or in a child process while an event loop goes on. */
#pragma once

#include "format/browser/document.h"
#include "store/db.h"

#include <event2/event.h>

/* From one snapshot of the database. */
GString *reporter_html(Db *db, DocumentPlace place, GError **error);

typedef struct Reporter Reporter;

/* `text` is the served report, or else a message. The callee may free the Reporter. */
typedef void ReporterDone(bool succeeded, GBytes *text, void *user);

/* This process must have no database open: SQLite's state must not be carried across a fork. */
Reporter *reporter_start(struct event_base *base, const char *db_path, ReporterDone *done,
                         void *user, GError **error);

/* Ends the child if it is still at work. */
void reporter_free(Reporter *reporter);
