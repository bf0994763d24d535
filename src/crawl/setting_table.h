/* The options that are kept with a crawl, and how each is read. Private to the settings. */
#pragma once

#include "crawl/settings.h"

typedef enum {
    SETTING_RULE = 1 << 0,   /* it decides which URLs are left out */
    SETTING_SECRET = 1 << 1, /* its value is never stored or shown */
    SETTING_URL = 1 << 2,    /* it is a secret if it holds a password */
} SettingTrait;

typedef struct {
    const char *name;
    bool (*read)(const char *value, void *field, GError **error);
    size_t offset; /* of its field in Settings */
    unsigned traits;
} SettingKind;

/* NULL for an option that is not kept. */
const SettingKind *setting_kind(const char *name);

/* What stands in the database for the value of a secret. */
#define SETTING_WITHHELD "(not stored)"
