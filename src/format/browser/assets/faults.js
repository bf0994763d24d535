// What needs fixing, the most important first.

/**
 * @typedef {object} Check
 * @property {string} id  of its table
 * @property {'bad' | 'warn' | 'quiet'} tone
 * @property {string} title
 * @property {string} advice
 * @property {Record<string, string>} [labels]
 */

/** @type {Check[]} */
const CHECKS = [
    {
        id: 'seeds',
        tone: 'bad',
        title: 'Seeds that fail',
        advice: 'The crawl could not start from these, so whatever lies behind them is missing.'
    },
    {
        id: 'broken',
        tone: 'bad',
        title: 'Broken link targets',
        advice:
            'Links lead to these, and they fail, at once or after redirects. Mend the links, or ' +
                'redirect the URL to a page that works.',
        labels: {examples: 'Linked from'}
    },
    {
        id: 'loops',
        tone: 'bad',
        title: 'Redirect loops',
        advice: 'These redirect without end, so no visitor ever sees a page.'
    },
    {
        id: 'canonicals',
        tone: 'bad',
        title: 'Canonicals that fail, redirect or are noindex',
        advice: 'These pages tell search engines to list another URL, which cannot be listed.'
    },
    {
        id: 'sitemap',
        tone: 'warn',
        title: 'Sitemap entries that fail, redirect or are noindex',
        advice: 'A sitemap should list only the final URLs of pages that may be indexed.'
    },
    {
        id: 'orphans',
        tone: 'warn',
        title: 'Orphan pages',
        advice:
            'A sitemap or a list names these, but no path of links from a seed leads to them. In ' +
                'a crawl that was limited or is unfinished, the link may be on a page not fetched.'
    },
    {
        id: 'chains',
        tone: 'warn',
        title: 'Chains of two or more redirects',
        advice: 'Each hop is one more wait. Link, or redirect, straight to the end.'
    },
    {
        id: 'untitled',
        tone: 'warn',
        title: 'Pages without a title',
        advice: 'Tabs, bookmarks and search results have no name for these.'
    },
    {
        id: 'titles',
        tone: 'warn',
        title: 'Repeated titles',
        advice: 'Different pages of one host share each of these, so a search result cannot tell ' +
                    'them apart.'
    },
    {
        id: 'copies',
        tone: 'warn',
        title: 'Sets of identical pages',
        advice:
            'The same bytes under several URLs. Redirect the copies to one, or name it as canonical.',
        labels: {pages: 'URLs'}
    },
    {
        id: 'similar',
        tone: 'warn',
        title: 'Sets of nearly identical pages',
        advice: 'Apart from what their whole site repeats, these have almost the same text.'
    },
    {
        id: 'deep',
        tone: 'quiet',
        title: 'Pages more than four clicks deep',
        advice: 'Few visitors get this far. Link to those that matter from nearer the start.'
    },
    {
        id: 'single_link',
        tone: 'quiet',
        title: 'Pages linked from only one other',
        advice: 'If that one link goes, nothing leads to them.'
    },
    {
        id: 'refused',
        tone: 'quiet',
        title: 'URLs that refused the crawler',
        advice: 'These asked for a login, denied access or asked to come back later. They do not ' +
                    'count as broken: they may work for a visitor.'
    },
    {
        id: 'cut',
        tone: 'quiet',
        title: 'Pages that were not read whole',
        advice: 'These were cut short, damaged or too hard to parse, so links may be missing.'
    },
];

const TONE_WORDS = {
    bad: 'Error',
    warn: 'Warning',
    quiet: 'Note'
};

/**
 * @param {Check} check
 * @param {Table} table
 * @param {boolean} isOpen
 */
function faultPanel({id, tone, title, advice, labels}, table, isOpen) {
    const summary = html('summary', {}, html('span', {class: `badge ${tone}`}, TONE_WORDS[tone]),
                         html('h3', {}, title), html('b', {}, formatCount(table.total)));
    const panel = html('details', {id: `fault-${id}`, class: 'card'}, summary, note(advice),
                       tableView(table, title, labels));
    panel.open = isOpen;
    return panel;
}

/**
 * @param {Record<string, Table | undefined>} tables
 * @param {number} unfetched  known URLs
 */
function faultSection(tables, unfetched) {
    /** @type {HTMLElement[]} */
    const panels = [];
    const passed = [];
    for (const check of CHECKS) {
        const table = tables[check.id];
        if (table?.total)
            panels.push(faultPanel(check, table, panels.length === 0 && check.tone !== 'quiet'));
        else if (table)
            passed.push(html('li', {}, check.title));
    }
    return section(
        'faults', 'What needs fixing', ...panels,
        passed.length > 0 &&
            html('div', {class: 'passed'}, note('None found:'), html('ul', {}, ...passed)),
        unfetched > 0 &&
            note(`Links to ${
                     counted(unfetched, 'URL')} that the crawl did not fetch are unchecked. `,
                 'With --check external it asks for those outside its scope.'),
        !tables.similar && note('Nearly identical pages are found only in a crawl with --text.'));
}
