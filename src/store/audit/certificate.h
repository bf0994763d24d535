/* Writes the table of certificate.sql. */
#pragma once

#include "store/db/db.h"
#include "web/exchange.h"

void certificate_write(Db *db, const Url *url, CertificateTerm term, Usec now);
