#include "run/serve/serve.h"
#include "base/error.h"
#include "base/units.h"
#include "cli/args.h"

#define DEFAULT_PLACE "127.0.0.1:8080"

static const Option options[] = {
    {"listen", "ADDR:PORT", "Where to listen; port 0 is any free one. Default: " DEFAULT_PLACE ".",
     0},
    {"allow-host", "NAME",
     "Also answer requests for this host name, as when behind a proxy. Repeatable.", 0},
    {"timeout", "TIME", "Answer 503 to a request that has waited this long. Default: 2m.", 0},
    {"max-rate", "N", "Answer 429 to more requests a second than this. Default: 5000.", 0},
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

static bool read_limits(const Args *args, ServeOptions *serve, GError **error)
{
    const char *timeout = args_value(args, "timeout");
    if (timeout && !units_parse_duration(timeout, &serve->timeout, error))
        return args_blame("timeout", error);
    if (serve->timeout == 0)
        return error_usage(error, "--timeout: it must be more than 0");
    return args_count(args, "max-rate", 1, INT32_MAX, &serve->max_rate, error);
}

static int serve_run(const Args *args, GError **error)
{
    g_autoptr(GPtrArray) host_names = args_values(args, "allow-host");
    ServeOptions serve = {
        .db_path = args_db(args),
        .place = args_has(args, "listen") ? args_value(args, "listen") : DEFAULT_PLACE,
        .host_names = host_names,
        .timeout = MINUTES(2),
        .max_rate = 5000,
    };
    if (!check_host_names(host_names, error) || !read_limits(args, &serve, error))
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
