// A table of the document as a CSV file.

/**
 * A URL is given whole, however it is shown.
 * @param {Element} element  a cell, or a page of the list in one
 */
function valueOf(element) {
    const link = element.querySelector('a, .url');
    return element.getAttribute('data-value') ?? link?.getAttribute('data-url') ??
           link?.getAttribute('href') ?? element.textContent?.trim() ?? '';
}

/**
 * One value, or one for each page of a list.
 * @param {HTMLTableCellElement} cell
 */
function cellValues(cell) {
    const pages = [...cell.querySelectorAll('li')];
    if (pages.length > 0)
        return pages.map(valueOf);
    return [cell.matches('.number') ? valueOf(cell).replace(/,/g, '') : valueOf(cell)];
}

/**
 * What a spreadsheet would run as a formula gets an apostrophe in front, as in evcrawl export.
 * @param {string} text
 */
function csvField(text) {
    return `"${(/^[=+\-@\t\r]/.test(text) ? `'${text}` : text).replace(/"/g, '""')}"`;
}

/**
 * A row with a list of pages becomes a line for each.
 * @param {HTMLTableRowElement} row
 */
function csvLines(row) {
    const cells = [...row.cells].map(cellValues);
    const count = Math.max(...cells.map(values => values.length));
    return Array.from({length: count},
                      (_, i) => `${cells.map(values => csvField(values[i] ?? values[0]))}\r\n`);
}

/**
 * The byte order mark tells Excel that the file is UTF-8.
 * @param {string} name
 * @param {HTMLTableRowElement[]} rows
 */
function downloadCsv(name, rows) {
    const file = new Blob(['\ufeff', rows.flatMap(csvLines).join('')], {type: 'text/csv'});
    html('a', {href: URL.createObjectURL(file), download: `${name}.csv`}).click();
}
