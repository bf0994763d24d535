#include "crawl/settings.h"

#include "base/error.h"
#include "base/units.h"
#include "crawl/setting_table.h"
#include "store/inputs.h"
#include "web/route.h"
#include "web/selector/field.h"

static void setting_free(gpointer pointer)
{
    Setting *setting = pointer;
    g_free(setting->name);
    g_free(setting->value);
    g_free(setting);
}

GPtrArray *setting_list_new(void)
{
    return g_ptr_array_new_with_free_func(setting_free);
}

void setting_list_add(GPtrArray *list, const char *name, const char *value)
{
    Setting *setting = g_new(Setting, 1);
    *setting = (Setting){g_strdup(name), g_strdup(value)};
    g_ptr_array_add(list, setting);
}

static void add_stored(const char *name, const char *value, void *list)
{
    setting_list_add(list, name, value);
}

GPtrArray *setting_list_read(Db *db)
{
    GPtrArray *list = setting_list_new();
    inputs_each_setting(db, add_stored, list);
    return list;
}

bool setting_exists(const char *name)
{
    return setting_kind(name) != NULL;
}

static bool has_trait(const Setting *setting, SettingTrait trait)
{
    const SettingKind *kind = setting_kind(setting->name);
    return kind && kind->traits & trait;
}

const char *setting_shown_value(const Setting *setting)
{
    const bool has_password = has_trait(setting, SETTING_URL) && strchr(setting->value, '@');
    return has_password || has_trait(setting, SETTING_SECRET) ? SETTING_WITHHELD : setting->value;
}

void setting_list_write(const GPtrArray *list, Db *db)
{
    inputs_clear_settings(db);
    for (guint i = 0; i < list->len; i++) {
        const Setting *setting = list->pdata[i];
        inputs_add_setting(db, setting->name, setting_shown_value(setting));
    }
}

/* The option that a given setting replaces or drops. */
static const char *subject_of(const Setting *given)
{
    return g_str_equal(given->name, "forget") ? given->value : given->name;
}

static bool is_overridden(const char *name, const GPtrArray *given)
{
    for (guint i = 0; i < given->len; i++)
        if (g_str_equal(subject_of(given->pdata[i]), name))
            return true;
    return false;
}

static bool keep_stored(GPtrArray *merged, const Setting *setting, GError **error)
{
    if (g_str_equal(setting->value, SETTING_WITHHELD))
        return error_usage(error,
                           "this crawl needs --%s, which is never stored: give it again, or go on "
                           "without it with --forget %s",
                           setting->name, setting->name);
    setting_list_add(merged, setting->name, setting->value);
    return true;
}

GPtrArray *setting_list_merge(const GPtrArray *stored, const GPtrArray *given, GError **error)
{
    g_autoptr(GPtrArray) merged = setting_list_new();
    for (guint i = 0; i < given->len; i++) {
        const Setting *setting = given->pdata[i];
        if (!setting_exists(subject_of(setting))) {
            error_set(error, ERROR_USAGE, "--forget: '%s' is not a stored option", setting->value);
            return NULL;
        }
        if (setting_exists(setting->name))
            setting_list_add(merged, setting->name, setting->value);
    }
    for (guint i = 0; i < stored->len; i++) {
        const Setting *setting = stored->pdata[i];
        if (!is_overridden(setting->name, given) && !keep_stored(merged, setting, error))
            return NULL;
    }
    return g_steal_pointer(&merged);
}

static bool holds(const GPtrArray *list, const Setting *wanted)
{
    for (guint i = 0; i < list->len; i++) {
        const Setting *setting = list->pdata[i];
        if (g_str_equal(setting->name, wanted->name) &&
            g_str_equal(setting_shown_value(setting), setting_shown_value(wanted)))
            return true;
    }
    return false;
}

