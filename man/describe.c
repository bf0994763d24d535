/* A build tool: prints what is derived from the table of commands in cli/command.h. */
#include "completion.h"
#include "page.h"

#include <stdio.h>
#include <stdlib.h>

static int fail(const char *message)
{
    fprintf(stderr, "describe: %s\n", message);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 2 && g_str_equal(argv[1], "bash"))
        completion_print_bash();
    else if (argc == 2 && g_str_equal(argv[1], "zsh"))
        completion_print_zsh();
    else if (argc == 2 && g_str_equal(argv[1], "fish"))
        completion_print_fish();
    else if (argc != 4 || !g_str_equal(argv[1], "page"))
        return fail("usage: describe bash|zsh|fish, or describe page TEMPLATE PKGDATADIR");
    else if (!page_print(argv[2], argv[3], &error))
        return fail(error->message);
    return fflush(stdout) != 0 || ferror(stdout) ? fail("cannot write the output") : EXIT_SUCCESS;
}
