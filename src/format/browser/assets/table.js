// A table that sorts, filters and turns its pages. See table.h for its data.

/** @typedef {{columns: string[], rows: any[][], total: number, rest: string | null}} Table */
/**
 * @typedef {object} Column
 * @property {string} label
 * @property {(value: any) => Child} show
 * @property {'number' | 'short' | 'text'} kind
 */

const ROWS_ON_A_PAGE = 10;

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

/** @param {[url: string, anchor?: string][]} examples */
function exampleList(examples) {
    const [first, ...others] =
        examples.map(([url, anchor]) => html('div', {class: 'example'}, shortLink(url),
                                             anchor ? html('q', {}, crawledText(anchor)) : null));
    return html('div', {}, first,
                others.length <= 1
                    ? others[0] ?? null
                    : html('details', {}, html('summary', {}, `${others.length} more`), ...others));
}

/** @type {(label: string, show?: Column['show']) => Column} */
const numberColumn = (label, show = formatCount) => ({label, show, kind: 'number'});
/** @type {(label: string, show?: Column['show']) => Column} */
const shortColumn = (label, show = String) => ({label, show, kind: 'short'});
/** @type {(label: string, show: Column['show']) => Column} */
const textColumn = (label, show) => ({label, show, kind: 'text'});

/** @type {Record<string, Column>} By the names that store/audit/report_query.c gives them. */
const COLUMNS = {
    anchor: textColumn('Anchor', crawledText),
    at: shortColumn('Seen', formatMoment),
    canonical: textColumn('Canonical', shortLink),
    change: shortColumn('Change'),
    depth: numberColumn('Clicks'),
    detail: textColumn('Detail', crawledText),
    examples: textColumn('Examples', exampleList),
    final: textColumn('Ends at', shortLink),
    hops: numberColumn('Hops'),
    host: textColumn('Host', crawledText),
    indegree: numberColumn('In'),
    kind: shortColumn('Kind'),
    links: numberColumn('Links'),
    nofollow: shortColumn('Nofollow', value => value ? 'yes' : ''),
    outcome: shortColumn('Status', badge),
    outdegree: numberColumn('Out'),
    pagerank: numberColumn('PageRank', formatShare),
    pages: numberColumn('Pages'),
    problem: shortColumn('Problem'),
    queued: numberColumn('Queued'),
    region: shortColumn('Region'),
    robots: shortColumn('robots.txt'),
    source: textColumn('Linked from', shortLink),
    target: textColumn('Target', crawledText),
    title: textColumn('Title', crawledText),
    url: textColumn('URL', shortLink),
};

const COLLATOR = new Intl.Collator('en', {numeric: true});

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function compareCells(a, b) {
    if (typeof a === 'number' && typeof b === 'number')
        return a - b;
    return COLLATOR.compare(String(a ?? ''), String(b ?? ''));
}

/** @param {Table} table */
function cutNote({columns, rows, total, rest}) {
    const pages = columns.indexOf('pages');
    const examples = columns.indexOf('examples');
    const hasCutRow = examples >= 0 && rows.some(row => row[examples].length < row[pages]);
    if (rest === null || (rows.length === total && !hasCutRow))
        return null;
    return html(
        'p', {class: 'note cut'},
        rows.length < total &&
            `Only the first ${formatCount(rows.length)} of ${formatCount(total)} are here. `,
        hasCutRow && 'Some rows have more pages than examples. ',
        rest.includes(' scores ') ? 'For all of them, after evcrawl analyze: '
                                  : 'For all of them: ',
        html('code', {}, rest));
}

class TableView {
    /**
     * @param {Table} table
     * @param {string} name  for screen readers
     * @param {Record<string, string>} labels  that replace those of COLUMNS
     */
    constructor(table, name, labels) {
        this.rows = [...table.rows];
        this.page = 0;
        this.columns = table.columns.map(
            column => ({...COLUMNS[column], label: labels[column] ?? COLUMNS[column].label}));
        this.headings =
            this.columns.map((column, index) => html('th', {scope: 'col', class: column.kind},
                                                     button(column.label, () => this.sort(index))));
        this.filter =
            html('input', {type: 'search', placeholder: 'Filter', 'aria-label': `Filter ${name}`});
        this.filter.addEventListener('input', () => this.show(0));
        this.body = html('tbody');
        this.place = html('span', {class: 'note', role: 'status'});
        this.previous = button('Previous', () => this.show(this.page - 1));
        this.next = button('Next', () => this.show(this.page + 1));
        this.show(0);

        const tools =
            html('div', {class: 'tools'}, this.filter, this.place, this.previous, this.next);
        const head = html('thead', {}, html('tr', {}, ...this.headings));
        this.element = html(
            'div', {class: 'table'}, table.rows.length > 5 && tools,
            html('div', {class: 'scroller'}, html('table', {'aria-label': name}, head, this.body)),
            cutNote(table));
    }

    /**
     * Numbers go down first, and all else up.
     * @param {number} index
     */
    sort(index) {
        const before = this.headings[index].getAttribute('aria-sort');
        const descends = before ? before === 'ascending' : this.columns[index].kind === 'number';
        for (const heading of this.headings)
            heading.removeAttribute('aria-sort');
        this.headings[index].setAttribute('aria-sort', descends ? 'descending' : 'ascending');
        this.rows.sort((a, b) => compareCells(a[index], b[index]) * (descends ? -1 : 1));
        this.show(0);
    }

    /** @param {any[]} row */
    drawRow(row) {
        const cells = this.columns.map(({kind, label, show}, index) =>
                                           html('td', {class: kind, 'data-label': label},
                                                row[index] !== null && show(row[index])));
        return html('tr', {}, ...cells);
    }

    /** @param {number} page */
    show(page) {
        const wanted = readableUrl(this.filter.value.trim()).toLowerCase();
        const rows = this.rows.filter(
            row => !wanted || readableUrl(row.join('\n')).toLowerCase().includes(wanted));
        const lastPage = Math.max(Math.ceil(rows.length / ROWS_ON_A_PAGE) - 1, 0);
        this.page = Math.min(Math.max(page, 0), lastPage);
        const first = this.page * ROWS_ON_A_PAGE;
        const shown = rows.slice(first, first + ROWS_ON_A_PAGE);
        this.body.replaceChildren(...shown.map(row => this.drawRow(row)));
        this.place.textContent =
            shown.length > 0 ? `${first + 1}–${first + shown.length} of ${formatCount(rows.length)}`
                             : 'No row matches';
        // A button that was really disabled would lose the keyboard's focus.
        this.previous.setAttribute('aria-disabled', String(this.page === 0));
        this.next.setAttribute('aria-disabled', String(this.page === lastPage));
        this.previous.hidden = this.next.hidden = lastPage === 0;
    }
}

/**
 * @param {Table} table
 * @param {string} name
 * @param {Record<string, string>} labels
 */
function tableView(table, name, labels = {}) {
    return table.rows.length > 0 ? new TableView(table, name, labels).element : note('None.');
}
