#include "graph/power_law.h"

#include "graph/sample.h"

#include <math.h>

#define LEAST_NODES 50
#define LEAST_VALUES 3
#define MAX_EXPONENT 20.0
#define PRECISION 1e-7

/* Hurwitz's zeta: the sum of k to the power of -s for k from `first` on. From 30 on, Euler and
 * Maclaurin's formula stands in for the terms. */
static double zeta(double s, uint32_t first)
{
    double sum = 0;
    for (; first < 30; first++)
        sum += pow(first, -s);
    const double k = first;
    const double third = (s + 1) * (s + 2) / (60 * k * k);
    const double fifth = third * (s + 3) * (s + 4) / (42 * k * k);
    return sum + pow(k, -s) * (k / (s - 1) + 0.5 + s / (12 * k) * (1 - third + fifth));
}

static double log_likelihood(double exponent, uint32_t least, double mean_log)
{
    return -exponent * mean_log - log(zeta(exponent, least));
}

/* A golden-section search, since the likelihood has one peak. */
static double likeliest_exponent(uint32_t least, double mean_log)
{
    const double golden = (3 - sqrt(5)) / 2;
    double near = 1;
    double far = MAX_EXPONENT + 1;
    double best = near + golden * (far - near);
    double best_likelihood = log_likelihood(best, least, mean_log);
    while (fabs(far - near) > PRECISION) {
        const double trial = best + golden * (far - best);
        const double likelihood = log_likelihood(trial, least, mean_log);
        if (likelihood > best_likelihood) {
            near = best;
            best = trial;
            best_likelihood = likelihood;
        } else {
            far = near;
            near = trial;
        }
    }
    return best;
}

/* Half the exponent's 95 % interval. The curvature of the log-likelihood is the Fisher information
 * of one node. */
static double margin_of(const PowerLaw *law)
{
    const double step = 1e-3;
    const double curvature =
        (log(zeta(law->exponent + step, law->least)) - 2 * log(zeta(law->exponent, law->least)) +
         log(zeta(law->exponent - step, law->least))) /
        (step * step);
    return SAMPLE_Z / sqrt(curvature * law->nodes);
}

/* The Kolmogorov-Smirnov distance between the tail and the law; it stops early once that exceeds
 * `enough`. The widest gap is always at a value that occurs, or just before it. */
static double distance_from(const PowerLaw *law, const Frequency *tail, uint32_t length,
                            double enough)
{
    const double whole = zeta(law->exponent, law->least);
    double distance = 0;
    double remaining = law->nodes;
    for (uint32_t i = 0; i < length && distance <= enough; i++) {
        const double from_here = zeta(law->exponent, tail[i].value);
        const double beyond = from_here - pow(tail[i].value, -law->exponent);
        distance = fmax(distance, fabs(from_here / whole - remaining / law->nodes));
        remaining -= tail[i].count;
        distance = fmax(distance, fabs(beyond / whole - remaining / law->nodes));
    }
    return distance;
}

PowerLaw power_law_fit(const Frequency *frequencies, uint32_t length)
{
    PowerLaw best = {.distance = INFINITY};
    uint32_t nodes = 0;
    double logs = 0;
    for (uint32_t i = length; i-- > 0 && frequencies[i].value > 0;) {
        nodes += frequencies[i].count;
        logs += frequencies[i].count * log(frequencies[i].value);
        if (nodes < LEAST_NODES || length - i < LEAST_VALUES)
            continue;
        PowerLaw law = {.found = true, .least = frequencies[i].value, .nodes = nodes};
        law.exponent = likeliest_exponent(law.least, logs / nodes);
        law.distance = distance_from(&law, frequencies + i, length - i, best.distance);
        if (law.exponent < MAX_EXPONENT && law.distance <= best.distance)
            best = law;
    }
    if (!best.found)
        return (PowerLaw){0};
    best.margin = margin_of(&best);
    return best;
}
