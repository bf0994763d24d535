// The tables that the server sorts, filters and pages: see listing.h. All their state is in the
// address, so Back and bookmarks work by themselves.

/**
 * @typedef {object} ListingData
 * @property {Table} table
 * @property {number} offset
 * @property {number} at_once
 * @property {number} unsearched
 * @property {number} lag_ms
 * @property {string} export  the command that writes every row to a file
 */
/** @typedef {{rule: string, title: string, advice: string, state: string, why: string | null, findings: number}} Check */
/** @typedef {ListingData & {checks: Check[]}} FindingsData */

/**
 * This document's address with some parameters changed. A change starts again at the first row.
 * @param {Attributes} changes
 */
function addressWith(changes) {
    const asked = Object.fromEntries(new URLSearchParams(location.search));
    const kept = Object.entries({...asked, offset: '', ...changes}).filter(([, value]) => value);
    return addressOf(location.pathname, Object.fromEntries(kept));
}

/**
 * @param {string} label
 * @param {string} anchor  such as "#in"
 * @param {...Child} others
 */
function filterForm(label, anchor, ...others) {
    const attributes = {type: 'search', autocomplete: 'off', value: askedFor('filter')};
    const box = html('input', {...attributes, placeholder: label, 'aria-label': label});
    const form = html('form', {class: 'tools'}, box, html('button', {}, 'Filter'), ...others);
    form.addEventListener('submit', event => {
        event.preventDefault();
        location.assign(addressWith({filter: box.value.trim()}) + anchor);
    });
    // After Back, the box must again say what the rows are filtered by.
    addEventListener('pageshow', () => form.reset());
    return form;
}

/**
 * @param {HTMLTableCellElement} heading
 * @param {string} column
 */
function addSortLink(heading, column) {
    const sort = askedFor('sort');
    const isSorted = sort.replace(/^-/, '') === column;
    if (isSorted)
        heading.setAttribute('aria-sort', sort === column ? 'ascending' : 'descending');
    const descends = isSorted ? sort === column : heading.matches('.number');
    const href = addressWith({sort: descends ? `-${column}` : column});
    heading.replaceChildren(html('a', {href}, heading.textContent));
}

/** @param {ListingData} data */
function listingNotes({unsearched, lag_ms: lag}) {
    return [
        unsearched > 0 && note(`${counted(unsearched, 'further row')} were not searched.`),
        lag > 0 && note(`The crawl is running, and these rows are ${formatDuration(lag)} old.`),
    ];
}

/**
 * @param {ListingData} data
 * @param {string} name
 */
function listingCard(data, name) {
    const {table, offset} = data;
    const end = offset + table.rows.length;
    const element = plainTable(table, name);
    element.querySelectorAll('th').forEach((th, i) => addSortLink(th, table.columns[i]));
    const place =
        end > offset
            ? `${formatCount(offset + 1)}–${formatCount(end)} of ${formatCount(table.total)}`
            : `None of ${formatCount(table.total)} is here`;
    const status = html('span', {class: 'note', role: 'status'},
                        table.total > 0       ? place
                        : data.unsearched > 0 ? 'None here'
                                              : 'No row matches');
    return html('div', {class: 'card'}, filterForm('Text in any column', '', status), element,
                pagerLinks(from => addressWith({offset: from}), data, end < table.total),
                ...listingNotes(data), note('For a spreadsheet: ', html('code', {}, data.export)));
}

/**
 * A link for each value that a column has, which keeps only those rows.
 * @param {string} column
 * @param {[value: string, rows: number][]} values
 */
function valueLinks(column, values) {
    /** @type {(value: string, ...label: Child[]) => HTMLElement} */
    const link = (value, ...label) => html(
        'a',
        {href: addressWith({[column]: value}), 'aria-current': String(value === askedFor(column))},
        ...label);
    const links =
        values.map(([value, rows]) => link(value, `${value} `, html('b', {}, formatCount(rows))));
    return html('nav', {class: 'values', 'aria-label': `By ${column}`}, link('', 'All'), ...links);
}

/** @param {ListingData & {outcomes: Record<string, number>}} data */
function pagesView(data) {
    return [
        pageHeading('Pages', counted(data.table.total, 'URL')),
        valueLinks('outcome', Object.entries(data.outcomes)), listingCard(data, 'pages')
    ];
}

/** @param {Check[]} checks */
function coverageNote(checks) {
    const count = checks.filter(({why}) => why).length;
    return count > 0 &&
           note(`${count} of ${counted(checks.length, 'rule')} ran in part or not at all: `,
                html('a', {href: '/report#examined'}, 'see what was examined'), '.');
}

/** @param {FindingsData} data */
function findingsView(data) {
    const check = data.checks.find(({rule}) => rule === askedFor('rule'));
    const notes =
        check ? [note(check.advice), check.why && note(`Not examined in full. ${check.why}`)]
              : [coverageNote(data.checks)];
    return [
        pageHeading('Findings', check?.title ?? 'All findings', ...notes,
                    askedFor('url') && note('Only those of ', pageLink(askedFor('url'))),
                    askedFor('target') &&
                        note('Only those about ', linkOrText(askedFor('target')))),
        valueLinks('rule', data.checks.filter(({findings}) => findings > 0)
                               .map(({rule, findings}) => [rule, findings])),
        listingCard(data, 'findings')
    ];
}

/**
 * @param {FindingsData} data
 * @param {string} column  in which every row has the same URL, so that it is left out
 * @param {string} url
 */
function findingsWith({table}, column, url) {
    const {columns, rows, total} = table;
    /** @type {(cells: any[]) => any[]} */
    const others = cells => cells.filter((_, i) => columns[i] !== column);
    const all =
        html('a', {href: addressOf('/findings', {[column]: url})}, `All ${formatCount(total)}`);
    return html('div', {},
                plainTable({...table, columns: others(columns), rows: rows.map(others)},
                           `findings-${column}`, {url: 'Page to edit'}),
                total > rows.length && html('p', {}, all));
}

/**
 * @param {string} url
 * @param {boolean} isFetched
 */
async function findingCards(url, isFetched) {
    /** @type {FindingsData[]} */
    const [own, caused] = await Promise.all([
        fetchJson(addressOf('/api/findings', {url})),
        fetchJson(addressOf('/api/findings', {target: url}))
    ]);
    const none =
        note(isFetched ? 'None found.' : 'It was not fetched, so its content was not examined.');
    return html('div', {},
                card('Of this URL', own.table.total > 0 ? findingsWith(own, 'url', url) : none,
                     coverageNote(own.checks), ...listingNotes(own)),
                caused.table.total > 0 &&
                    card('Of pages that name it', findingsWith(caused, 'target', url)));
}

/**
 * An audit of the whole crawl can be slow, so a page's view does not wait for it.
 * @param {string} url
 * @param {boolean} isFetched
 */
function findingsSection(url, isFetched) {
    const placeholder = note('Looking for faults…');
    findingCards(url, isFetched)
        .then(cards => placeholder.replaceWith(cards))
        .catch(error => placeholder.textContent = `Not known: ${error.message}`);
    return section('findings', 'Findings', placeholder);
}
