#include "run/memory.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "base/log.h"

#include <ares.h>
#include <errno.h>
#include <event2/event.h>
#include <jansson.h>
#include <openssl/crypto.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define OUT_OF_MEMORY "out of memory"

/* Allocates nothing. */
static void die(const char *message)
{
    log_progress_end();
    fputs("evcrawl: ", stderr);
    fputs(message, stderr);
    fputc('\n', stderr);
    atomic_file_remove_all();
    _exit(ERROR_FAILED);
}

/* GLib's allocator reports through g_error(), as does our code that starts other libraries. */
static void on_fatal_error(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                           const char *message, G_GNUC_UNUSED void *user)
{
    die(strstr(message, "failed to allocate") ? OUT_OF_MEMORY : message);
}

/* If there is too little memory even for that message, GLib calls abort(). Report that as a lack of
 * memory too, not as a crash. */
static void on_abort(G_GNUC_UNUSED int signal_number)
{
    if (errno == ENOMEM)
        die(OUT_OF_MEMORY);
    atomic_file_remove_all();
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

/* g_strerror() needs memory and a descriptor on its first call for a number, and then caches the
 * text. So call it early for the errors that mean a lack of those. It is declared const: without
 * `volatile` the call would be optimised away. */
static void prepare_text_of(int number)
{
    G_GNUC_UNUSED const char *volatile text = g_strerror(number);
}

/* libcurl gets its allocator in net/fetch.c. SQLite reports a lack of memory like any other
 * error. */
void memory_make_shortage_fatal(void)
{
    const GLogLevelFlags fatal = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL;
    g_log_set_handler("GLib", fatal, on_fatal_error, NULL);
    g_log_set_handler(NULL, fatal, on_fatal_error, NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_RESETHAND}, NULL);
    prepare_text_of(ENOMEM);
    prepare_text_of(EMFILE);
    ares_library_init_mem(ARES_LIB_INIT_ALL, g_malloc, g_free, g_realloc);
    json_set_alloc_funcs(g_malloc, g_free);
    event_set_mem_functions(g_malloc, g_realloc, g_free);
    CRYPTO_set_mem_functions(crypto_take, crypto_resize, crypto_give_back);
}
