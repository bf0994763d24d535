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
    else if (argc != 3 || !g_str_equal(argv[1], "page"))
        return fail("usage: describe bash | describe page TEMPLATE");
    else if (!page_print(argv[2], &error))
        return fail(error->message);
    return fflush(stdout) != 0 || ferror(stdout) ? fail("cannot write the output") : EXIT_SUCCESS;
}
