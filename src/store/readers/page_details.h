/* The tables of details.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/exchange.h"
#include "web/on_page/facts.h"

typedef struct DetailsWriter DetailsWriter;

/* `secret_lines` are the "Name: value" of --header, and must outlive the writer. */
DetailsWriter *details_writer_new(Db *db, const GPtrArray *secret_lines);
void details_writer_free(DetailsWriter *writer);

/* Returns about the rows written. */
int64_t details_write(DetailsWriter *writer, UrlId id, const OnPageFacts *facts,
                      const Response *response);
