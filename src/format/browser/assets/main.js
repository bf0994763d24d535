// Draws the view that the document names, from the data that it holds.

/** @param {{error: string}} data */
function errorView({error}) {
    return [pageHeading('Error', 'This cannot be shown'), html('p', {class: 'alert'}, error)];
}

/** @param {{view: string, ms: number}} data */
function waitingView({view, ms}) {
    /** @type {Record<string, string>} */
    const tasks = {
        findings: 'Looking for faults',
        page: 'Reading the links',
        report: 'Making the report',
        search: 'Searching'
    };
    setTimeout(() => location.reload(), 100);
    return [
        pageHeading('Please wait', tasks[view] ?? 'Reading the crawl',
                    note(`${formatDuration(ms)} so far. It will be shown here when it is ready.`)),
        html('progress', {'aria-label': 'At work'})
    ];
}

/** @type {Record<string, (data: any) => Child[]>} */
const VIEWS = {
    error: errorView,
    findings: findingsView,
    page: pageView,
    pages: pagesView,
    progress: progressView,
    report: reportView,
    search: searchView,
    waiting: waitingView,
};

/**
 * The style sheet clips long texts to a few lines, until they are tapped.
 * @param {MouseEvent} event
 */
function showClippedText({target}) {
    /** @type {Element} */ (target)
        .closest('.words, h1 bdi, .hits p, .path .note')
        ?.classList.add('whole');
}

function drawDocument() {
    const main = /** @type {HTMLElement} */ (document.getElementById('main'));
    const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
    const box = document.getElementById('query');
    box?.setAttribute('value', askedFor('q'));
    box?.addEventListener('focus', () => prepareAhead('/api/search?q=0'), {once: true});
    main.addEventListener('click', showClippedText);
    Object.assign(MEANINGS, data.meanings);
    furnish(main, {}, VIEWS[main.dataset.view ?? ''](data));
}

drawDocument();
