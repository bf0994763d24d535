/* The two processes talk over a socket. The parent sends an HtmlTask and then its body; the child
 * replies with a length and then the packed page. Pointers to constants, such as a Charset, mean
 * the same in both. */
#include "run/parser/child.h"

#include "run/stop_signals.h"
#include "web/html/packing.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The most that one turn of the loop receives. */
#define PORTION ((size_t)4 << 20)
/* A reader keeps its buffers, so it is replaced after a page that is larger. */
#define USUAL_PAGE ((size_t)1 << 20)

struct ParserChild {
    pid_t process;
    int socket;
    struct event *readable;
    struct event *writable;
    GString *task;
    size_t sent;
    GString *reply;
    uint64_t reply_length;
    size_t received; /* of the length and the reply together */
    ParserDone *done;
    void *user;
};

/* In the child */

static bool read_all(int socket, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = read(socket, (char *)data + done, size - done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool write_all(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(socket, (const char *)data + done, size - done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool serve_task(int socket, HtmlReader **reader)
{
    HtmlTask task;
    if (!read_all(socket, &task, sizeof task))
        return false;
    g_autoptr(GString) body = g_string_sized_new(task.body.length + BYTES_PADDING);
    if (!read_all(socket, g_string_set_size(body, task.body.length)->str, task.body.length))
        return false;
    HtmlPage page = *html_read(*reader, bytes_padded(body), &task.options);
    if (!task.options.document)
        page.document = NULL;
    g_autoptr(GString) packed = g_string_new(NULL);
    html_pack(&page, packed);
    if (task.body.length > USUAL_PAGE) {
        html_reader_free(*reader);
        *reader = html_reader_new();
    }
    const uint64_t length = packed->len;
    return write_all(socket, &length, sizeof length) && write_all(socket, packed->str, packed->len);
}

/* A crash here is expected, so it must leave no message and no core file. */
static void die_quietly(void)
{
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    stop_signals_ignore();
    signal(SIGSEGV, SIG_DFL);
    signal(SIGVTALRM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* The child keeps none of the crawler's descriptors, or closed connections would stay open. It
 * leaves by _exit(), so that it flushes none of the crawler's output. */
G_NORETURN static void become_child(int socket)
{
    die_quietly();
    if (dup2(socket, STDIN_FILENO) < 0)
        _exit(EXIT_FAILURE);
    closefrom(STDIN_FILENO + 1);
    prctl(PR_SET_NAME, "evcrawl-parser");
    HtmlReader *reader = html_reader_new();
    while (serve_task(STDIN_FILENO, &reader))
        continue;
    _exit(EXIT_SUCCESS);
}

/* In the parent */

static void on_writable(evutil_socket_t socket, G_GNUC_UNUSED short events, void *user)
{
    ParserChild *child = user;
    const ssize_t count = send(socket, child->task->str + child->sent,
                               child->task->len - child->sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    child->sent += (size_t)MAX(count, 0);
    /* After any other error the child is dead, which on_readable() will see. */
    if (child->sent < child->task->len && (count >= 0 || errno == EAGAIN))
        event_add(child->writable, NULL);
}

static ssize_t receive(ParserChild *child)
{
    const size_t header = sizeof child->reply_length;
    if (child->received < header)
        return recv(child->socket, (char *)&child->reply_length + child->received,
                    header - child->received, MSG_DONTWAIT);
    const size_t have = child->received - header;
    if (have == 0)
        bytes_reserve(g_string_truncate(child->reply, 0), child->reply_length + BYTES_PADDING);
    return recv(child->socket, child->reply->str + have, MIN(child->reply_length - have, PORTION),
                MSG_DONTWAIT);
}

static void on_readable(G_GNUC_UNUSED evutil_socket_t socket, G_GNUC_UNUSED short events,
                        void *user)
{
    ParserChild *child = user;
    const ssize_t count = receive(child);
    if (count < 0 && errno == EAGAIN)
        return;
    if (count <= 0) {
        event_del(child->readable);
        child->done(NULL, child->user);
        return;
    }
    child->received += (size_t)count;
    if (child->received == sizeof child->reply_length + child->reply_length) {
        event_del(child->readable);
        g_string_set_size(child->reply, child->reply_length);
        child->done(html_unpack(child->reply), child->user);
    }
}

ParserChild *parser_child_start(struct event_base *base, ParserDone *done, void *user)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    const pid_t process = fork();
    if (process == 0)
        become_child(ends[1]);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return NULL;
    }
    ParserChild *child = g_new(ParserChild, 1);
    *child = (ParserChild){
        .process = process,
        .socket = ends[0],
        .readable = event_new(base, ends[0], EV_READ | EV_PERSIST, on_readable, child),
        .writable = event_new(base, ends[0], EV_WRITE, on_writable, child),
        .task = g_string_new(NULL),
        .reply = g_string_new(NULL),
        .done = done,
        .user = user,
    };
    return child;
}

void parser_child_ask(ParserChild *child, const HtmlTask *task)
{
    g_string_append_len(g_string_truncate(child->task, 0), (const char *)task, sizeof *task);
    g_string_append_len(child->task, task->body.data, (gssize)task->body.length);
    child->sent = 0;
    child->received = 0;
    event_add(child->readable, NULL);
    on_writable(child->socket, EV_WRITE, child);
}

void parser_child_free(ParserChild *child)
{
    kill(child->process, SIGKILL);
    waitpid(child->process, NULL, 0);
    event_free(child->readable);
    event_free(child->writable);
    close(child->socket);
    g_string_free(child->task, TRUE);
    g_string_free(child->reply, TRUE);
    g_free(child);
}
