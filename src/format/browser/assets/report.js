// The report's charts, below the findings of report_html.c. See report.c for their data.

/** @typedef {{value: number, exact: boolean, low: number, high: number}} Estimate */
/** @typedef {{histogram: [number, number][], mean: number, max: number, power_law: {exponent: number, margin: number, from: number} | null}} Degrees */
/**
 * @typedef {object} Findings  as `analyze --json` prints them
 * @property {string} graph
 * @property {number} nodes
 * @property {number} edges
 * @property {Degrees} indegree
 * @property {Degrees} outdegree
 * @property {Record<string, number>} bowtie
 * @property {{exact: boolean, sources: number, mean: Estimate, diameter: Estimate, histogram: [number, number][]}} distances
 */
/**
 * @typedef {object} CrawlReport
 * @property {Progress} status
 * @property {string | null} [home]
 * @property {Record<string, Table>} totals
 * @property {Table & {period_ms: number}} timeline
 * @property {Folder} folders
 * @property {HostMap} [host_map]
 * @property {{findings: Findings, top_pages: Table}} measures
 */

/** The depth that stands for all greater ones too, in store/audit/report_query.c. */
const LAST_DEPTH = 30;

/** Up to here, degrees are plain columns: logarithmic axes would be nearly empty. */
const FEW_DEGREES = 30;

/** @param {Table} depths */
function depthCard({rows}) {
    const unreached = rows.find(([depth]) => depth === null)?.[1];
    const formatDepth = (/** @type {number} */ depth) =>
        depth < LAST_DEPTH ? `${depth}` : `${depth}+`;
    const chart = columnChart('Live pages by depth', {
        points: rows.filter(([depth]) => depth !== null).map(([depth, pages]) => [depth, pages]),
        xLabel: 'Fewest clicks from a seed',
        formatX: formatDepth,
        formatY: formatCompact,
        describe: (depth, pages) => `${counted(pages, 'page')} at depth ${formatDepth(depth)}`,
    });
    return card('Live pages by depth', chart,
                unreached ? note(`No path from a seed leads to ${counted(unreached, 'more page')}.`)
                          : null);
}

/** @param {CrawlReport} report */
function pagesSection({totals, measures}) {
    const outcomes = outcomeBars(totals.outcomes.rows.map(([outcome, urls]) => [outcome, urls]));
    return section(
        'pages', 'Pages', grid(card('URLs by status', outcomes), depthCard(totals.depths)),
        card('Top pages', note('By PageRank, with the number of pages that link in and out.'),
             tableView(measures.top_pages, 'top-pages')));
}

/** @param {CrawlReport} report */
function mapSection({folders, host_map: hosts, totals}) {
    const hasFolders =
        folders.children.some(origin => origin.pages > 2 && origin.pages * 40 > folders.pages);
    const foldersCard =
        (hasFolders || !hosts) && folders.pages > 0 && card('Folders', folderMap(folders));
    return section('map', 'Map', foldersCard,
                   hosts ? card('Links between hosts', hostMap(hosts)) : null,
                   totals.hosts.total > 0 &&
                       card('Hosts', tableView(totals.hosts, 'hosts', {outcome: 'Set aside'})));
}

/**
 * @param {string} title
 * @param {string} xLabel
 * @param {Degrees} degrees
 */
function degreeCard(title, xLabel, {histogram, mean, max, power_law: law}) {
    const none = histogram[0]?.[0] === 0 ? `; ${counted(histogram[0][1], 'page')} with none` : '';
    const fit = law && max > FEW_DEGREES
                    ? ` From ${formatCount(law.from)} up, the closest power law has the exponent ` +
                          `${law.exponent.toFixed(2)} ± ${law.margin.toFixed(2)}.`
                    : '';
    const chart = max > FEW_DEGREES ? logLogChart(title, xLabel, histogram) : columnChart(title, {
        points: histogram,
        xLabel,
        formatX: formatCount,
        formatY: formatCompact,
        describe: (degree, pages) => `${counted(pages, 'page')} with ${degree}`,
    });
    return card(title, chart,
                note(`Mean ${formatReal(mean)}, at most ${formatCount(max)}${none}.${fit}`));
}

/** @param {Estimate} estimate */
function formatEstimate({value, exact, low, high}) {
    const format = high < 1000 ? formatReal : formatCount;
    if (exact)
        return format(value);
    return format(low) === format(high) ? `about ${format(low)}`
                                        : `${format(low)} to ${format(high)}`;
}

/** @param {Findings['distances']} distances */
function distanceCard({histogram, mean, diameter, exact, sources}) {
    const chart = columnChart('Pairs of pages by distance', {
        points: histogram,
        xLabel: 'Clicks from one page to the other',
        formatX: formatCompact,
        formatY: formatCompact,
        describe: (distance, pairs) =>
            `${counted(pairs, 'pair')}, ${counted(distance, 'click')} apart`,
    });
    return card('Pairs of pages by distance', chart,
                note(`Mean ${formatEstimate(mean)}; diameter ${formatEstimate(diameter)}.`,
                     !exact && ` Estimated from ${counted(sources, 'random page')}.`));
}

/** @param {Findings} findings */
function graphSection({graph, nodes, edges, indegree, outdegree, distances, bowtie}) {
    if (edges === 0)
        return section('graph', 'Link graph', note('No link joins two of the live pages.'));
    return section('graph', 'Link graph',
                   note(`${counted(nodes, 'page')} and ${counted(edges, 'edge')}, as in `,
                        html('code', {}, `evcrawl analyze ${graph}`), '.'),
                   grid(degreeCard('Pages by in-degree', 'Pages that link to it', indegree),
                        degreeCard('Pages by out-degree', 'Pages that it links to', outdegree),
                        distanceCard(distances), card('Bow-tie', bowTieChart(bowtie))));
}

/** @param {CrawlReport} report */
function timeSection({timeline: {rows, period_ms: period}, totals}) {
    const start = rows[0]?.[0] ?? 0;

    /**
     * @param {string} title
     * @param {number} column
     * @param {Scale['format']} formatY
     */
    const timeCard = (title, column, formatY, leastStep = 1) => card(
        title, columnChart(title, {
            points: rows.filter(row => row[column] !== null)
                        .map(row => [(row[0] - start) / period, row[column]]),
            xLabel: `Time since ${formatMoment(start)}`,
            formatX: at => at > 0 ? formatDuration(at * period) : '0',
            formatY,
            describe: (at, value) => `${formatY(value)} at ${formatMoment(start + at * period)}`,
            leastStep,
        }));
    const each = formatDuration(period);
    const uncrawled = outcomeBars(totals.uncrawled.rows.map(([reason, urls]) => [reason, urls]));
    return section('time', 'The crawl over time',
                   note('Each URL counts once, at its latest response.'),
                   grid(timeCard(`Pages per ${each}`, 1, formatCompact),
                        timeCard(`Their size per ${each}`, 2, formatSize),
                        timeCard('Mean response time', 3, formatDuration, 0.01),
                        card('Known but not crawled', uncrawled)));
}

/** @param {CrawlReport} report */
function reportView(report) {
    homeOrigin = report.home ?? '';
    improveFindings();
    const sections = [
        pagesSection(report),
        mapSection(report),
        graphSection(report.measures.findings),
        timeSection(report),
    ];
    if (report.status.recrawl)
        sections.push(changesSection(report.status.recrawl, report.totals.changes));
    document.querySelector('.figures')
        ?.after(sectionLinks([...document.querySelectorAll('section'), ...sections]));
    return sections;
}
