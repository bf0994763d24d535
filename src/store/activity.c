#include "store/activity.h"

#define FIELD(name)                                                                                \
    {                                                                                              \
#name, offsetof(Activity, name)                                                            \
    }

static const DbMetaField fields[] = {
    FIELD(running),
    FIELD(run_started_at),
    FIELD(updated_at),
    FIELD(run_requests),
    FIELD(run_bytes),
    FIELD(in_flight),
    FIELD(resolving),
    FIELD(active_hosts),
    FIELD(resting_hosts),
    FIELD(next_host),
    FIELD(next_start),
    FIELD(longest_turn),
    {0},
};

Activity activity_read(Db *db)
{
    Activity activity = {0};
    db_read_meta_fields(db, fields, &activity);
    return activity;
}

void activity_write(Db *db, const Activity *activity)
{
    db_write_meta_fields(db, fields, activity);
}
