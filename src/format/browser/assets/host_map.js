// The map of hosts: on a circle, where no two labels can collide, with their links as chords.

/** @typedef {{name: string, pages: number, linked_from: number, links_to: number}} Host */
/** @typedef {{total: number, hosts: Host[], edges: [number, number][]}} HostMap */

const HOST_CIRCLE = 200;
const HOST_NAME_LENGTH = 24;

/** @param {Host} host */
function hostFacts({name, pages, linked_from: linkedFrom, links_to: linksTo}) {
    return `${name}: ${counted(pages, 'page')}; linked from ${counted(linkedFrom, 'host')}, ` +
           `links to ${formatCount(linksTo)}`;
}

/**
 * @param {Host} host
 * @param {number} degrees  clockwise from the right
 * @param {number} mostLinked
 */
function hostNode(host, degrees, mostLinked) {
    const {name, pages, linked_from: linkedFrom} = host;
    const isLeft = Math.cos(degrees * Math.PI / 180) < 0;
    const label = name.length > HOST_NAME_LENGTH ? `…${name.slice(1 - HOST_NAME_LENGTH)}` : name;
    return svg(
        'g', {
            class: 'host',
            tabindex: 0,
            role: 'img',
            transform: `rotate(${degrees}) translate(${HOST_CIRCLE})`
        },
        svg('title', {}, hostFacts(host)), svg('rect', {x: -12, y: -14, width: 180, height: 28}),
        svg('circle',
            {class: pages > 0 ? 'info' : 'empty', r: 3 + 8 * Math.sqrt(linkedFrom / mostLinked)}),
        svg('text', isLeft ? {x: -16, transform: 'rotate(180)', 'text-anchor': 'end'} : {x: 16},
            label));
}

/**
 * It stops short of the dots, so that its head shows.
 * @param {number} degrees
 */
function pointOnCircle(degrees) {
    const angle = degrees * Math.PI / 180;
    return [(HOST_CIRCLE - 13) * Math.cos(angle), (HOST_CIRCLE - 13) * Math.sin(angle)];
}

/**
 * Each arrow bends to its own right, so that the links from A to B and from B to A are two.
 * @param {number} from  in degrees
 * @param {number} to
 */
function hostArrow(from, to) {
    const [[x1, y1], [x2, y2]] = [pointOnCircle(from), pointOnCircle(to)];
    const bend = `${(y1 - y2) / 6},${(x2 - x1) / 6}`;
    return svg('path', {d: `M${x1},${y1} Q${bend} ${x2},${y2}`, 'marker-end': 'url(#head)'});
}

function arrowHead() {
    const size = {markerWidth: 10, markerHeight: 8, markerUnits: 'userSpaceOnUse'};
    return svg('marker', {id: 'head', ...size, refX: 9, refY: 4, orient: 'auto'},
               svg('polygon', {points: '0,0 10,4 0,8'}));
}

/**
 * A row for each arrow: the map as a phone or a spreadsheet can take it.
 * @param {HostMap} map
 */
function hostLinkTable({hosts, edges}) {
    const rows = edges.map(ends => ends.map(end => hosts[end].name));
    return tableView({columns: ['host', 'target'], rows, total: rows.length, rest: null},
                     'host-links', {target: 'Links to'});
}

/** @param {HostMap} map */
function hostMap(map) {
    const {total, hosts, edges} = map;
    if (edges.length === 0)
        return note('No link leads from one host to another.');
    const degreesOf = (/** @type {number} */ index) => 180 + 360 * index / hosts.length;
    const chords = edges.map(([from, to]) => hostArrow(degreesOf(from), degreesOf(to)));
    const mostLinked = Math.max(10, ...hosts.map(host => host.linked_from));
    const nodes = hosts.map((host, index) => hostNode(host, degreesOf(index), mostLinked));

    const caption = html('p', {class: 'caption', role: 'status'});

    /** @param {number} chosen */
    function highlight(chosen) {
        caption.textContent = hostFacts(hosts[chosen]);
        edges.forEach(([from, to], index) => {
            chords[index].classList.toggle('arriving', to === chosen);
            chords[index].classList.toggle('leaving', from === chosen);
        });
    }

    nodes.forEach((node, index) => {
        for (const type of ['mouseenter', 'focus', 'click'])
            node.addEventListener(type, () => highlight(index));
    });

    const which = hosts.length < total
                      ? `The ${hosts.length} best connected of ${counted(total, 'host')}; ` +
                            'evcrawl export --level host gives them all. '
                      : '';
    return html(
        'div', {},
        note(which, 'A larger dot is linked from more hosts; a hollow one gave no page. ',
             'Tap or point at a host to see its links: blue ones arrive, amber ones leave.'),
        caption,
        html('div', {class: 'scroller'},
             svg('svg', {class: 'hosts', viewBox: '-380 -360 760 720'}, arrowHead(), ...chords,
                 ...nodes)),
        hostLinkTable(map));
}
