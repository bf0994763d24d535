// Improves the findings, which come as plain HTML from report_html.c.

/** A longer list of rules starts closed, so that the faults are not pushed out of sight. */
const FEW_RULES = 6;

/** @param {HTMLAnchorElement} link */
function improveLink(link) {
    const text = link.textContent ?? '';
    if (IS_SERVED || text.includes('%') || text.length > 2 * URL_END_LENGTH)
        link.replaceWith(pageLink(link.getAttribute('href') ?? '', text));
}

/**
 * @param {HTMLDetailsElement} details
 * @param {boolean} isOpen  unless the reader has chosen otherwise
 */
function fold(details, isOpen) {
    details.open = MEMORY[details.id] ?? isOpen;
    details.querySelector('summary')?.addEventListener('click',
                                                       () => remember(details.id, !details.open));
}

/**
 * Only the first panel stays open, unless it is a mere note.
 * @param {HTMLDetailsElement} panel
 * @param {number} index
 */
function improvePanel(panel, index) {
    fold(panel, index === 0 && !panel.querySelector('summary .quiet'));
    const rule = panel.id.replace('rule-', '');
    if (IS_SERVED && panel.querySelector('.cut')?.textContent?.includes(`--only ${rule} `))
        panel.append(html('a', {href: addressOf('/findings', {rule})}, 'Search all its findings'));
}

function openAllForPrinting() {
    const closed = [...document.querySelectorAll('details')].filter(details => !details.open);
    closed.forEach(details => details.open = true);
    addEventListener('afterprint', () => closed.forEach(details => details.open = false),
                     {once: true});
}

function improveFindings() {
    /** @type {(selector: string) => any[]} */
    const all = selector => [...document.querySelectorAll(selector)];
    all('td a, .spread a').forEach(improveLink);
    all('.table').forEach(addTableTools);
    all('details.card').forEach(improvePanel);
    all('.checks').forEach(list => fold(list, list.querySelectorAll('li').length <= FEW_RULES));
    addEventListener('beforeprint', openAllForPrinting);
}
