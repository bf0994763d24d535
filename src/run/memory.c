#include "run/memory.h"

#include "base/draft.h"
#include "base/error.h"
#include "base/log.h"

#include <event2/event.h>
#include <jansson.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <unistd.h>

/* GLib's allocator reports through g_error(). Nothing here allocates. */
static void on_fatal_error(const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                           const char *message, G_GNUC_UNUSED void *user)
{
    const bool is_glibs = domain != NULL;
    log_progress_end();
    fputs(is_glibs ? "evcrawl: out of memory: " : "evcrawl: ", stderr);
    const char *size = is_glibs ? strstr(message, "failed to allocate") : NULL;
    fputs(size ? size : message, stderr);
    fputc('\n', stderr);
    draft_remove_all();
    _exit(ERROR_FAILED);
}

static void *crypto_take(size_t size, G_GNUC_UNUSED const char *file, G_GNUC_UNUSED int line)
{
    return g_malloc(size);
}

static void *crypto_resize(void *block, size_t size, G_GNUC_UNUSED const char *file,
                           G_GNUC_UNUSED int line)
{
    return g_realloc(block, size);
}

static void crypto_give_back(void *block, G_GNUC_UNUSED const char *file, G_GNUC_UNUSED int line)
{
    g_free(block);
}

/* libcurl is told in net/fetch.c, as it is started. SQLite reports a shortage like any error. */
void memory_make_shortage_fatal(void)
{
    const GLogLevelFlags fatal = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL;
    g_log_set_handler("GLib", fatal, on_fatal_error, NULL);
    g_log_set_handler(NULL, fatal, on_fatal_error, NULL);
    json_set_alloc_funcs(g_malloc, g_free);
    event_set_mem_functions(g_malloc, g_realloc, g_free);
    CRYPTO_set_mem_functions(crypto_take, crypto_resize, crypto_give_back);
}
