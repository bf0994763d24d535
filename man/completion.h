/* Each prints a script that completes commands, options and their choices, and file names. */
#pragma once

void completion_print_bash(void);
void completion_print_zsh(void);
void completion_print_fish(void);
