// What needs fixing, the most important first, and what was not examined.

/**
 * @typedef {object} Check  a rule and its outcome: see checks.c
 * @property {string} rule
 * @property {'error' | 'warning' | 'note'} severity
 * @property {'passed' | 'failed' | 'partial' | 'not-run'} state
 * @property {string | null} why  it is partial or not run
 * @property {string} title
 * @property {string} advice
 * @property {Table | string} table  of its findings, or the name of one
 */
/** @typedef {{blind_spots: string[], rules: Check[]}} Checks */
/** @typedef {Pick<Check, 'rule' | 'severity' | 'title' | 'advice' | 'table'> & Partial<Check>} Panel */

/**
 * For the tables whose rows are groups of findings.
 * @type {Record<string, {heading?: string, labels?: Record<string, string>} | undefined>}
 */
const GROUPED = {
    broken: {heading: 'Broken link targets', labels: {examples: 'Linked from'}},
    copies: {heading: 'Sets of identical pages', labels: {pages: 'URLs'}},
};

/**
 * These come from the text and the graph, not from rules.
 * @type {Panel[]}
 */
const OBSERVATIONS = [
    {
        rule: 'similar',
        table: 'similar',
        severity: 'warning',
        title: 'Sets of nearly identical pages',
        advice: 'Apart from what their whole site repeats, these have almost the same text.'
    },
    {
        rule: 'single_link',
        table: 'single_link',
        severity: 'note',
        title: 'Pages linked from only one other',
        advice: 'If that one link goes, nothing leads to them.'
    },
];

const SEVERITIES = {
    error: {word: 'Error', tone: 'bad'},
    warning: {word: 'Warning', tone: 'warn'},
    note: {word: 'Note', tone: 'quiet'},
};

/**
 * @param {Panel} check
 * @param {Record<string, Table | undefined>} tables
 */
function faultPanel({rule, severity, title, advice, why, table: given}, tables) {
    const [id, table] = typeof given === 'string' ? [given, tables[given]] : [rule, given];
    const {heading = title, labels} = GROUPED[id] ?? {};
    if (!table?.total)
        return [];
    const {word, tone} = SEVERITIES[severity];
    const summary = html('summary', {}, html('span', {class: `badge ${tone}`}, word),
                         html('h3', {}, heading), html('b', {}, formatCount(table.total)));
    return [html('details', {id: `fault-${id}`, class: 'card', 'data-severity': severity}, summary,
                 note(advice), why ? note(`There may be more. ${why}`) : null,
                 tableView(table, heading, labels))];
}

/**
 * The checks in one state, under each of their reasons.
 * @param {Check[]} checks
 * @param {Check['state']} state
 * @param {string} heading
 */
function stateLists(checks, state, heading) {
    const inState = checks.filter(check => check.state === state);
    return [...new Set(inState.map(({why}) => why))].map(reason => {
        const items =
            inState.filter(({why}) => why === reason).map(({title}) => html('li', {}, title));
        return html('div', {class: `checks ${state}`},
                    note(html('b', {}, heading), ` ${reason ?? ''}`), html('ul', {}, ...items));
    });
}

/**
 * @param {Checks} checks
 * @param {Record<string, Table | undefined>} tables
 */
function faultSection({blind_spots: blindSpots, rules}, tables) {
    const panels = [...rules.filter(({state}) => state === 'failed'), ...OBSERVATIONS].flatMap(
        check => faultPanel(check, tables));
    if (panels.length > 0 && panels[0].dataset.severity !== 'note')
        panels[0].open = true;
    return section('faults', 'What needs fixing',
                   ...blindSpots.map(text => html('p', {class: 'card blind'}, text)), ...panels,
                   ...stateLists(rules, 'not-run', 'Not run.'),
                   ...stateLists(rules, 'partial', 'Checked in part, with none found.'),
                   ...stateLists(rules, 'passed', 'None found:'),
                   !tables.similar &&
                       note('Nearly identical pages are found only in a crawl with --text.'));
}
