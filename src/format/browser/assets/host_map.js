// The map of hosts: on a circle, where no two labels can collide, with their links as chords.

/** @typedef {{name: string, pages: number, linked_from: number, links_to: number}} Host */
/** @typedef {{total: number, hosts: Host[], edges: [number, number][]}} HostMap */

const HOST_CIRCLE = 200;
const HOST_NAME_LENGTH = 24;

/**
 * @param {Host} host
 * @param {number} degrees  clockwise from the right
 * @param {number} mostLinked
 */
function hostNode({name, pages, linked_from: linkedFrom, links_to: linksTo}, degrees, mostLinked) {
    const isLeft = Math.cos(degrees * Math.PI / 180) < 0;
    const label = name.length > HOST_NAME_LENGTH ? `…${name.slice(1 - HOST_NAME_LENGTH)}` : name;
    const facts =
        `${name}: ${counted(pages, 'page')}; linked from ${counted(linkedFrom, 'host')}, ` +
        `links to ${formatCount(linksTo)}`;
    return svg(
        'g', {
            class: 'host',
            tabindex: 0,
            role: 'img',
            transform: `rotate(${degrees}) translate(${HOST_CIRCLE})`
        },
        svg('title', {}, facts),
        svg('circle',
            {class: pages > 0 ? 'info' : 'empty', r: 3 + 8 * Math.sqrt(linkedFrom / mostLinked)}),
        svg('text', isLeft ? {x: -16, transform: 'rotate(180)', 'text-anchor': 'end'} : {x: 16},
            label));
}

/** @param {number} degrees */
function pointOnCircle(degrees) {
    const angle = degrees * Math.PI / 180;
    return `${HOST_CIRCLE * Math.cos(angle)},${HOST_CIRCLE * Math.sin(angle)}`;
}

/** @param {HostMap} map */
function hostMap({total, hosts, edges}) {
    if (edges.length === 0)
        return note('No link leads from one host to another.');
    const degreesOf = (/** @type {number} */ index) => 180 + 360 * index / hosts.length;
    const chords = edges.map(
        ([from, to]) =>
            svg('path',
                {d: `M${pointOnCircle(degreesOf(from))} Q0,0 ${pointOnCircle(degreesOf(to))}`}));
    const mostLinked = Math.max(10, ...hosts.map(host => host.linked_from));
    const nodes = hosts.map((host, index) => hostNode(host, degreesOf(index), mostLinked));

    /** @param {number} chosen */
    const highlight = chosen => edges.forEach(
        ([from, to], index) => chords[index].setAttribute('class', to === chosen     ? 'arriving'
                                                                   : from === chosen ? 'leaving'
                                                                                     : ''));
    nodes.forEach((node, index) => {
        for (const type of ['pointerenter', 'focus'])
            node.addEventListener(type, () => highlight(index));
        for (const type of ['pointerleave', 'blur'])
            node.addEventListener(type, () => highlight(-1));
    });

    const which = hosts.length < total
                      ? `The ${hosts.length} best connected of ${counted(total, 'host')}; ` +
                            'evcrawl export --level host gives them all. '
                      : '';
    return html(
        'div', {},
        note(which, 'A larger dot is linked from more hosts; a hollow one gave no page. ',
             'Point at a host to see its links: blue ones arrive, amber ones leave.'),
        html('div', {class: 'scroller'},
             svg('svg', {class: 'hosts', viewBox: '-380 -360 760 720'}, ...chords, ...nodes)));
}
