// One stored run: its results by family, which the address can narrow down.

import { apiUrl, getRun } from '../api.js';
import { element } from '../dom.js';
import {
    familyOf,
    formatCount,
    formatDuration,
    formatTally,
    isFault,
    resultLabel,
    runLabel,
    tallyParts,
} from '../format.js';
import { gauges, sensorReadings } from '../parts/device_card.js';
import { badge, marked } from '../parts/badges.js';
import { runKind } from '../parts/runs.js';
import { breadcrumbs, chooser, code, deviceLink, download, emptyState, facts, link } from '../parts/widgets.js';
import { fullTime, loadErrorView, section, segments, table, toolbar, verdict, warning } from '../parts/widgets.js';
import { changedUrl, incidentUrl, resultUrl } from '../routes.js';
import { resultView } from './result.js';

/** @import { Child } from "../dom.js" */
/** @import { FullRun, Result, Route, Status, View } from "../types.js" */

const HEADINGS = [
    'Outcome',
    'Check.name',
    'Values.number.optional',
    'Build.number.optional',
    'Kernel.number.optional',
    'Wall.number.optional',
];

/** As in a tally. @param {Result} result */
function kindOf(result) {
    return isFault(resultLabel(result)) ? 'fault' : resultLabel(result);
}

/** @param {Result[]} results */
function countsOf(results) {
    const counts = { pass: 0, fail: 0, crash: 0, timeout: 0, error: 0, skip: 0, busy: 0, known: 0 };
    for (const result of results) {
        counts[result.outcome]++;
        if (result.known) counts.known++;
    }
    return counts;
}

/** @param {Result} result */
function resultRow(result) {
    const { id, check, variant, outcome, known, message } = result;
    const words = known?.note ?? (outcome !== 'pass' && message);
    return {
        key: id,
        cells: [
            badge(resultLabel(result)),
            element(
                'div.check',
                {},
                link(resultUrl(id), check),
                isFault(outcome) && variant && element('small', {}, variant),
                words && element(outcome === 'skip' ? 'small' : 'small.message', {}, words),
            ),
            result.values_checked ? formatCount(result.values_checked) : '–',
            ...[result.build_ns, result.kernel_ns, result.wall_ns].map(formatDuration),
        ],
    };
}

/** Faults come first, among families and within each. @param {Result[]} results */
function familyPanels(results) {
    const sorted = [...results].sort((a, b) => Number(kindOf(b) === 'fault') - Number(kindOf(a) === 'fault'));
    return [...new Set(sorted.map(({ check }) => familyOf(check)))].map((family) => {
        const own = sorted.filter(({ check }) => familyOf(check) === family);
        const heading = element('h3', {}, family, ' ', element('span.muted', {}, formatTally(countsOf(own))));
        return element('div.panel.results', { 'data-key': family }, heading, table(HEADINGS, own.map(resultRow)));
    });
}

/** @param {FullRun} run @param {Route} route */
function resultSection(run, route) {
    const { family, check, show } = route.query;
    const named = run.results.filter(
        (each) => (!family || familyOf(each.check) === family) && (!check || each.check === check),
    );
    const shown = named.filter((result) => !show || kindOf(result) === show);
    /** @type {[Child, string, boolean][]} */
    const kinds = tallyParts(countsOf(named)).map(({ label, words }) => [
        marked(label, words),
        changedUrl(route, { show: label }),
        label === show,
    ]);
    /** @type {[string, string][]} */
    const families = [...new Set(run.results.map((each) => familyOf(each.check)))].map((name) => [name, name]);
    const filters = toolbar(
        chooser('Family', [['', 'All families'], ...families], check ?? family ?? '', (name) =>
            changedUrl(route, { family: name, check: null }),
        ),
        segments('Outcome', [['All', changedUrl(route, { show: null }), !show], ...kinds]),
    );
    const none = emptyState('No such result in this run', link(`#${route.path}`, 'Show all its results'));
    return section('Results', filters, ...(shown.length ? familyPanels(shown) : [none]));
}

/** @param {Status} status @param {FullRun} run */
function summary(status, run) {
    const what = facts([
        ['Device', deviceLink(status, run.device)],
        ['Driver', run.device.driver],
        ['Linux', run.kernel],
        ['Profile', `${runKind(run)}; gpuvet ${run.version}`],
    ]);
    const when = facts([
        ['Finished', fullTime(run.finished, status.now)],
        ['Took', formatDuration(run.wall_ns)],
        ['Seed', code(run.seed)],
        ['Rerun for', run.incident ? link(incidentUrl(run.incident), `incident ${run.incident} (${run.step})`) : null],
        ['Replay of', run.replayed ? link(resultUrl(run.replayed), `result ${run.replayed}`) : null],
    ]);
    return element('div.panel.summary', {}, what, when, gauges(sensorReadings(run.sensors)));
}

/** @param {Status} status @param {Route} route @returns {Promise<View>} */
export async function runView(status, route) {
    const run = await getRun(route.id).catch((/** @type {Error} */ error) => error);
    if (run instanceof Error) return loadErrorView('run', route.id, run);
    // A heat map's cell knows the run and the check, but not the result.
    const named = run.results.filter(({ check }) => check === route.query.check);
    if (named.length === 1) return resultView(status, { ...route, id: String(named[0].id) });
    const label = runLabel(run);
    return {
        title: `Run ${run.id}`,
        content: [
            breadcrumbs(deviceLink(status, run.device), `Run ${run.id}`),
            verdict(
                label,
                `Run ${run.id}: ${label}`,
                formatTally(run.counts),
                download(apiUrl(`runs/${run.id}`), 'JSON'),
            ),
            run.interrupted && warning(`It was cut short: ${run.interrupted}`),
            summary(status, run),
            resultSection(run, route),
        ],
    };
}
