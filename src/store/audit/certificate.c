#include "store/audit/certificate.h"

void certificate_write(Db *db, const Url *url, CertificateTerm term, Usec now)
{
    db_run(db,
           "INSERT INTO certificate VALUES (?1, ?2, ?3, ?4, ?5)"
           " ON CONFLICT DO UPDATE SET starts_at = ?3, ends_at = ?4, seen_at = ?5",
           DB_ARGS(DB_SPAN(url->origin), DB_SPAN(url->host), DB_INT(term.start), DB_INT(term.end),
                   DB_INT(now)));
}
