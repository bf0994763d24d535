#include "cli/exit_status.h"

#include "base/error.h"
#include "store/cluster.h"
#include "store/tally.h"

static Reason commonest_reason(const Tally *tally)
{
    Reason commonest = REASON_NONE;
    int64_t most = 0;
    for (int reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
        const int64_t count =
            tally->by_reason[STATE_FAILED][reason] + tally->by_reason[STATE_SKIPPED][reason];
        if (count > most) {
            most = count;
            commonest = (Reason)reason;
        }
    }
    return commonest;
}

bool exit_status_check_crawl(Db *db, GError **error)
{
    const Tally tally = tally_read(db);
    const Reason reason = commonest_reason(&tally);
    if (tally.by_class[2] > 0 || cluster_read_record(db).succeeded)
        return true;
    if (!db_check(db, error))
        return false;
    if (tally.commonest_status >= 400 || (tally.commonest_status && !reason))
        return error_failed(error, "no seed led to a page that answered 2xx (status %d)",
                            tally.commonest_status);
    if (!reason)
        return error_failed(error, "no seed led to a page that answered 2xx");
    return error_failed(error, "no seed led to a page that answered 2xx (%s: %s)",
                        reason_name(reason), reason_meaning(reason));
}

static bool is_among(GPtrArray *rules, const AuditCheck *check)
{
    return g_ptr_array_find(rules, check->rule, NULL);
}

/* What is found on a challenge or an empty shell, such as a missing title, is not the site's. */
static bool has_faults(const Audit *audit, const AuditCheck *check)
{
    return check->findings->len > 0 &&
           !(audit->blind_spots->len > 0 && check->coverage == CHECK_NOT_RUN);
}

/* A severity or "broken" also stands for rules that the crawl was never meant to run, such as
 * broken-asset without --check assets. A rule that is named must have run. */
static bool falls_short(const AuditCheck *check, const RuleChoice *choice)
{
    if (check->coverage == CHECK_NOT_RUN)
        return is_among(choice->named, check);
    return check->coverage == CHECK_PARTIAL && choice->wants_partial;
}

static bool check_coverage(const Audit *audit, const RuleChoice *choice, GError **error)
{
    if (audit->blind_spots->len > 0)
        return error_failed(error, "the check does not pass: %s",
                            (const char *)audit->blind_spots->pdata[0]);
    const AuditCheck *first = NULL;
    bool any_ran = false;
    for (size_t i = 0; i < audit->check_count; i++) {
        const AuditCheck *check = &audit->checks[i];
        if (!is_among(choice->rules, check))
            continue;
        if (falls_short(check, choice))
            return error_failed(error, "%s is %s: %s", check->rule->name,
                                check_state_name(check->coverage), check->why);
        first = first ? first : check;
        any_ran |= check->coverage != CHECK_NOT_RUN;
    }
    return !first || (any_ran && audit->has_success) ||
           error_failed(error, "nothing was checked: %s",
                        first->why ? first->why : "no URL answered 2xx");
}

int exit_status_of_audit(const Audit *audit, const RuleChoice *choice, GError **error)
{
    if (choice->rules->len == 0)
        return 0;
    for (size_t i = 0; i < audit->check_count; i++)
        if (is_among(choice->rules, &audit->checks[i]) && has_faults(audit, &audit->checks[i]))
            return EXIT_FAULTS;
    return check_coverage(audit, choice, error) ? 0 : ERROR_FAILED;
}
