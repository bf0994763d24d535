// A page's own view. See page_view.c for its data.

/**
 * @typedef {object} PageData
 * @property {Table} facts  its row of the view "pages"
 * @property {string | null} rule
 * @property {{pagerank: number, bowtie: string, stale: boolean} | null} score
 * @property {{url: string, via: string, anchor: string | null}[]} path  its last steps
 * @property {number} earlier_steps
 * @property {{table: Table, total: number, offset: number, at_once: number, indexed: boolean}} links_in
 * @property {Table} links_out
 */

/**
 * @param {Record<string, any>} page
 * @param {PageData} data
 */
function factList(page, {rule, score}) {
    const age = score?.stale ? ' (before the latest changes)' : '';
    /** @type {[string, Child][]} */
    const facts = [
        ['Status', badge(page.status ?? page.state)],
        ['Reason', page.reason && `${page.reason}: ${MEANINGS[page.reason]}`],
        ['Rule', rule],
        ['Depth', page.depth === null ? 'no path from a seed' : counted(page.depth, 'click')],
        ['Type', page.content_type],
        ['Size', page.size !== null && formatSize(page.size)],
        ['Fetched', page.fetched_at && formatMoment(page.fetched_at)],
        ['Response time', page.duration_ms !== null && formatDuration(page.duration_ms)],
        ['Indexing', page.noindex ? 'noindex' : null],
        ['Sitemap', page.in_sitemap ? 'listed' : null],
        ['Copy of', page.duplicate_of && pageLink(page.duplicate_of)],
        ['PageRank', score && formatShare(score.pagerank) + age],
        ['Bow-tie', score && score.bowtie + age],
    ];
    const items = facts.filter(([, value]) => value)
                      .flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]);
    return html('dl', {class: 'facts'}, ...items);
}

/** @param {PageData} data */
function clickPath({path, earlier_steps: earlier}) {
    const steps = path.map(({url, via, anchor}) =>
                               html('li', {},
                                    note(via === 'a' ? 'link' : via,
                                         anchor ? html('q', {}, crawledText(anchor)) : null),
                                    pageLink(url)));
    return html('ol', {class: 'path'},
                earlier > 0 &&
                    html('li', {}, note(`${counted(earlier, 'earlier step')}: see evcrawl why`)),
                ...steps);
}

/** @param {PageData['links_in']} links */
function linksInSection(links) {
    const shown = links.table.rows.length;
    const end = links.offset + shown;
    const isPart = shown < links.total;
    // Long rows fill a table early, and the next stretch must start where this one ends.
    const stretch = {offset: links.offset, at_once: end < links.total ? shown : links.at_once};
    const address = (/** @type {number} */ offset) =>
        `${addressOf('/page', {url: askedFor('url'), offset})}#in`;
    return section(
        'in', `Linked from ${counted(links.total, 'page')}`,
        html('div', {class: 'card'}, tableView(links.table, 'links-in'),
             isPart &&
                 note(`These are pages ${formatCount(links.offset + 1)} to ${formatCount(end)}.`),
             isPart && pagerLinks(address, stretch, end < links.total)),
        !links.indexed && note('While the crawl runs, finding these means reading every link.'));
}

/** @param {PageData} data */
function pageView(data) {
    const {columns, rows: [row]} = data.facts;
    const page = Object.fromEntries(columns.map((name, index) => [name, row[index]]));
    homeOrigin = /^https?:\/\/[^/]+/.exec(page.url)?.[0] ?? '';
    return [
        pageHeading('Page', page.title || briefUrl(page.url), html('p', {}, outsideLink(page.url))),
        grid(card('Facts', factList(page, data)),
             card(page.depth === null ? 'How it was found' : 'Shortest click path',
                  clickPath(data))),
        linksInSection(data.links_in),
        section('out', `${counted(data.links_out.total, 'link')} out`,
                html('div', {class: 'card'}, tableView(data.links_out, 'links-out'))),
    ];
}
