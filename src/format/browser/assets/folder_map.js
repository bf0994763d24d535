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
 * @param {Folder[]} trail  from the root to the folder to draw
 * @param {number} pageHeight
 * @param {number} levels  that there is room for
 * @param {(trail: Folder[]) => void} open
 * @returns {HTMLElement}
 */
function folderContents(trail, pageHeight, levels, open) {
    const folder = trail[trail.length - 1];
    const shown = folder.children.filter(child => child.pages * pageHeight >= FOLDER_LEAST_HEIGHT);
    const rows = shown.map(child => {
        const way = [...trail, child];
        const isOpenable = child.children.length > 0;
        const row = html('div', {class: 'folder'},
                         folderBlock(child, child.name, isOpenable ? () => open(way) : null),
                         isOpenable && levels > 1 && folderContents(way, pageHeight, levels - 1, open));
        return styled(row, {height: `${child.pages * pageHeight}px`, '--levels': String(levels)});
    });
    const others = folder.pages - shown.reduce((sum, child) => sum + child.pages, 0);
    const label = counted(others, shown.length > 0 ? 'other page' : 'page');
    const hasRoom = others * pageHeight >= FOLDER_LEAST_HEIGHT;
    return html('div', {class: 'contents'}, ...rows,
                others > 0 && html('div', {class: 'others', title: label}, hasRoom && label));
}

/**
 * Tall enough to name the 24 largest entries, within reason.
 * @param {Folder} folder
 */
function folderHeight({pages, children}) {
    const smallest = children[Math.min(children.length, 24) - 1]?.pages ?? pages;
    const wanted = Math.max((FOLDER_LEAST_HEIGHT + 1) * pages / smallest, FOLDER_MAP_HEIGHT);
    return Math.min(wanted, 1.6 * FOLDER_MAP_HEIGHT, 30 * pages);
}

/** @param {Folder} root */
function folderMap(root) {
    const element = html('div', {class: 'folders', tabindex: -1});
    const levels = matchMedia('(max-width: 40rem)').matches ? 2 : 3;

    /** @param {Folder[]} trail */
    function draw(trail) {
        const folder = trail[trail.length - 1];
        const height = folderHeight(folder);
        const steps = trail.map(
            (step, index) => button(step.name || 'All hosts', () => open(trail.slice(0, index + 1))));
        element.replaceChildren(
            html('nav', {'aria-label': 'Folder'}, ...steps, note(counted(folder.pages, 'page'))),
            styled(folderContents(trail, height / folder.pages, levels, open), {height: `${height}px`}));
    }

    /** @param {Folder[]} trail */
    function open(trail) {
        draw(trail);
        element.focus({preventScroll: true});
        element.scrollIntoView({block: 'nearest'});
    }

    draw([tidyFolder(root)]);
    return element;
}
