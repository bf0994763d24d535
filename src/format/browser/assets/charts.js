// Charts. Places are percentages, so a chart fits any width while its text keeps its size.

/** @typedef {{place: (value: number) => number, ticks: number[], format: (value: number) => string}} Scale */
/** @typedef {{label: Child, value: number, tone: string, remark?: string}} Bar */

/** @param {number} share */
function percent(share) {
    return `${(100 * share).toFixed(2)}%`;
}

/**
 * About three round steps from 0 that cover `most`.
 * @param {number} most
 * @param {number} leastStep
 */
function roundTicks(most, leastStep) {
    const rough = Math.max(most / 4, leastStep);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find(factor => factor * power >= rough) ?? 10);
    return Array.from({length: Math.max(Math.ceil(most / step), 1) + 1}, (_, i) => i * step);
}

/**
 * @param {number[]} values
 * @param {Scale['format']} format
 * @returns {Scale}
 */
function linearScale(values, format, leastStep = 1) {
    const ticks = roundTicks(Math.max(0, ...values), leastStep);
    return {place: value => value / ticks[ticks.length - 1], ticks, format};
}

/**
 * @param {number[]} values  none below 1
 * @returns {Scale}
 */
function logScale(values) {
    const decades = Math.max(Math.ceil(Math.log10(Math.max(1, ...values))), 1);
    const ticks = Array.from({length: decades + 1}, (_, i) => 10 ** i);
    return {place: value => Math.log10(value) / decades, ticks, format: formatCompact};
}

/**
 * @param {string} description  for screen readers
 * @param {string} xLabel
 * @param {Scale} x
 * @param {Scale} y
 * @param {Element[]} marks
 */
function plot(description, xLabel, x, y, marks) {
    const rows = y.ticks.flatMap(tick => {
        const top = percent(1 - y.place(tick));
        return [
            svg('line', {class: 'rule', x1: 0, x2: '100%', y1: top, y2: top}),
            svg('text', {class: 'y', x: -8, y: top}, y.format(tick))
        ];
    });
    const columns =
        x.ticks.map(tick => svg('text', {class: 'x', x: percent(x.place(tick)), y: '100%', dy: 17},
                                x.format(tick)));
    const picture =
        svg('svg', {role: 'img', 'aria-label': description}, ...rows, ...columns, ...marks);
    return html('figure', {class: 'plot'}, picture, html('figcaption', {}, xLabel));
}

/**
 * @typedef {object} Series
 * @property {[number, number][]} points  ascending, at whole numbers
 * @property {string} xLabel
 * @property {Scale['format']} formatX
 * @property {Scale['format']} formatY
 * @property {(x: number, y: number) => string} describe  a point
 * @property {number} [leastStep]  of the vertical axis
 */

/**
 * @param {string} description
 * @param {Series} series
 */
function columnChart(description, {points, xLabel, formatX, formatY, describe, leastStep}) {
    if (points.length === 0)
        return note('Nothing to show.');
    const first = points[0][0];
    const last = points[points.length - 1][0];
    const slots = last - first + 1;
    const ticks =
        (slots <= 12 ? Array.from({length: slots}, (_, i) => first + i) : roundTicks(last, 1))
            .filter(tick => tick >= first && tick <= last);
    /** @type {Scale} */
    const x = {place: value => (value - first + 0.5) / slots, ticks, format: formatX};
    const y = linearScale(points.map(([, value]) => value), formatY, leastStep);
    const width = Math.min(Math.max(0.8 / slots, 0.002), 0.14);
    const marks = points.map(([at, value]) => {
        const height = value > 0 ? Math.max(y.place(value), 0.006) : 0;
        return svg('rect', {
            class: 'mark',
            x: percent(x.place(at) - width / 2),
            width: percent(width),
            y: percent(1 - height),
            height: percent(height)
        },
                   svg('title', {}, describe(at, value)));
    });
    return plot(description, xLabel, x, y, marks);
}

/**
 * On logarithmic axes, where a power law is a straight line.
 * @param {string} description
 * @param {string} xLabel
 * @param {[number, number][]} points
 */
function logLogChart(description, xLabel, points) {
    const shown = points.filter(([at]) => at > 0);
    if (shown.length === 0)
        return note('Nothing to show.');
    const x = logScale(shown.map(([at]) => at));
    const y = logScale(shown.map(([, value]) => value));
    const marks = shown.map(
        ([at, value]) => svg(
            'circle',
            {class: 'mark dot', r: 3, cx: percent(x.place(at)), cy: percent(1 - y.place(value))},
            svg('title', {}, `${counted(value, 'page')} with ${formatCount(at)}`)));
    return plot(description, xLabel, x, y, marks);
}

/** @param {Bar[]} bars */
function barList(bars) {
    const most = Math.max(1, ...bars.map(bar => bar.value));
    const items = bars.map(
        ({label, value, tone, remark}) => html(
            'li', {}, html('span', {}, label),
            html('span', {},
                 value > 0 && styled(html('i', {class: tone}), {width: percent(value / most)})),
            html('b', {}, formatCount(value)), remark ? html('small', {}, remark) : null));
    return items.length > 0 ? html('ul', {class: 'bars'}, ...items) : note('None.');
}

/** @param {[Outcome, number][]} rows */
function outcomeBars(rows) {
    return barList(rows.map(([outcome, value]) => ({
                                label: badge(outcome),
                                value,
                                tone: toneOf(outcome),
                                remark: MEANINGS[outcome ?? '']
                            })));
}

/**
 * The areas of the three main parts are in proportion; an empty part is an outline.
 * @param {Record<string, number>} sizes
 */
function bowTiePicture(sizes) {
    const most = Math.max(sizes.in, sizes.core, sizes.out, 1);
    const radius = (/** @type {number} */ size) => Math.max(52 * Math.sqrt(size / most), 9);
    const tone = (/** @type {string} */ part, /** @type {string} */ name) =>
        sizes[part] ? name : 'empty';
    const wing =
        (/** @type {string} */ part, /** @type {number} */ side, /** @type {string} */ name) => {
            const half = radius(sizes[part]) * Math.sqrt(Math.PI / 2);
            const tip = 200 + side * (radius(sizes.core) + 4);
            const base = tip + side * 2 * half;
            return svg('polygon', {
                class: tone(part, name),
                points: `${tip},70 ${base},${70 - half} ${base},${70 + half}`
            });
        };
    return svg(
        'svg', {class: 'bowtie', viewBox: '0 0 400 140', 'aria-hidden': 'true'},
        wing('in', -1, 'good'), wing('out', 1, 'warn'),
        svg('circle', {class: tone('core', 'info'), cx: 200, cy: 70, r: radius(sizes.core)}));
}

/** @param {Record<string, number>} sizes */
function bowTieChart(sizes) {
    const parts = [
        ['in', 'good', 'leads to the core, which does not lead back'],
        ['core', 'info', 'every page leads to every other'],
        ['out', 'warn', 'the core leads there, with no way back'],
        ['tube', 'quiet', 'from in to out, past the core'],
        ['tendril', 'quiet', 'hangs on in or on out'],
        ['other', 'quiet', 'connected in some other way'],
        ['disconnected', 'quiet', 'no link joins it to the rest'],
    ];
    const bars =
        parts.filter(([part, tone]) => sizes[part] > 0 || tone !== 'quiet')
            .map(([part, tone, remark]) => ({label: part, value: sizes[part], tone, remark}));
    return html('div', {}, bowTiePicture(sizes), barList(bars));
}
