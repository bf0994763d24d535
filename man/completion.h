#pragma once

/* Prints a script that completes commands, options and their choices, and otherwise file names. */
void completion_print_bash(void);
