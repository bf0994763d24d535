/* How long a crawl will still take. That cannot be known while it finds URLs faster than it fetches
 * them, unless --max-pages will end it first. */
#pragma once

#include "base/clock.h"

#include <stdbool.h>

typedef struct {
    Usec at;
    int64_t queued;
    int64_t pages;
} ForecastSample;

/* Starts zeroed. */
typedef struct {
    ForecastSample first;
    ForecastSample peak; /* of the queue */
    ForecastSample last;
} Forecast;

void forecast_note(Forecast *forecast, ForecastSample sample);

/* These give USEC_NEVER for a time that is not known. */
Usec forecast_until_queue_is_empty(const Forecast *forecast);
Usec forecast_until_pages(const Forecast *forecast, int64_t max_pages);
