// Makes a plain table sort, filter, turn its pages and download. Every row stays in the document.

const ROWS_ON_A_PAGE = 10;
const COLLATOR = new Intl.Collator('en', {numeric: true});

/** @param {string} text */
function searchable(text) {
    return readableUrl(text).toLowerCase();
}

class TableTools {
    /** @param {HTMLElement} element  as markup.c or plainTable() makes it */
    constructor(element) {
        const table = /** @type {HTMLTableElement} */ (element.querySelector('table'));
        this.name = element.dataset.name ?? '';
        this.isCut = element.querySelector('.cut') !== null;
        this.head = table.rows[0];
        this.body = table.tBodies[0];
        this.rows = [...this.body.rows];
        /** @type {Map<HTMLTableRowElement, string>} */
        this.texts = new Map();
        /** @type {{filter: string, page: number, column: number, descends: boolean}} */
        this.state = MEMORY[this.name] ?? {filter: '', page: 0, column: -1, descends: false};
        this.place = html('span', {class: 'note', role: 'status'});
        this.previous = button('Previous', () => this.change({page: this.state.page - 1}));
        this.next = button('Next', () => this.change({page: this.state.page + 1}));

        table.setAttribute('aria-label', this.name);
        [...this.head.cells].forEach((heading, index) => heading.replaceChildren(
                                         button(valueOf(heading), () => this.sortBy(index))));
        element.prepend(this.toolbar());
        this.sort();
        this.show();
    }

    toolbar() {
        const filter = html('input', {
            type: 'search',
            placeholder: 'Filter',
            autocomplete: 'off',
            value: this.state.filter,
            'aria-label': `Filter ${this.name}`
        });
        filter.addEventListener('input', () => this.change({filter: filter.value, page: 0}));
        const name = this.isCut ? `${this.name}-part` : this.name;
        return html('div', {class: 'tools'}, filter, this.place, this.previous, this.next,
                    button('CSV', () => downloadCsv(name, [this.head, ...this.matches()])));
    }

    /** @param {Partial<TableTools['state']>} changes */
    change(changes) {
        Object.assign(this.state, changes);
        this.show();
        remember(this.name, this.state);
    }

    /**
     * Numbers go down first, and all else up.
     * @param {number} column
     */
    sortBy(column) {
        this.state.descends = column === this.state.column
                                  ? !this.state.descends
                                  : this.head.cells[column].matches('.number');
        this.state.column = column;
        this.sort();
        this.change({page: 0});
    }

    sort() {
        const {column, descends} = this.state;
        const heading = this.head.cells[column];
        if (!heading)
            return;
        this.head.querySelector('[aria-sort]')?.removeAttribute('aria-sort');
        heading.setAttribute('aria-sort', descends ? 'descending' : 'ascending');
        /** @type {(a: string, b: string) => number} */
        const compare = heading.matches('.number') ? (a, b) => +a - +b : COLLATOR.compare;
        this.rows = this.rows.map(row => ({row, key: cellValues(row.cells[column])[0]}))
                        .sort((a, b) => compare(a.key, b.key) * (descends ? -1 : 1))
                        .map(({row}) => row);
        this.body.replaceChildren(...this.rows);
    }

    wanted() {
        return searchable(this.state.filter.trim());
    }

    matches() {
        const wanted = this.wanted();
        if (wanted && this.texts.size === 0)
            for (const row of this.rows)
                this.texts.set(row, searchable([...row.cells].flatMap(cellValues).join('\n')));
        return this.rows.filter(row => !wanted || this.texts.get(row)?.includes(wanted));
    }

    /**
     * Labels its cells for a narrow screen. Of a long list, it shows the pages that were asked for.
     * @param {HTMLTableRowElement} row
     */
    prepare(row) {
        const wanted = this.wanted();
        for (const cell of row.cells) {
            cell.dataset.label = valueOf(this.head.cells[cell.cellIndex]);
            const more = cell.querySelector('details');
            if (!more)
                continue;
            const pages = [...more.querySelectorAll('li')];
            const hits = pages.map(page => !!wanted && searchable(valueOf(page)).includes(wanted));
            const isNarrowed = hits.includes(true) && hits.includes(false);
            pages.forEach((page, i) => page.classList.toggle('off', isNarrowed && !hits[i]));
            more.open = isNarrowed;
        }
    }

    show() {
        const rows = this.matches();
        const lastPage = Math.max(Math.ceil(rows.length / ROWS_ON_A_PAGE) - 1, 0);
        const page = this.state.page = Math.min(Math.max(this.state.page, 0), lastPage);
        const first = page * ROWS_ON_A_PAGE;
        const shown = new Set(rows.slice(first, first + ROWS_ON_A_PAGE));
        for (const row of this.rows)
            row.classList.toggle('off', !shown.has(row));
        shown.forEach(row => this.prepare(row));

        const found = shown.size > 0
                          ? `${first + 1}–${first + shown.size} of ${formatCount(rows.length)}`
                      : this.isCut ? 'None here'
                                   : 'No row matches';
        this.place.textContent = this.isCut && this.wanted()
                                     ? `${found}; what this table leaves out was not searched`
                                     : found;
        // A button that was really disabled would lose the keyboard's focus.
        this.previous.setAttribute('aria-disabled', String(page === 0));
        this.next.setAttribute('aria-disabled', String(page === lastPage));
        this.previous.hidden = this.next.hidden = lastPage === 0;
    }
}

/** @param {HTMLElement} element */
function addTableTools(element) {
    new TableTools(element);
    return element;
}
