// Draws the view that the document names, from the data that it holds.

/** @param {{error: string}} data */
function errorView({error}) {
    return [pageHeading('Error', 'This cannot be shown'), html('p', {class: 'alert'}, error)];
}

/** @type {Record<string, (data: any) => Child[]>} */
const VIEWS = {
    error: errorView,
    page: pageView,
    progress: progressView,
    report: reportView,
    search: searchView,
};

function drawDocument() {
    const main = /** @type {HTMLElement} */ (document.getElementById('main'));
    const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
    Object.assign(MEANINGS, data.meanings);
    furnish(main, {}, VIEWS[main.dataset.view ?? ''](data));
}

drawDocument();
