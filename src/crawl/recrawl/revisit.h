/* Visits to URLs that were fetched before, and what they show has changed. Such a URL keeps its
 * state and its response, under the flag URL_DUE, until a better response replaces them. */
#pragma once

#include "crawl/recrawl/state.h"

/* Adds the fields that make the request conditional. */
void revisit_add_validators(Crawl *crawl, Job *job, const UrlRow *row);

/* These stand for record_response() and record_refusal() where the row has URL_DUE. */
void revisit_record_response(Recrawl *recrawl, const Job *job, const UrlRow *row,
                             const Response *response);
void revisit_record_refusal(Recrawl *recrawl, const Job *job, const UrlRow *row, Reason reason,
                            bool parked);

/* After record_response() for any other row. */
void revisit_note_first_response(Recrawl *recrawl, const Job *job, const UrlRow *row);

/* True if the response to a sitemap may be part of an outage, and has been held back. */
bool revisit_hold_sitemap(Recrawl *recrawl, const Job *job, const UrlRow *row,
                          const Response *response);

/* Records a response that was held back, now that its host has proved sound. */
void revisit_release(Recrawl *recrawl, UrlId id, const Response *response);

/* A sitemap has been read, for the first time or again. */
void revisit_plan_sitemap(Recrawl *recrawl, const Job *job, const UrlRow *row);
