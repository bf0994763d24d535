/* Keeps passwords out of the process list, which every user of the machine can read. */
#pragma once

#include "cli/args.h"

/* Overwrites the secrets in the program's own arguments, once they have been parsed. They can still
 * be seen in the moment before. */
void secrets_hide(int argc, char **argv);

/* Replaces each "@FILE" that was given for a secret, as in --user @login.txt, by what FILE holds.
 */
bool secrets_read_files(Args *args, GError **error);
