// What the reader has opened, sorted and filtered. It is kept in the browser's history entry, so
// Back returns to the same place.

/** @type {Record<string, any>} */
const MEMORY = {...history.state};

/**
 * @param {string} key
 * @param {unknown} value
 */
function remember(key, value) {
    MEMORY[key] = value;
    history.replaceState(MEMORY, '');
}

// A jump to a section makes a new entry, which starts empty.
addEventListener('hashchange', () => history.replaceState(MEMORY, ''));
