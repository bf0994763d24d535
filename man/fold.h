#pragma once

/* Prints a manual page with its long lines of running text broken at spaces, which changes nothing
 * that a reader sees. Templates keep a sentence to a line; mandoc's style allows 80 bytes. */
void fold_print(const char *page);
