// A page's own view. See page_view.c for its data.

/** @typedef {{url: string, state: string, reason: string | null, status: number | null}} Fate */
/** @typedef {Fate & PageParts} PageData */
/**
 * @typedef {object} PageParts
 * @property {Table} facts  its row of the view "pages", which a sitemap lacks
 * @property {Record<string, Table>} details
 * @property {string | null} rule
 * @property {string | null} due
 * @property {number | null} depth
 * @property {Fate & {hops: number, is_loop: boolean} | null} ends_at
 * @property {string | null} markdown
 * @property {{pagerank: number, bowtie: string, stale: boolean} | null} score
 * @property {{url: string, via: string, anchor: string | null}[]} steps  the last ones
 * @property {number} earlier_steps
 * @property {{table: Table, total: number, matches: number, offset: number, at_once: number, indexed: boolean}} links_in
 * @property {Table} links_out
 */

/**
 * @param {Table} table  of one row, or none
 * @returns {Record<string, any>}
 */
function firstRow({columns, rows: [row]}) {
    return Object.fromEntries(columns.map((name, index) => [name, row?.[index] ?? null]));
}

/** @param {[string, Child][]} facts  of which those without a value are left out */
function definitions(facts) {
    const items = facts.filter(([, value]) => value)
                      .flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]);
    return html('dl', {class: 'facts'}, ...items);
}

/** @param {NonNullable<PageData['ends_at']>} end */
function redirectEnd({url, state, reason, status, hops, is_loop: isLoop}) {
    return html('span', {id: 'end'}, badge(isLoop ? 'loop' : status ?? reason ?? state), ' ',
                isLoop && 'back to ', pageLink(url), ` after ${counted(hops, 'redirect')}`);
}

/**
 * @param {Record<string, any>} page
 * @param {PageData} data
 */
function factList(page, {state, status, depth, rule, due, score, ends_at: end, ...data}) {
    const age = score?.stale ? ' (before the latest changes)' : '';
    const reason = data.reason ?? page.reason;
    return definitions([
        ['Status', badge(status ?? state)],
        ['Ends at', end && redirectEnd(end)],
        ['Reason', reason && `${reason}: ${MEANINGS[reason]}`],
        [
            'Failing', page.failing_since &&
                           `${page.failing_reason}, since ${formatMoment(page.failing_since)}`
        ],
        ['Rule', rule],
        ['Due', due],
        ['Depth', depth === null ? 'no path from a seed' : counted(depth, 'click')],
        ['Type', page.content_type],
        ['Size', page.size !== null && formatSize(page.size)],
        ['Fetched', page.fetched_at && formatMoment(page.fetched_at)],
        ['Response time', page.duration_ms !== null && formatDuration(page.duration_ms)],
        ['Indexing', page.noindex ? 'noindex' : null],
        ['Sitemap', page.in_sitemap ? 'listed' : null],
        ['Copy of', page.duplicate_of && pageLink(page.duplicate_of)],
        ['PageRank', score && formatShare(score.pagerank) + age],
        ['Bow-tie', score && score.bowtie + age],
    ]);
}

/** @param {PageData} data */
function clickPath({steps: path, earlier_steps: earlier}) {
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

/**
 * Only a part of the pages is here, so it is the server that filters them.
 * @param {PageData['links_in']} links
 */
function someLinksIn({table, offset, matches, at_once: atOnce}) {
    const end = offset + table.rows.length;
    // Long rows fill a table early, and the next stretch must start where this one ends.
    const stretch = {offset, at_once: end < matches ? table.rows.length : atOnce};
    return html('div', {}, filterForm('Part of a URL', '#in'), plainTable(table, 'links-in'),
                note(matches > 0
                         ? `These are pages ${formatCount(offset + 1)} to ${formatCount(end)}.`
                         : 'No URL of these pages has that.'),
                pagerLinks(from => `${addressWith({offset: from})}#in`, stretch, end < matches));
}

/** @param {PageData['links_in']} links */
function linksInSection(links) {
    const isWhole = links.table.rows.length === links.total && !askedFor('filter');
    return section('in', `Linked from ${counted(links.total, 'page')}`,
                   html('div', {class: 'card'},
                        isWhole ? tableView(links.table, 'links-in') : someLinksIn(links)),
                   !links.indexed &&
                       note('While the crawl runs, finding these means reading every link.'));
}

/** @param {Table} summary  a row of the view "page_details" */
function summaryCard(summary) {
    const page = firstRow(summary);
    const textOrNone = (/** @type {string} */ name) => crawledText(page[name] ?? 'none');
    const textIfAny = (/** @type {string} */ name) => page[name] && linkOrText(page[name]);
    return html('div', {class: 'card'}, definitions([
                    ['Description', textOrNone('description')],
                    ['Main heading', textOrNone('h1')],
                    ['Language', textOrNone('language')],
                    ['Words', formatCount(page.words)],
                    ['Indexable', page.indexable ? 'yes' : 'no'],
                    ['Canonical', textIfAny('canonical')],
                    ['Robots', textIfAny('robots')],
                    ['Viewport', textIfAny('viewport')],
                    ['og:title', textIfAny('og_title')],
                    ['og:type', textIfAny('og_type')],
                    ['og:image', textIfAny('og_image')],
                    ['og:url', textIfAny('og_url')],
                ]));
}

/** @param {PageData['details']} details */
function detailsSection(details) {
    const titles = {
        headings: 'Headings',
        images: 'Images',
        hreflangs: 'Translations',
        structured_data: 'Structured data',
        headers: 'Response headers',
        extracts: 'Extracts',
    };
    const cards = Object.entries(titles)
                      .filter(([name]) => details[name].total > 0)
                      .map(([name, title]) => card(title, tableView(details[name], name)));
    const summary = details.summary.total > 0
                        ? summaryCard(details.summary)
                        : note('A crawl with --check seo keeps the details of HTML pages.');
    return section('details', 'Details', summary, grid(...cards));
}

/** @param {PageData} data */
function pageView(data) {
    const page = firstRow(data.facts);
    const title = isVisible(page.title) ? page.title : briefUrl(data.url);
    homeOrigin = /^https?:\/\/[^/]+/.exec(data.url)?.[0] ?? '';
    const sections = [
        findingsSection(data.url, data.state === 'fetched'),
        ...(data.status === null ? [] : [detailsSection(data.details)]),
        linksInSection(data.links_in),
        section('out', `${counted(data.links_out.total, 'link')} out`,
                html('div', {class: 'card'}, tableView(data.links_out, 'links-out'))),
    ];
    if (data.markdown !== null)
        sections.push(section('content', 'Content, as Markdown',
                              html('pre', {class: 'card'}, data.markdown)));
    return [
        pageHeading('Page', title, html('p', {}, outsideLink(data.url))),
        grid(card('Facts', factList(page, data)),
             card(data.depth === null ? 'How it was found' : 'Shortest click path',
                  clickPath(data))),
        sectionLinks(sections, {in : 'Links in', out: 'Links out', content: 'Markdown'}),
        ...sections,
    ];
}
