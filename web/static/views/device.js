// One device: its state, what is wrong with it, and its history.

import { apiUrl, getChecks, getComparisons, getGrid, getHistory, getIncidents } from '../api.js';
import { getRun, getRuns, periodQuery } from '../api.js';
import { element } from '../dom.js';
import { FAULTS } from '../format.js';
import { withQuery } from '../routes.js';
import { acceptSpeedButton, forgetButton, pauseButton, runButton } from '../parts/actions.js';
import { nextStep } from '../parts/advice.js';
import { cardReportLink } from '../parts/card_report.js';
import { dueTime, gauges, scheduleFacts, sensorReadings } from '../parts/device_card.js';
import { comparisonList } from '../parts/comparisons.js';
import { familiesOf } from '../parts/families.js';
import { heatMap } from '../parts/heat_map.js';
import { findingTable, holdNotice, incidentTable, openIncident } from '../parts/incidents.js';
import { DAY_MS, namedPeriod, periodControls, suitablePeriod } from '../parts/period.js';
import { runStrip, runTable } from '../parts/runs.js';
import { byModel, siblingTable } from '../parts/siblings.js';
import { signSection } from '../parts/signs.js';
import { unitSection } from '../parts/unit_grid.js';
import { checkChooser, timingCharts } from '../parts/device_charts.js';
import { breadcrumbs, cardFacts, code, download, emptyState, errorView, facts, link, notice } from '../parts/widgets.js';
import { orWarning, section, placeOf, toolbar, verdict } from '../parts/widgets.js';

/** @import { Device, Period, Route, Run, Status, View } from "../types.js" */

const LISTED = { runs: 8, keptRuns: 20, incidents: 10, comparisons: 4, openIncidents: 3 };

/** The hold that the daemon names as the reason for a pause. @param {Status} status @param {Device} device */
function holdOn(status, { activity, activity_reason: reason }) {
    return activity === 'paused'
        ? status.holds.find(({ name }) => reason?.startsWith(`by the hold '${name}'`))
        : undefined;
}

/** @param {Device} device */
function heading(device) {
    const { name, state, reason, activity } = device;
    const present = state !== 'missing' && device.driver !== null;
    return verdict(
        state,
        `${name} is ${state}`,
        reason,
        state === 'slow' && acceptSpeedButton(device),
        state === 'missing' && forgetButton(device),
        present && runButton(device),
        present && activity !== 'paused' && pauseButton(device),
        cardReportLink(device.id),
    );
}

/** @param {Device} device @param {Run[]} history @param {string} now */
function summary(device, history, now) {
    const identity = facts([
        ['Driver', device.driver ?? 'none lists it'],
        ['Linux', device.last_run?.kernel],
        ...cardFacts(device),
        ['UUID', code(device.uuid)],
        ['Id', code(device.id)],
    ]);
    const schedule = facts([
        ...scheduleFacts(device, now),
        ['Next deep', device.next_deep && dueTime(device.next_deep, now)],
    ]);
    return element(
        'div.panel.summary',
        { 'data-key': 'summary' },
        identity,
        element('div.activity', {}, schedule, runStrip(history, now)),
        gauges(sensorReadings(device.sensors)),
    );
}

/**
 * A column that stands for a day cannot lead to a run, so the runs that outlived that day are listed below it.
 * @param {Status} status @param {Device} device @param {Period} period
 */
async function keptRuns(status, device, period) {
    const [from, to] = [Math.floor(period.from / DAY_MS) * DAY_MS, Math.ceil(period.to / DAY_MS) * DAY_MS];
    const query = periodQuery(device, { from, to, range: null });
    const lists = await Promise.all(
        FAULTS.map((outcome) => getRuns(status, { ...query, outcome, limit: LISTED.keptRuns })),
    );
    const newest = lists.flat().sort((a, b) => b.id - a.id);
    const shown = newest.slice(0, LISTED.keptRuns);
    const list = runTable(shown, status.now, 'Driver.name.optional', (run) => run.device.driver);
    const all = link(withQuery('#/runs', query), 'All its kept runs');
    return shown.length > 0 && section('Kept runs with faults', all, list);
}