static bool has_more_than(const GPtrArray *list, const GPtrArray *other, const char *name)
{
    for (guint i = 0; i < list->len; i++) {
        const Setting *setting = list->pdata[i];
        const bool counts =
            name ? g_str_equal(setting->name, name) : has_trait(setting, SETTING_RULE);
        if (counts && !holds(other, setting))
            return true;
    }
    return false;
}

bool setting_lists_differ(const GPtrArray *a, const GPtrArray *b, const char *name)
{
    return has_more_than(a, b, name) || has_more_than(b, a, name);
}

static GPtrArray *regex_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
}

static Settings *default_settings(GPtrArray *list)
{
    Settings *settings = g_new(Settings, 1);
    *settings = (Settings){
        .list = g_ptr_array_ref(list),
        .base_url = g_strdup(FOLDER_DEFAULT_URL),
        .includes = regex_list_new(),
        .excludes = regex_list_new(),
        .not_traps = regex_list_new(),
        .max_pages = NO_LIMIT,
        .max_pages_per_host = NO_LIMIT,
        .max_depth = NO_LIMIT,
        .max_time = NO_LIMIT,
        .max_size = MEBIBYTES(16),
        .warc_size = MEBIBYTES(1024),
        .sitemaps = g_ptr_array_new_with_free_func(g_free),
        .strip_params = g_ptr_array_new_with_free_func(g_free),
        .keep_params = g_ptr_array_new_with_free_func(g_free),
        .extracts = g_ptr_array_new_with_free_func((GDestroyNotify)extract_field_free),
        .budget = NO_LIMIT,
        .max_interval = DAYS(60),
        .delay = SECONDS(1),
        .ip_delay = -1,
        .host_connections = 1,
        .connections = 2000,
        .timeout = SECONDS(60),
        .user_agent = "evcrawl/" PACKAGE_VERSION,
        .headers = g_ptr_array_new(),
    };
    return settings;
}

Settings *settings_new(GPtrArray *list, GError **error)
{
    g_autoptr(Settings) settings = default_settings(list);
    for (guint i = 0; i < list->len; i++) {
        const Setting *setting = list->pdata[i];
        const SettingKind *kind = setting_kind(setting->name);
        if (!kind || g_str_equal(setting->value, SETTING_WITHHELD))
            continue;
        if (!kind->read(setting->value, G_STRUCT_MEMBER_P(settings, kind->offset), error)) {
            g_prefix_error(error, "--%s: ", setting->name);
            return NULL;
        }
    }
    if (settings->ip_delay < 0)
        settings->ip_delay = settings->delay / 10;
    /* nofollow speaks to strangers, and a folder is the user's own. */
    settings->follow_nofollow |= settings->folder != NULL;
    return g_steal_pointer(&settings);
}

void settings_free(Settings *settings)
{
    g_ptr_array_unref(settings->includes);
    g_ptr_array_unref(settings->excludes);
    g_ptr_array_unref(settings->not_traps);
    g_ptr_array_unref(settings->sitemaps);
    g_ptr_array_unref(settings->strip_params);
    g_ptr_array_unref(settings->keep_params);
    g_ptr_array_unref(settings->extracts);
    g_ptr_array_unref(settings->headers);
    g_ptr_array_unref(settings->list);
    g_free(settings->base_url);
    g_free(settings);
}

bool settings_is_in_folder(const Settings *settings, Span url)
{
    if (!settings->folder)
        return false;
    const Span base = span_of(settings->base_url);
    Span target = span_cut(&url, '#');
    const Span place = span_cut(&target, '?');
    return span_has_prefix(place, base) || span_equal(place, span_slice(base, 0, base.length - 1));
}

Span settings_route_of(const Settings *settings, Span reference)
{
    return settings->render && reference.data ? route_of(reference) : (Span){0};
}

const GRegex *settings_first_match(const GPtrArray *regexes, Span text)
{
    for (guint i = 0; i < regexes->len; i++)
        if (g_regex_match_full(regexes->pdata[i], text.data, (gssize)text.length, 0, 0, NULL, NULL))
            return regexes->pdata[i];
    return NULL;
}
