#include "run/forecast.h"

/* Less than this is no trend. */
#define LEAST_TIME SECONDS(3)
#define LEAST_STEPS 3

#define LONGEST DAYS(3650)

void forecast_note(Forecast *forecast, ForecastSample sample)
{
    if (forecast->first.at == 0)
        forecast->first = forecast->peak = sample;
    if (sample.queued >= forecast->peak.queued)
        forecast->peak = sample;
    forecast->last = sample;
}

static Usec extrapolate(int64_t steps_left, int64_t steps_done, Usec elapsed)
{
    if (steps_left <= 0 || steps_done < LEAST_STEPS || elapsed < LEAST_TIME)
        return USEC_NEVER;
    const double left = (double)elapsed * (double)steps_left / (double)steps_done;
    return left < (double)LONGEST ? (Usec)left : USEC_NEVER;
}

Usec forecast_until_queue_is_empty(const Forecast *forecast)
{
    const ForecastSample *last = &forecast->last;
    return extrapolate(last->queued, forecast->peak.queued - last->queued,
                       last->at - forecast->peak.at);
}

/* With fewer URLs queued than the limit leaves, the crawl may never reach it. */
Usec forecast_until_pages(const Forecast *forecast, int64_t max_pages)
{
    const ForecastSample *last = &forecast->last;
    const int64_t left = max_pages - last->pages;
    return left > last->queued ? USEC_NEVER
                               : extrapolate(left, last->pages - forecast->first.pages,
                                             last->at - forecast->first.at);
}
