#include "store/activity.h"

#define FIELD(name)                                                                                \
    {                                                                                              \
#name, offsetof(Activity, name)                                                            \
    }

/* Each field is a row of the meta table. */
static const struct {
    const char *key;
    size_t offset;
} fields[] = {
    FIELD(running),       FIELD(run_started_at), FIELD(updated_at), FIELD(run_requests),
    FIELD(run_bytes),     FIELD(in_flight),      FIELD(resolving),  FIELD(active_hosts),
    FIELD(resting_hosts), FIELD(next_host),      FIELD(next_start), FIELD(longest_turn),
};

Activity activity_read(Db *db)
{
    Activity activity = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        G_STRUCT_MEMBER(int64_t, &activity, fields[i].offset) = db_meta(db, fields[i].key);
    return activity;
}

void activity_write(Db *db, const Activity *activity)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        db_set_meta(db, fields[i].key, G_STRUCT_MEMBER(const int64_t, activity, fields[i].offset));
}
