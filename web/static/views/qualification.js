// One qualification: its progress, then each card's verdict, what was covered, and its charts.

import { apiUrl, getQualification } from '../api.js';
import { element } from '../dom.js';
import { formatCount, formatDuration, formatQuantity, formatTime, inWords } from '../format.js';
import { stopQualifyingButton } from '../parts/actions.js';
import { actionName, nextStep } from '../parts/advice.js';
import { marked } from '../parts/badges.js';
import { chartFigure, loadCharts } from '../parts/chart.js';
import { breadcrumbs, cardFacts, deviceLink, download, facts, link, loadErrorView } from '../parts/widgets.js';
import { placeOf, section, verdict, warning } from '../parts/widgets.js';
import { QUALIFICATIONS_URL, incidentUrl, runUrl } from '../routes.js';

/** @import { Child } from "../dom.js" */
/** @import { GraphLibrary, Qualification, QualifiedCard, Route, Series, Status, View } from "../types.js" */

const CHARTS = [
    { name: 'power_w', title: 'Power', unit: 'W' },
    { name: 'temperature_c', title: 'Temperature', unit: '°C' },
    { name: 'core_mhz', title: 'Core clock', unit: 'MHz' },
];

/** @param {Child[]} items */
function withCommas(items) {
    return items.length > 0 && element('span', {}, ...items.flatMap((item, index) => [index > 0 && ', ', item]));
}

/** @param {Qualification} record @param {QualifiedCard} card @param {GraphLibrary} Dygraph */
function charts(record, { timeline = [] }, Dygraph) {
    const from = Date.parse(record.started);
    const period = { from, to: from + record.wall_ns / 1e6, range: null };
    return CHARTS.flatMap(({ name, title, unit }) => {
        /** @type {Series["points"]} */
        const points = timeline.filter((each) => name in each).map((each) => [(from + each.ms) / 1000, each[name], each[name], each[name]]);
        const series = { name, unit, points };
        const answer = { resolution: /** @type {const} */ ('run'), profile: null, series: [series], drivers: [] };
        return points.length ? chartFigure({ title, series, answer, period, zoom: () => {} }, Dygraph) : [];
    });
}

/** @param {QualifiedCard} card @returns {[string, Child][]} */
function coverageFacts({ covered, speeds = [], runs = [] }) {
    if (!covered) return [];
    const { passed, skipped, known, memory_mib, memory_percent, units, units_reached } = covered;
    return [
        ['Checks', `${passed} passed, ${skipped} skipped, ${known} known`],
        ['Memory tested', `${formatCount(memory_mib)} MiB, ${memory_percent.toFixed(1)}%`],
        ['Compute units', units_reached !== null && `${units_reached} of ${units} reached`],
        ['Runs', withCommas(runs.map(({ step, id }) => (id ? link(runUrl(id), step) : step)))],
        ...speeds.map(({ name, value, unit }) => /** @type {[string, Child]} */ ([inWords(name).replace('Fp', 'FP'), formatQuantity(value, unit)])),
    ];
}

/** @param {Status} status @param {Qualification} record @param {QualifiedCard} card @param {GraphLibrary | undefined} Dygraph */
function cardSection(status, record, card, Dygraph) {
    const { device, passed, failures = card.reason ? [card.reason] : [], remarks = [] } = card;
    const progress = record.state === 'running' && status.devices.find(({ id }) => id === device.id)?.progress;
    const [first, ...rest] = [...failures, ...remarks].map((words) => warning(words));
    const identity = facts([
        ['Device', deviceLink(status, device)],
        ['Now', progress && `${progress.check} (${progress.done} of ${progress.total})`],
        ...cardFacts(device),
        ['Driver', device.driver],
    ]);
    return section(
        `${device.name} (${placeOf(device)})`,
        passed !== null && marked(passed ? 'pass' : 'fail', passed ? 'Passed' : (actionName(card) ?? '')),
        nextStep({ ...card, severity: card.action === 'wait' ? 'warning' : 'critical' }),
        first,
        rest.length > 0 && element('details', {}, element('summary', {}, `${rest.length} more`), ...rest),
        element('div.panel.summary', {}, identity, card.covered && facts(coverageFacts(card))),
        Dygraph && element('div.charts', { 'data-key': `charts ${device.id}` }, ...charts(record, card, Dygraph)),
    );
}

/** @param {Qualification} record */
function recordFacts({ state, started, wall_ns, duration_ns, steps, note, checks, against, closed_incidents, open_incidents }) {
    const incidents = (/** @type {number[]} */ ids) => withCommas(ids.map((id) => link(incidentUrl(id), `${id}`)));
    const isRunning = state === 'running';
    return facts([
        ['Began', formatTime(started)],
        ['Step', isRunning && steps.at(-1)?.name],
        ['Time', `${formatDuration(wall_ns)}${isRunning ? ` of about ${formatDuration(duration_ns)}` : ''}`],
        ['Note', note],
        ['Only these checks', checks.join(', ')],
        ['Compared with', against?.host],
        ['Incidents closed', incidents(closed_incidents)],
        ['Left open', incidents(open_incidents)],
    ]);
}

/** @param {Status} status @param {Route} route @returns {Promise<View>} */
export async function qualificationView(status, route) {
    const latest = `${status.qualification?.id}` === route.id ? status.qualification : null;
    const isRunning = latest?.state === 'running';
    /** @type {Qualification} */
    let record;
    try {
        const stored = isRunning ? latest : await getQualification(status, route.id);
        // The record is stored a moment after the status shows the end.
        record = latest && stored.state === 'running' ? latest : stored;
    } catch (error) {
        return loadErrorView('qualification', route.id, /** @type {Error} */ (error));
    }
    const Dygraph = isRunning ? undefined : await loadCharts();
    const title = `Qualification ${record.id}`;
    const actions = isRunning
        ? [stopQualifyingButton()]
        : [download(apiUrl(`qualifications/${record.id}/report.html`), 'HTML'), download(apiUrl(`qualifications/${record.id}`), 'JSON')];
    return {
        title,
        content: [
            breadcrumbs(link(QUALIFICATIONS_URL, 'Qualifications')),
            verdict(record.state, `${title}: ${record.state}`, record.reason, ...actions),
            recordFacts(record),
            ...record.gaps.map((words) => warning(words)),
            ...record.cards.map((card) => cardSection(status, record, card, Dygraph)),
        ],
    };
}
