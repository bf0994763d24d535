#include "cli/option_changes.h"

#include "base/log.h"
#include "crawl/setting_table.h"

typedef struct {
    const char *name;
    bool needs_fresh_start; /* a revisit would not do, since it may keep a page's stored links */
} LateOption;

static const LateOption late_options[] = {
    {"text", false},  {"content", false},    {"extract", false},   {"warc", false},
    {"render", true}, {"strip-param", true}, {"keep-param", true},
};

static bool has_value(const GPtrArray *list, const char *name, const char *value)
{
    for (guint i = 0; i < list->len; i++) {
        const Setting *setting = list->pdata[i];
        if (g_str_equal(setting->name, name) && (!value || g_str_equal(setting->value, value)))
            return true;
    }
    return false;
}

static bool is_added(const GPtrArray *stored, const GPtrArray *list, const char *name)
{
    for (guint i = 0; i < list->len; i++) {
        const Setting *setting = list->pdata[i];
        if (g_str_equal(setting->name, name) && !has_value(stored, name, setting->value))
            return true;
    }
    return false;
}

static void warn_late(const char *option, bool needs_fresh_start)
{
    log_warning("--%s will not apply to the pages fetched so far; to have it for all, run 'evcrawl "
                "%s' on this database next",
                option, needs_fresh_start ? "crawl --fresh" : "recrawl --all");
}

/* Outside links are stored whatever the options, so --check external works on any crawl. */
static void warn_of_checks(const GPtrArray *stored, const Settings *settings, bool revisits_all)
{
    g_autoptr(Settings) before = settings_new((GPtrArray *)stored, NULL);
    const unsigned added = settings->check & ~(before ? before->check : 0);
    if (added & CHECK_ASSETS)
        warn_late("check assets", true);
    if (added & ~(unsigned)(CHECK_ASSETS | CHECK_EXTERNAL) && !revisits_all)
        warn_late("check", false);
}

void option_changes_warn_late(const GPtrArray *stored, const Settings *settings, bool revisits_all)
{
    for (size_t i = 0; i < G_N_ELEMENTS(late_options); i++) {
        const LateOption *option = &late_options[i];
        if (is_added(stored, settings->list, option->name) &&
            (option->needs_fresh_start || !revisits_all))
            warn_late(option->name, option->needs_fresh_start);
    }
    warn_of_checks(stored, settings, revisits_all);
}

static void append_option(GString *text, const Setting *setting)
{
    g_string_append_printf(text, " --%s", setting->name);
    const char *value = setting->value;
    if (!*value || g_str_equal(value, SETTING_WITHHELD))
        return;
    const bool is_plain = !value[strspn(value, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ",./:_-")];
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(text, " %s", is_plain ? value : quoted);
}

void option_changes_warn_dropped(const GPtrArray *stored, const Settings *settings)
{
    g_autoptr(GString) dropped = g_string_new(NULL);
    for (guint i = 0; i < stored->len; i++) {
        const Setting *setting = stored->pdata[i];
        if (!has_value(settings->list, setting->name, NULL))
            append_option(dropped, setting);
    }
    if (dropped->len > 0)
        log_warning("--fresh with seeds has dropped the stored options%s; give them again to keep "
                    "them (--fresh without seeds keeps them all)",
                    dropped->str);
}
