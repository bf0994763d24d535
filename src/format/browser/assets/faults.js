// Improves the findings, which come as plain HTML from report_html.c.

/** @param {HTMLAnchorElement} link */
function improveLink(link) {
    const text = link.textContent ?? '';
    if (IS_SERVED || text.includes('%') || text.length > 2 * URL_END_LENGTH)
        link.replaceWith(pageLink(link.getAttribute('href') ?? '', text));
}

/**
 * Only the first panel stays open, unless it is a mere note.
 * @param {HTMLDetailsElement} panel
 * @param {number} index
 */
function improvePanel(panel, index) {
    panel.open = MEMORY[panel.id] ?? (index === 0 && !panel.querySelector('summary .quiet'));
    const rule = panel.id.replace('rule-', '');
    if (IS_SERVED && panel.querySelector('.cut')?.textContent?.includes(`--only ${rule} `))
        panel.append(html('a', {href: addressOf('/findings', {rule})}, 'Search all its findings'));
    panel.querySelector('summary')?.addEventListener('click',
                                                     () => remember(panel.id, !panel.open));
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
    all('td a').forEach(improveLink);
    all('.table').forEach(addTableTools);
    all('details.card').forEach(improvePanel);
    addEventListener('beforeprint', openAllForPrinting);
}
