#include "net/browser_process.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* For each of its processes. V8's own limit leaves out ArrayBuffers and the DOM. */
#define MAX_PROCESS_MEMORY ((rlim_t)2 << 30)

/* Cleans up when its stdin ends, which a kill -9 of evcrawl brings about too. */
#define JANITOR "read -r _; kill -KILL \"-$1\"; rm -rf -- \"$2\" || { sleep 1; rm -rf -- \"$2\"; }"

struct BrowserProcess {
    GPid pid; /* also that of its process group */
    GPid janitor;
    int janitor_stdin;
    int messages; /* its stderr */
    char *profile;
};

static const char *const switches[] = {
    "--headless",
    "--remote-debugging-pipe",
    /* Without this a name could still be looked up through a local service, such as nscd. */
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=512",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-features=BackForwardCache,RenderDocument,Prerender2,PaintHolding",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--mute-audio",
    "--no-first-run",
    "--no-startup-window",
    "--password-store=basic",
};

char *browser_find(const char *named, GError **error)
{
    static const char *const usual[] = {"chromium-headless-shell", "chromium", "chromium-browser"};
    char *path = named ? g_find_program_in_path(named) : NULL;
    for (size_t i = 0; !named && !path && i < G_N_ELEMENTS(usual); i++)
        path = g_find_program_in_path(usual[i]);
    if (!path && named)
        error_set(error, ERROR_USAGE, "--browser: '%s' is not a program that can be run", named);
    else if (!path)
        error_set(error, ERROR_FAILED,
                  "--render needs Chromium: install the package chromium-headless-shell, or name "
                  "the program with --browser");
    return path;
}

bool browser_has_sandbox(void)
{
    return geteuid() != 0;
}

/* Makes socket() fail for IPv4 and IPv6, in this process and all that it starts. That shuts every
 * way out that DevTools does not report, such as WebRTC, and those that Chromium has yet to add. */
static bool forbid_network(void)
{
    const unsigned family =
        offsetof(struct seccomp_data, args) + (G_BYTE_ORDER == G_BIG_ENDIAN ? 4 : 0);
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, family),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {G_N_ELEMENTS(steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

/* A session of its own keeps a Ctrl-C at the terminal from reaching the child. */
static void detach(G_GNUC_UNUSED gpointer user)
{
    setsid();
}

static void confine(gpointer user)
{
    static const char refusal[] = "the kernel has no seccomp filters to keep it off the network";
    detach(user);
    setrlimit(RLIMIT_DATA, &(struct rlimit){MAX_PROCESS_MEMORY, MAX_PROCESS_MEMORY});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!forbid_network())
        _exit(write(STDERR_FILENO, refusal, sizeof refusal - 1) < 0 ? 2 : 1);
}

static GPtrArray *command_line(const char *program, const char *user_agent, const char *profile)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(program));
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        g_ptr_array_add(words, g_strdup(switches[i]));
    if (!browser_has_sandbox())
        g_ptr_array_add(words, g_strdup("--no-sandbox"));
    g_ptr_array_add(words, g_strconcat("--user-agent=", user_agent, NULL));
    g_ptr_array_add(words, g_strconcat("--user-data-dir=", profile, NULL));
    g_ptr_array_add(words, NULL);
    return words;
}

/* Chromium reads commands from descriptor 3 and replies on 4. Its environment is bare, so that it
 * sees no secret of the user's and writes nowhere but in its profile. */
static bool spawn_browser(BrowserProcess *browser, const GPtrArray *words, int channel,
                          int messages, GError **error)
{
    g_autofree char *home = g_strconcat("HOME=", browser->profile, NULL);
    g_autofree char *temporary = g_strconcat("TMPDIR=", browser->profile, NULL);
    const char *const environment[] = {home, temporary, "PATH=/usr/bin:/bin", NULL};
    const int sources[] = {channel, channel};
    const int targets[] = {3, 4};
    return g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)words->pdata, environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, confine, NULL, -1, -1, messages,
        sources, targets, G_N_ELEMENTS(targets), &browser->pid, NULL, NULL, NULL, error);
}

static bool spawn_janitor(BrowserProcess *browser, GError **error)
{
    g_autofree char *group = g_strdup_printf("%d", browser->pid);
    char *words[] = {"/bin/sh", "-c", JANITOR, "evcrawl-janitor", group, browser->profile, NULL};
    char *environment[] = {"PATH=/usr/bin:/bin", NULL};
    const bool is_started = g_spawn_async_with_pipes(
        NULL, words, environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, detach,
        NULL, &browser->janitor, &browser->janitor_stdin, NULL, NULL, error);
    if (is_started)
        fcntl(browser->janitor_stdin, F_SETFD, FD_CLOEXEC);
    return is_started;
}

/* Nobody reads its stderr while it lives, so that pipe must not block when it is full. */
static bool launch(BrowserProcess *browser, const GPtrArray *words, int channel, GError **error)
{
    int messages[2];
    if (pipe2(messages, O_CLOEXEC | O_NONBLOCK) != 0)
        return error_failed(error, "%s", g_strerror(errno));
    browser->messages = messages[0];
    const bool is_started = spawn_browser(browser, words, channel, messages[1], error);
    close(messages[1]);
    return is_started && spawn_janitor(browser, error);
}

static bool connect_and_launch(BrowserProcess *browser, const GPtrArray *words, int *channel,
                               GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_failed(error, "%s", g_strerror(errno));
    const bool is_started = launch(browser, words, ends[1], error);
    close(ends[1]);
    if (is_started)
        *channel = ends[0];
    else
        close(ends[0]);
    return is_started;
}

BrowserProcess *browser_start(const char *program, const char *user_agent, int *channel,
                              GError **error)
{
    g_autoptr(GError) cause = NULL;
    BrowserProcess *browser = g_new(BrowserProcess, 1);
    *browser = (BrowserProcess){.messages = -1,
                                .profile = g_dir_make_tmp("evcrawl-browser-XXXXXX", &cause)};
    if (browser->profile) {
        g_autoptr(GPtrArray) words = command_line(program, user_agent, browser->profile);
        if (connect_and_launch(browser, words, channel, &cause))
            return browser;
    }
    error_set(error, ERROR_FAILED, "cannot start %s: %s", program, cause->message);
    browser_stop(browser);
    return NULL;
}

char *browser_complaint(const BrowserProcess *browser)
{
    char text[600];
    const ssize_t length = read(browser->messages, text, sizeof text);
    return g_strstrip(g_strdelimit(g_strndup(text, (size_t)MAX(length, 0)), "\n", ' '));
}

static void reap(GPid pid)
{
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

/* The browser is reaped last, so that no other process can have its id when the janitor uses it. */
void browser_stop(BrowserProcess *browser)
{
    if (browser->pid)
        kill(-browser->pid, SIGKILL);
    if (browser->janitor) {
        close(browser->janitor_stdin);
        reap(browser->janitor);
    } else if (browser->profile) {
        rmdir(browser->profile);
    }
    if (browser->pid)
        reap(browser->pid);
    if (browser->messages >= 0)
        close(browser->messages);
    g_free(browser->profile);
    g_free(browser);
}
