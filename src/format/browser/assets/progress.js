// A crawl's progress, asked for again every second.

/**
 * @typedef {object} Progress  as `status --json` prints it
 * @property {'running' | 'stopped' | 'finished'} state
 * @property {number} queued
 * @property {number} fetched
 * @property {number} failed
 * @property {number} skipped
 * @property {Record<string, number>} statuses
 * @property {Record<string, number>} reasons
 * @property {number} links
 * @property {number} hosts
 * @property {number} bytes
 * @property {string | null} waiting_for
 * @property {number} seconds
 * @property {number} requests_per_second
 * @property {number} bytes_per_second
 * @property {Recrawl | null} recrawl
 * @property {string[]} lines  as `status` prints them
 * @property {number} as_of_ms  when the figures were true
 */

const POLL_MS = 1000;
const STALE_MS = 3000;
const SECONDS_SHOWN = 60;

/** A rate is the mean of so many seconds, which evens out the crawl's commits. */
const RATE_SECONDS = 3;

/** @typedef {{ms: number, fetched: number}} Sample */

/** @param {Progress} progress */
function runSentence(
    {state, waiting_for: wait, seconds, requests_per_second: rate, bytes_per_second: speed}) {
    const run = `${formatDuration(1000 * seconds)}, at ${formatReal(rate)} requests and ` +
                `${formatSize(speed)} a second`;
    if (state === 'running')
        return `Running for ${run}. Waiting for ${wait}.`;
    return (rate > 0 ? `The last run took ${run}.` : '') +
           (state === 'stopped' ? ' Resume it with evcrawl crawl.' : '');
}

/**
 * The pages fetched by a moment, as if they came evenly between two samples.
 * @param {Sample[]} samples
 * @param {number} ms  not before the first of them, nor after the last
 */
function fetchedBy(samples, ms) {
    const index = samples.findIndex(sample => sample.ms >= ms);
    const [before, after] = [samples[index - 1], samples[index]];
    return before ? before.fetched +
                        (after.fetched - before.fetched) * (ms - before.ms) / (after.ms - before.ms)
                  : after.fetched;
}

/**
 * @param {Sample[]} samples
 * @param {number} secondsAgo
 */
function rateAt(samples, secondsAgo) {
    const end = samples[samples.length - 1].ms - 1000 * secondsAgo;
    const start = Math.max(end - 1000 * RATE_SECONDS, samples[0].ms);
    if (end - start < 1000)
        return 0;
    return Math.max(fetchedBy(samples, end) - fetchedBy(samples, start), 0) * 1000 / (end - start);
}

/** @param {Sample[]} samples */
function paceChart(samples) {
    const secondsWatched = Math.floor((samples[samples.length - 1].ms - samples[0].ms) / 1000);
    return columnChart('Pages fetched each second', {
        points: Array.from({length: SECONDS_SHOWN},
                           (_, i) => [i + 1, rateAt(samples, SECONDS_SHOWN - 1 - i)]),
        xLabel: 'Seconds ago',
        formatX: at => String(SECONDS_SHOWN - at),
        formatY: formatCompact,
        describe: (at, rate) =>
            SECONDS_SHOWN - at < secondsWatched ? `${formatReal(rate)} a second` : 'not watched',
    });
}

/**
 * @param {Progress} progress
 * @param {Sample[]} samples
 */
function progressParts(progress, samples) {
    const {state, fetched, failed, queued} = progress;
    const statuses =
        Object.entries(progress.statuses)
            .map(([label, value]) => ({label, value, tone: toneOf(100 * parseInt(label) + 50)}));
    const meter = {max: Math.max(fetched + failed + queued, 1), value: fetched + failed};
    return [
        pageHeading('Progress', `The crawl is ${state}`, note(runSentence(progress))),
        state !== 'finished' &&
            html('progress', {...meter, 'aria-label': 'Known URLs that are done'}),
        figureRow([
            ['Fetched', formatCount(fetched)],
            ['Queued', formatCount(queued)],
            ['Failed', formatCount(failed), failed > 0 ? 'bad' : ''],
            ['Skipped', formatCount(progress.skipped)],
            ['Links', formatCount(progress.links)],
            ['Downloaded', formatSize(progress.bytes)],
        ]),
        state === 'running' && card('Pages fetched each second', paceChart(samples)),
        card('Status', html('pre', {}, progress.lines.join('\n'))),
        progress.recrawl && recrawlCards(progress.recrawl),
        grid(card('Responses', barList(statuses)),
             card('Failed, skipped or cut', outcomeBars(Object.entries(progress.reasons)))),
    ];
}

/** @param {Progress} first */
function progressView(first) {
    let shown = JSON.stringify(first);
    let samples = [{ms: first.as_of_ms, fetched: first.fetched}];
    const trouble = html('p', {class: 'alert', role: 'alert'});
    const live = html('div', {id: 'live'}, ...progressParts(first, samples));

    /** @param {Progress} progress */
    function update(progress) {
        const sample = {ms: progress.as_of_ms, fetched: progress.fetched};
        samples = [...samples.filter(({ms}) => ms < sample.ms), sample].slice(-2 * SECONDS_SHOWN);
        // Drawing anew would undo the reader's selection.
        if (progress.state !== 'running' && JSON.stringify(progress) === shown)
            return;
        shown = JSON.stringify(progress);
        live.replaceChildren(html('div', {}, ...progressParts(progress, samples)));
    }

    /** @param {string} cause */
    const warn = cause => trouble.textContent = `These figures are out of date: ${cause}`;

    async function poll() {
        const alarm = setTimeout(warn, STALE_MS, 'the server does not respond.');
        try {
            update(await fetchJson('/api/progress'));
            trouble.textContent = '';
        } catch (error) {
            warn(error instanceof Error ? error.message : String(error));
        }
        clearTimeout(alarm);
        setTimeout(poll, POLL_MS);
    }

    setTimeout(poll, POLL_MS);
    // A running crawl would soon outdate the tables, and needs the processor.
    if (first.state !== 'running')
        prepareAhead('/api/pages', '/api/findings');
    return [trouble, live];
}
