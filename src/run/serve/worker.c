/* The server sends the params of a request as one line on a socket. The worker replies with a
 * Header and a body. */
#include "run/serve/worker.h"

#include "base/error.h"
#include "base/log.h"
#include "run/stop_signals.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int64_t status;
    uint64_t length;
} Header;

struct Worker {
    pid_t child;
    struct bufferevent *stream;
    bool is_at_work;
    WorkerDone *done;
    void *user;
};

static void serve_requests(const char *db_path, ViewKind kind)
{
    g_autoptr(Views) views = views_new(db_path);
    char *params = NULL;
    for (size_t room = 0; getline(&params, &room, stdin) > 0;) {
        g_auto(Reply) reply = views_reply(views, kind, params);
        const Header header = {reply.status, g_bytes_get_size(reply.body)};
        fwrite(&header, sizeof header, 1, stdout);
        fwrite(g_bytes_get_data(reply.body, NULL), 1, header.length, stdout);
        fflush(stdout);
    }
    free(params);
}

/* The child ignores Ctrl-C, because the server decides when it ends. It closes the descriptors that
 * it inherited, or else clients' connections would stay open after the server closed them. */
G_NORETURN static void become_worker(int socket, const char *db_path, ViewKind kind)
{
    stop_signals_ignore();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(socket, STDIN_FILENO) < 0 || dup2(socket, STDOUT_FILENO) < 0)
        exit(ERROR_FAILED);
    closefrom(STDERR_FILENO + 1);
    log_set_quiet(true);
    serve_requests(db_path, kind);
    exit(0);
}

static void on_readable(struct bufferevent *stream, void *user)
{
    Worker *worker = user;
    struct evbuffer *input = bufferevent_get_input(stream);
    Header header;
    if (evbuffer_copyout(input, &header, sizeof header) != sizeof header ||
        evbuffer_get_length(input) < sizeof header + header.length)
        return;
    char *body = g_malloc(header.length);
    evbuffer_drain(input, sizeof header);
    evbuffer_remove(input, body, header.length);
    worker->is_at_work = false;
    worker->done((Reply){(int)header.status, g_bytes_new_take(body, header.length)}, worker->user);
}

static void on_end(G_GNUC_UNUSED struct bufferevent *stream, G_GNUC_UNUSED short events, void *user)
{
    const Worker *worker = user;
    worker->done((Reply){0}, worker->user);
}

Worker *worker_start(struct event_base *base, const char *db_path, ViewKind kind, WorkerDone *done,
                     void *user, GError **error)
{
    int ends[2] = {-1, -1};
    const pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    if (child == 0)
        become_worker(ends[1], db_path, kind);
    if (child < 0) {
        error_set(error, ERROR_FAILED, "cannot start a process: %s", g_strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return NULL;
    }
    close(ends[1]);
    evutil_make_socket_nonblocking(ends[0]);
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){child, bufferevent_socket_new(base, ends[0], BEV_OPT_CLOSE_ON_FREE), false,
                       done, user};
    bufferevent_setcb(worker->stream, on_readable, NULL, on_end, worker);
    bufferevent_enable(worker->stream, EV_READ);
    return worker;
}

void worker_ask(Worker *worker, const char *params)
{
    worker->is_at_work = true;
    evbuffer_add_printf(bufferevent_get_output(worker->stream), "%s\n", params);
}

/* An idle child is not killed but left to close the database, which removes SQLite's -wal and -shm
 * files. */
void worker_free(Worker *worker)
{
    if (worker->is_at_work)
        kill(worker->child, SIGKILL);
    shutdown(bufferevent_getfd(worker->stream), SHUT_RDWR);
    waitpid(worker->child, NULL, 0);
    bufferevent_free(worker->stream);
    g_free(worker);
}
