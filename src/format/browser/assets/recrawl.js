// How `recrawl` keeps the crawl up to date.

/**
 * @typedef {object} Recrawl  as `status --json` prints it
 * @property {number} freshness
 * @property {Record<string, number>} layers
 * @property {Record<string, number>} changes_in_last_day
 */

/** @param {Recrawl} recrawl */
function recrawlCards({freshness, layers, changes_in_last_day: changes}) {
    /** @type {Record<string, string>} */
    const tones = {added: 'good', gone: 'bad'};
    const bars = (/** @type {Record<string, number>} */ counts) =>
        barList(Object.entries(counts).map(([label, value]) =>
                                               ({label, value, tone: tones[label] ?? 'info'})));
    const estimate = note(`Estimated freshness: ${formatShare(freshness)}. That is the share of `,
                          'the time that a copy is current, weighted by importance.');
    return grid(card('Pages by how often they are visited', bars(layers), estimate),
                card('Changes in the last day', bars(changes)));
}

/**
 * @param {Recrawl} recrawl
 * @param {Table} changes
 */
function changesSection(recrawl, changes) {
    return section('changes', 'Changes', recrawlCards(recrawl),
                   card('Latest changes', tableView(changes, 'changes')));
}
