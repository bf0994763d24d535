// Search results. See search_view.c for their data.

/**
 * @typedef {object} SearchData
 * @property {string} query
 * @property {{url: string, title: string[], snippet: string[]}[]} hits
 * @property {number} offset
 * @property {number} at_once
 * @property {number} matches
 * @property {number} pages
 * @property {number} pages_with_text
 * @property {number} lag_ms
 * @property {string} [no_page]  why a query that is a URL leads to no page's view
 */

/** @param {string[]} pieces  every second one is highlighted */
function highlighted(pieces) {
    return html('bdi', {},
                ...pieces.map((piece, index) => index % 2 ? html('mark', {}, piece) : piece));
}

/** @param {SearchData['hits'][number]} hit */
function hitItem({url, title, snippet}) {
    const name = isVisible(title.join('')) ? highlighted(title) : briefUrl(url);
    return html('li', {}, html('h2', {}, html('a', {href: addressOf('/page', {url})}, name)),
                html('p', {class: 'note'}, outsideLink(url)), html('p', {}, highlighted(snippet)));
}

/** @param {SearchData} data */
function searchedSentence({pages, pages_with_text: withText}) {
    const always = `Searched the title, URL and incoming anchors of ${counted(pages, 'page')}`;
    if (withText === 0)
        return `${always}. Content is kept only by a crawl with --text.`;
    return `${always}, and ${
        withText < pages ? `the content of ${formatCount(withText)}` : 'their content'}.`;
}

/** @param {SearchData | {page: string}} data */
function searchView(data) {
    if ('page' in data) {
        location.replace(addressOf('/page', {url: data.page}));
        return [];
    }
    const {query, hits, offset, matches} = data;
    const address = (/** @type {number} */ from) => addressOf('/search', {q: query, offset: from});
    const found = matches > 0 ? counted(matches, 'result') : 'No results';
    return [
        pageHeading(
            'Search', `${found} for ${query}`,
            query !== askedFor('q') &&
                html('p', {class: 'mended'}, 'No page has ', html('bdi', {}, askedFor('q')), '.'),
            data.no_page ? html('p', {class: 'alert'}, data.no_page) : null,
            note(searchedSentence(data)),
            data.lag_ms > 0 && note(`The crawl is running, and the pages of its last ${
                                   formatDuration(data.lag_ms)} are not in the index yet.`)),
        html('ol', {class: 'hits', start: offset + 1}, ...hits.map(hitItem)),
        pagerLinks(address, data, offset + hits.length < matches),
    ];
}
