// Draws a table from the data of table.h.

/** @typedef {{columns: string[], rows: any[][], total: number, rest: string | null}} Table */
/**
 * @typedef {object} Column
 * @property {string} label
 * @property {(value: any) => Child} show
 * @property {'number' | 'short' | 'text'} kind
 */

/** The origin that a report is about, if it is about one. Its URLs are shown as paths. */
let homeOrigin = '';

/** @param {string} url */
function shortLink(url) {
    const isAtHome = homeOrigin !== '' && url.startsWith(`${homeOrigin}/`);
    return pageLink(url, isAtHome ? url.slice(homeOrigin.length) : url);
}

/** @param {string} text */
function crawledText(text) {
    return html('bdi', {class: 'words'}, text);
}

/** @param {string} text */
function linkOrText(text) {
    return /^https?:\/\/\S+$/.test(text) ? shortLink(text) : crawledText(text);
}

/** @type {(label: string, show?: Column['show']) => Column} */
const numberColumn = (label, show = formatCount) => ({label, show, kind: 'number'});
/** @type {(label: string, show?: Column['show']) => Column} */
const shortColumn = (label, show = String) => ({label, show, kind: 'short'});
/** @type {(label: string, show: Column['show']) => Column} */
const textColumn = (label, show) => ({label, show, kind: 'text'});

/** @type {Record<string, Column>} By the names that store/audit/report_query.c gives them. */
const COLUMNS = {
    alt: textColumn('Alt text', crawledText),
    anchor: textColumn('Anchor', crawledText),
    at: shortColumn('Seen', formatMoment),
    change: shortColumn('Change'),
    depth: numberColumn('Clicks'),
    detail: textColumn('Detail', crawledText),
    duration: numberColumn('Time', formatDuration),
    host: textColumn('Host', crawledText),
    hreflang: textColumn('Language', crawledText),
    indegree: numberColumn('In'),
    json: textColumn('JSON-LD', crawledText),
    kind: shortColumn('Kind'),
    level: shortColumn('Level', level => `h${level}`),
    links: numberColumn('Links'),
    name: textColumn('Name', crawledText),
    nofollow: shortColumn('Nofollow', value => value ? 'yes' : ''),
    outcome: shortColumn('Status', outcome => badge(Number(outcome) || outcome)),
    outdegree: numberColumn('Out'),
    pagerank: numberColumn('PageRank', formatShare),
    pages: numberColumn('Pages'),
    queued: numberColumn('Queued'),
    region: shortColumn('Region'),
    robots: shortColumn('robots.txt'),
    rule: shortColumn('Rule', rule => html('a', {href: addressOf('/findings', {rule})}, rule)),
    severity: shortColumn('Severity', severityBadge),
    size: numberColumn('Size', formatSize),
    src: textColumn('Image', linkOrText),
    target: textColumn('Target', linkOrText),
    text: textColumn('Text', crawledText),
    title: textColumn('Title', crawledText),
    type: shortColumn('Type'),
    url: textColumn('URL', shortLink),
    value: textColumn('Value', crawledText),
};

/** @param {Table} table */
function cutNote({rows, total, rest}) {
    return rest !== null && rows.length < total &&
           html('p', {class: 'note cut'},
                `Only the first ${formatCount(rows.length)} of ${formatCount(total)} are here. `,
                rest.includes(' scores ') ? 'For all of them, after evcrawl analyze: '
                                          : 'For all of them: ',
                html('code', {}, rest));
}

/**
 * The same shape as markup.c writes. A cell that is not shown as it is stored keeps its value, for
 * sorting and for CSV.
 * @param {Table} table
 * @param {string} name  unique within the document
 * @param {Record<string, string>} labels  that replace those of COLUMNS
 */
function plainTable(table, name, labels = {}) {
    const columns = table.columns.map(
        column => ({...COLUMNS[column], label: labels[column] ?? COLUMNS[column].label}));
    const headings = columns.map(({kind, label}) => html('th', {scope: 'col', class: kind}, label));
    const cellsOf = (/** @type {any[]} */ row) => columns.map(({kind, label, show}, index) => {
        const value = kind === 'number' && {'data-value': row[index] ?? ''};
        return html('td', {class: kind, 'data-label': label, ...value},
                    row[index] !== null && show(row[index]));
    });
    const body = html('tbody', {}, ...table.rows.map(row => html('tr', {}, ...cellsOf(row))));
    return html('div', {class: 'table', 'data-name': name},
                html('div', {class: 'scroller'},
                     html('table', {}, html('thead', {}, html('tr', {}, ...headings)), body)),
                cutNote(table));
}

/**
 * @param {Table} table
 * @param {string} name
 * @param {Record<string, string>} labels
 */
function tableView(table, name, labels = {}) {
    return table.rows.length > 0 ? addTableTools(plainTable(table, name, labels)) : note('None.');
}