/** @param {Status} status @param {Device} device @param {Route} route @param {Promise<Run[]>} history */
async function overTime(status, device, route, history) {
    if (!device.last_run)
        return [
            section(
                'History',
                null,
                emptyState('No results yet', "They appear as soon as this device's first run is stored."),
            ),
        ];
    const period = namedPeriod(route, status.now) ?? suitablePeriod(await history, status.now);
    const grid = getGrid(device, period);
    const [map, kept, charts, checks] = await Promise.all([
        orWarning(
            'The results',
            grid.then((answer) => heatMap(answer, route, familiesOf([device]))),
        ),
        grid.then(({ resolution }) => resolution === 'day' && keptRuns(status, device, period)).catch(() => null),
        orWarning('The timings', timingCharts(device, period, route.query.check)),
        getChecks(status).catch(() => []),
    ]);
    const query = { ...periodQuery(device, period), check: route.query.check };
    const exports = ['csv', 'json'].map((type) => download(apiUrl(`export.${type}`, query), type.toUpperCase()));
    const hint = element('span.muted.optional', {}, 'Drag across a chart to zoom');
    return [
        section('Checks over time', toolbar(...periodControls(route, period, status.now)), map),
        kept,
        section('Timing', toolbar(hint, checkChooser(route, checks), ...exports), charts),
    ];
}

/** @param {Status} status @param {Device} device */
async function incidentSection(status, { id }) {
    const list = getIncidents(status, { device: id, limit: LISTED.incidents }).then((incidents) =>
        incidents.length
            ? incidentTable(incidents, status, false)
            : emptyState('No incidents', 'A fault that is no known defect would open one.'),
    );
    return section(
        'Incidents',
        link(withQuery('#/incidents', { device: id }), 'All its incidents'),
        await orWarning('The incidents', list),
    );
}

/** @param {Status} status @param {Device} device */
async function comparisonSection(status, { id }) {
    const list = getComparisons(status, { device: id, limit: LISTED.comparisons }).then((found) =>
        comparisonList(found, status.now),
    );
    const all = link(withQuery('#/comparisons', { device: id }), 'All its changes');
    return section('Driver changes', all, await orWarning('The comparisons', list));
}

/** @param {Status} status @param {Device} device */
function siblingSection(status, device) {
    const alike = byModel(status.devices).find((model) => model.includes(device)) ?? [];
    const scope = 'Devices of the same model, and the families in which they differ';
    return alike.length > 1 && section('Siblings', scope, siblingTable(status, alike, device));
}

/** @param {Status} status @param {Route} route @returns {Promise<View>} */
export async function deviceView(status, route) {
    const { now } = status;
    const device = status.devices.find((candidate) => candidate.id === route.id);
    if (!device) return errorView('No such device', `The daemon watches no device with the id ${route.id}.`);
    // The sections that read the same database say so if it fails.
    const recent = getHistory(device).catch(() => []);
    const [history, timeline, incidents, comparisons, wholeRun] = await Promise.all([
        recent,
        overTime(status, device, route, recent),
        incidentSection(status, device),
        comparisonSection(status, device),
        device.families_run && device.verified_operations ? getRun(device.families_run).catch(() => null) : null,
    ]);
    const hold = holdOn(status, device);
    const runs = runTable(history.slice(0, LISTED.runs), now, 'Driver.name.optional', (run) => run.device.driver);
    return {
        title: `${device.name} (${placeOf(device)})`,
        content: [
            breadcrumbs(placeOf(device)),
            heading(device),
            nextStep(device),
            ...device.incidents.slice(0, LISTED.openIncidents).map((incident) => openIncident(incident, now)),
            hold && holdNotice(hold, now),
            ...device.notices.map((words) => notice('neutral', 'info', words)),
            summary(device, history, now),
            device.findings?.length
                ? section(
                      'Driver bugs found by generated kernels',
                      'Each leads to its kernel and reproducer',
                      findingTable(device.findings, now),
                  )
                : null,
            unitSection(device, wholeRun),
            signSection(device, now),
            ...timeline,
            incidents,
            comparisons,
            siblingSection(status, device),
            history.length > 0 &&
                section('Latest runs', link(withQuery('#/runs', { device: device.id }), 'All its runs'), runs),
        ],
    };
}
