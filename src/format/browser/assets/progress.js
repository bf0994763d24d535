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
 */

const POLL_MS = 1000;
const POLLS_SHOWN = 60;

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

/** @param {number[]} counts  of fetched pages, one a poll */
function paceChart(counts) {
    const gains = counts.slice(1).map((count, index) => Math.max(count - counts[index], 0));
    const padded = [...Array(POLLS_SHOWN - gains.length).fill(0), ...gains];
    return columnChart('Pages fetched each second', {
        points: padded.map((gain, index) => [index + 1, gain]),
        xLabel: 'Seconds ago',
        formatX: at => String(POLLS_SHOWN - at),
        formatY: formatCompact,
        describe: (_, gain) => counted(gain, 'page'),
    });
}

/**
 * @param {Progress} progress
 * @param {number[]} counts
 */
function progressParts(progress, counts) {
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
        state === 'running' && card('Pages fetched each second', paceChart(counts)),
        progress.recrawl && recrawlCards(progress.recrawl),
        grid(card('Answers', barList(statuses)),
             card('Failed, skipped or cut', outcomeBars(Object.entries(progress.reasons)))),
    ];
}

/** @returns {Promise<Progress>} */
async function fetchProgress() {
    const response = await fetch('/api/progress');
    const answer = await response.json();
    if (!response.ok)
        throw new Error(answer.error);
    return answer;
}

/** @param {Progress} first */
function progressView(first) {
    let shown = JSON.stringify(first);
    let counts = [first.fetched];
    const trouble = html('p', {class: 'alert', role: 'alert'});
    const live = html('div', {id: 'live'}, ...progressParts(first, counts));

    /** @param {Progress} progress */
    function update(progress) {
        counts = [...counts, progress.fetched].slice(-POLLS_SHOWN - 1);
        // Drawing anew would undo the reader's selection.
        if (progress.state !== 'running' && JSON.stringify(progress) === shown)
            return;
        shown = JSON.stringify(progress);
        live.replaceChildren(html('div', {}, ...progressParts(progress, counts)));
    }

    async function poll() {
        try {
            update(await fetchProgress());
            trouble.textContent = '';
        } catch (error) {
            const cause = error instanceof Error ? error.message : String(error);
            trouble.textContent = `These figures are out of date: ${cause}`;
        }
        setTimeout(poll, POLL_MS);
    }

    setTimeout(poll, POLL_MS);
    return [trouble, live];
}
