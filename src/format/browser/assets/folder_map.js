// The map of a site: a column for each level of folders, and heights in proportion to pages.

/** @typedef {{name: string, pages: number, broken: number, children: Folder[]}} Folder */

/** In pixels. A block lower than a line of text is joined with the rest of its folder. */
const FOLDER_MAP_HEIGHT = 520;
const FOLDER_LEAST_HEIGHT = 19;

/**
 * Joins each folder that holds nothing but one other with that one, and puts the largest first.
 * @param {Folder} folder
 * @returns {Folder}
 */
function tidyFolder(folder) {
    const [first] = folder.children;
    if (first?.pages === folder.pages)
        return tidyFolder({...first, name: folder.name + first.name});
    return {...folder, children: folder.children.map(tidyFolder).sort((a, b) => b.pages - a.pages)};
}

/**
 * @param {Folder} folder
 * @param {string} name
 * @param {(() => void) | null} open
 */
function folderBlock({pages, broken}, name, open) {
    const title = `${name}: ${counted(pages, 'page')}, ${formatCount(broken)} broken`;
    const block = html(open ? 'button' : 'div', {class: 'block', title}, html('span', {}, name),
                       pages > 1 && html('b', {}, formatCount(pages)));
    if (open)
        block.addEventListener('click', open);
    return styled(block, {'--broken': percent(broken / pages)});
}

/**
 * What is left of a folder besides its `shown` largest entries, as a folder of its own.
 * @param {Folder} folder
 * @param {number} shown
 * @returns {Folder}
 */
function restOfFolder({pages, broken, children}, shown) {
    const large = children.slice(0, shown);
    return {
        name: 'others',
        pages: large.reduce((left, child) => left - child.pages, pages),
        broken: large.reduce((left, child) => left - child.broken, broken),
        children: children.slice(shown),
    };
}

/**
 * @param {Folder[]} trail  from the root to the folder to draw
 * @param {number} pageHeight
 * @param {number} levels  that there is room for
 * @param {(trail: Folder[]) => void} open
 * @returns {HTMLElement}
 */
function folderContents(trail, pageHeight, levels, open) {
    const folder = trail[trail.length - 1];
    const fits = (/** @type {Folder} */ entry) => entry.pages * pageHeight >= FOLDER_LEAST_HEIGHT;
    const shown = folder.children.filter(fits);
    const rest = restOfFolder(folder, shown.length);
    const rows = [...shown, rest].filter(fits).map(entry => {
        const way = [...trail, entry];
        const canOpen = entry.children.length > 0 && shown.length > 0;
        const name = entry === rest && shown.length === 0 ? 'many small entries'
                                                          : briefUrl(entry.name) || '(index)';
        const row = html('div', {class: entry === rest ? 'folder rest' : 'folder'},
                         folderBlock(entry, name, canOpen ? () => open(way) : null),
                         levels > 1 && entry.children.some(fits) &&
                             folderContents(way, pageHeight, levels - 1, open));
        return styled(row, {height: `${entry.pages * pageHeight}px`, '--levels': String(levels)});
    });
    return html('div', {class: 'contents'}, ...rows);
}

/**
 * How many of its levels have an entry that is high enough to be drawn.
 * @param {Folder} folder
 * @param {number} pageHeight
 * @returns {number}
 */
function folderLevels({children}, pageHeight) {
    const drawn = children.filter(child => child.pages * pageHeight >= FOLDER_LEAST_HEIGHT);
    return Math.max(0, ...drawn.map(child => 1 + folderLevels(child, pageHeight)));
}

/**
 * Tall enough to name the 24 largest entries, within reason.
 * @param {Folder} folder
 */
function folderHeight({pages, children}) {
    const smallest = children[Math.min(children.length, 24) - 1]?.pages ?? pages;
    const wanted = Math.max((FOLDER_LEAST_HEIGHT + 1) * pages / smallest, FOLDER_MAP_HEIGHT);
    return Math.min(wanted, 1.3 * FOLDER_MAP_HEIGHT, 30 * pages);
}

/** @param {Folder} root */
function folderMap(root) {
    const top = tidyFolder(root);
    if (top.children.length === 0)
        return note(top.pages > 1 ? `No folder below ${briefUrl(top.name)} is large enough to draw.`
                                  : `There is only ${briefUrl(top.name)}.`);
    const element = html('div', {class: 'folders', tabindex: -1});
    const mostLevels = matchMedia('(max-width: 40rem)').matches ? 2 : 3;

    /** @param {Folder[]} trail */
    function draw(trail) {
        const folder = trail[trail.length - 1];
        const height = folder.children.length > 0 ? folderHeight(folder) : 2 * FOLDER_LEAST_HEIGHT;
        const levels =
            Math.min(Math.max(folderLevels(folder, height / folder.pages), 1), mostLevels);
        const steps = trail.map((step, index) => button(briefUrl(step.name) || 'All hosts',
                                                        () => open(trail.slice(0, index + 1))));
        element.replaceChildren(
            html('nav', {'aria-label': 'Folder'}, ...steps, note(counted(folder.pages, 'page'))),
            styled(folderContents(trail, height / folder.pages, levels, open),
                   {height: `${height}px`}));
    }

    /** @param {Folder[]} trail */
    function open(trail) {
        draw(trail);
        element.focus({preventScroll: true});
        element.scrollIntoView({block: 'nearest'});
    }

    draw([top]);
    return html('div', {},
                note('Height is the number of pages, and red the share of them that is broken. ',
                     'Choose a folder to open it.'),
                element);
}
