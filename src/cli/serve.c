#include "run/serve/serve.h"
#include "base/error.h"
#include "cli/args.h"

#define DEFAULT_PLACE "127.0.0.1:8080"

static const Option options[] = {
    {"listen", "ADDR:PORT", "Where to listen; port 0 is any free one. Default: " DEFAULT_PLACE ".",
     0},
    {"allow-host", "NAME",
     "Also answer requests for this host name, as when behind a proxy. Repeatable.", 0},
    {0},
};

static bool check_host_names(const GPtrArray *names, GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!name[0] || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_")])
            return error_usage(error,
                               "--allow-host: expected an ASCII host name without a scheme or a "
                               "port, not '%s'",
                               name);
    }
    return true;
}

static int serve_run(const Args *args, GError **error)
{
    g_autoptr(GPtrArray) host_names = args_values(args, "allow-host");
    const ServeOptions serve = {
        .db_path = args_db(args),
        .place = args_has(args, "listen") ? args_value(args, "listen") : DEFAULT_PLACE,
        .host_names = host_names,
    };
    if (!check_host_names(host_names, error))
        return ERROR_USAGE;
    const int signal = serve_until_signal(&serve, error);
    return signal ? SIGNAL_STATUS + signal : ERROR_FAILED;
}

const Command command_serve = {
    .name = "serve",
    .summary = "Show the report, search, each page and live progress in a browser.",
    .options = (const Option *const[]){options, NULL},
    .run = serve_run,
};
