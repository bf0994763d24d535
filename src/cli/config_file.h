/* --config: a project's options in a file, one a line, as for curl -K.
 *
 *     # Any of these forms
 *     --delay 50ms
 *     exclude = "/search\\?"
 *     url: https://example.org/
 *
 * One file can serve crawl, check and audit: a command passes over the options of the others. */
#pragma once

#include "cli/args.h"

extern const Option config_options[];

/* Puts the options and seeds of each file that `args` names before those of the command line, so
 * that the command line wins. */
bool config_files_apply(const Command *command, Args *args, GError **error);
