#include "unit.h"

#include "run/forecast.h"

/* A page a second, with these lengths of the queue ten seconds apart. */
static Forecast forecast_of(const int64_t *queued, int64_t count)
{
    Forecast forecast = {0};
    for (int64_t i = 0; i < count; i++)
        forecast_note(&forecast, (ForecastSample){SECONDS(1 + 10 * i), queued[i], 10 * i});
    return forecast;
}

TEST(forecast, a_shrinking_queue_is_extrapolated_from_its_peak)
{
    const Forecast forecast = forecast_of((const int64_t[]){5, 110, 98, 100}, 4);
    g_assert_cmpint(forecast_until_queue_is_empty(&forecast), ==, SECONDS(200));
}

TEST(forecast, a_growing_or_level_queue_has_no_known_end)
{
    const Forecast growing = forecast_of((const int64_t[]){110, 100, 90, 115}, 4);
    const Forecast level = forecast_of((const int64_t[]){1, 1, 1, 1}, 4);
    g_assert_cmpint(forecast_until_queue_is_empty(&growing), ==, USEC_NEVER);
    g_assert_cmpint(forecast_until_queue_is_empty(&level), ==, USEC_NEVER);
}

TEST(forecast, a_page_limit_counts_only_if_the_queue_reaches_it)
{
    const Forecast forecast = forecast_of((const int64_t[]){10, 50, 90}, 3);
    g_assert_cmpint(forecast_until_pages(&forecast, 100), ==, SECONDS(80));
    g_assert_cmpint(forecast_until_pages(&forecast, 111), ==, USEC_NEVER);
}
