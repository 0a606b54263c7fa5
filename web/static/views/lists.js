// The views that span the rig: runs, incidents, accepted defects, qualifications, driver changes and siblings.

import { apiUrl, getComparisons, getIncidents, getQualifications, getRuns } from '../api.js';
import { element } from '../dom.js';
import { formatTime, plural } from '../format.js';
import { qualifyButton, undoButton } from '../parts/actions.js';
import { badge } from '../parts/badges.js';
import { comparisonList } from '../parts/comparisons.js';
import { legend } from '../parts/families.js';
import { incidentTable } from '../parts/incidents.js';
import { runTable } from '../parts/runs.js';
import { byModel, siblingTable } from '../parts/siblings.js';
import {
    chooser,
    code,
    deviceLink,
    download,
    emptyState,
    link,
    orWarning,
    placeOf,
    relativeTime,
    scroller,
    section,
    segments,
    table,
    toolbar,
} from '../parts/widgets.js';
import { changedUrl, incidentUrl, qualificationUrl } from '../routes.js';

/** @import { Child } from "../dom.js" */
/** @import { Route, Status, View } from "../types.js" */

const PAGE_LENGTH = 50;
const OUTCOMES = ['pass', 'fail', 'crash', 'timeout', 'error', 'skip', 'busy'];

/** @param {string} title @param {string} purpose @param {Child[]} controls @param {Child[]} content @returns {View} */
function listView(title, purpose, controls, ...content) {
    const words = element('div.words', {}, element('h1', {}, title), element('p.muted', {}, purpose));
    return { title, content: [element('div.heading', {}, words, toolbar(...controls)), ...content] };
}

/** @param {Status} status @param {Route} route */
function deviceChooser(status, route) {
    /** @type {[string, string][]} */
    const devices = byModel(status.devices)
        .flat()
        .map((device) => [device.id, `${device.name} (${placeOf(device)})`]);
    const urlOf = (/** @type {string} */ device) => changedUrl(route, { device, before: null });
    return chooser('Device', [['', 'All devices'], ...devices], route.query.device ?? '', urlOf);
}

/** One more than a page, to learn whether another follows. @param {Route} route */
function pageQuery({ query: { device, before } }) {
    return { device, before, limit: PAGE_LENGTH + 1 };
}

/**
 * @template {{id: number}} T
 * @param {Route} route @param {string} what @param {Promise<T[]>} answer @param {(page: T[]) => Child} render
 */
function paged(route, what, answer, render) {
    /** @param {string} words @param {number | null} before */
    const turn = (words, before) => element('a.button', { href: changedUrl(route, { before }) }, words);
    const page = answer.then((entries) =>
        element(
            'div.page',
            {},
            render(entries.slice(0, PAGE_LENGTH)),
            toolbar(
                route.query.before && turn('Newest', null),
                entries.length > PAGE_LENGTH && turn('Older', entries[PAGE_LENGTH - 1].id),
            ),
        ),
    );
    return orWarning(what, page);
}

/** @param {Status} status @param {Route} route */
export async function runsView(status, route) {
    const { device, outcome, from, to } = route.query;
    /** @type {[string, string][]} */
    const outcomes = OUTCOMES.map((name) => [name, name]);
    const controls = [
        from && to && element('span.muted', {}, `${formatTime(from, 'minute')} to ${formatTime(to, 'minute')}`),
        (from || to) && element('a.button', { href: changedUrl(route, { from: null, to: null }) }, 'Any time'),
        deviceChooser(status, route),
        chooser('Outcome', [['', 'All outcomes'], ...outcomes], outcome ?? '', (name) =>
            changedUrl(route, { outcome: name, before: null }),
        ),
        ...['csv', 'json'].map((type) => download(apiUrl(`export.${type}`, { device, outcome, from, to }), type.toUpperCase())),
    ];
    const query = { ...pageQuery(route), outcome, from, to };
    const list = await paged(route, 'The runs', getRuns(status, query), (runs) =>
        runs.length
            ? runTable(runs, status.now, 'Device.name', (run) => deviceLink(status, run.device))
            : emptyState('No such runs', 'Each run appears here as soon as it is stored.'),
    );
    return listView('Runs', "Newest first. A device's page reaches further back, by day.", controls, list);
}

/** @param {Status} status @param {Route} route */
export async function incidentsView(status, route) {
    const { state } = route.query;
    /** @type {[string, string, boolean][]} */
    const states = [undefined, 'open', 'closed'].map((name) => [
        name ?? 'all',
        changedUrl(route, { state: name, before: null }),
        name === state,
    ]);
    const list = await paged(
        route,
        'The incidents',
        getIncidents(status, { ...pageQuery(route), state }),
        (incidents) =>
            incidents.length
                ? incidentTable(incidents, status, true)
                : emptyState(`No ${state ? `${state} ` : ''}incidents`, 'A fault that is no known defect opens one.'),
    );
    const purpose = 'All the symptoms that one cause explains. A device is failing while it has an open one.';
    return listView('Incidents', purpose, [deviceChooser(status, route), segments('State', states)], list);
}

/** @param {Status} status */
export function acceptedView(status) {
    const rows = status.accepted.map(({ id, note, incident, at, devices }) => ({
        key: id,
        cells: [
            element('div.check', {}, code(id), note && element('span.as-typed', {}, note)),
            incident ? link(incidentUrl(incident), `Incident ${incident}`) : '–',
            element('div', {}, ...devices.map((device) => element('div', {}, deviceLink(status, device)))),
            at ? relativeTime(at, status.now) : '–',
            undoButton(id),
        ],
    }));
    const headings = [
        'Defect and note.name',
        'From.unbroken.optional',
        'Seen on.name.optional',
        'When.number.optional',
        'Undo.number',
    ];
    return listView(
        'Accepted',
        'Faults that were accepted as known defects. They show in results, but make no device failing.',
        [],
        rows.length
            ? scroller('Accepted defects', table(headings, rows))
            : emptyState('Nothing has been accepted', "An incident that is surely the driver's has an Accept button."),
    );
}

/** @param {Status} status @param {Route} route */
export async function qualificationsView(status, route) {
    const query = { before: route.query.before, limit: PAGE_LENGTH + 1 };
    const list = await paged(route, 'The qualifications', getQualifications(status, query), (qualifications) => {
        const rows = qualifications.map(({ id, state, reason, note, started }) => ({
            key: id,
            cells: [link(qualificationUrl(id), `${id}`), badge(state), reason, note ?? '–', relativeTime(started, status.now)],
        }));
        return rows.length
            ? scroller('Qualifications', table(['Number', 'State', 'Result.name', 'Note.name.optional', 'Began.number'], rows))
            : emptyState('No qualifications yet', 'Run one after a repair, a swap or a delivery.');
    });
    const controls = [status.qualification?.state !== 'running' && qualifyButton(status.devices)];
    return listView('Qualifications', 'Whether this node may take jobs, with a record to keep.', controls, list);
}

/** @param {Status} status @param {Route} route */
export async function comparisonsView(status, route) {
    const list = await paged(route, 'The comparisons', getComparisons(status, pageQuery(route)), (comparisons) =>
        element(
            'div',
            {},
            element('h2.unseen', {}, 'Newest first'),
            comparisonList(comparisons, status.now, (id) => deviceLink(status, id)),
        ),
    );
    const purpose = 'The same seed, before and after each new driver or kernel.';
    return listView('Driver changes', purpose, [deviceChooser(status, route)], list);
}

/** @param {Status} status */
export function siblingsView(status) {
    const models = byModel(status.devices);
    const [alike, alone] = [
        models.filter((model) => model.length > 1),
        models.filter((model) => model.length === 1).flat(),
    ];
    return listView(
        'Siblings',
        'Cards of one model should agree. One that is over 8% slower than their median is marked.',
        [legend()],
        ...alike.map((model) => section(model[0].name, plural(model.length, 'device'), siblingTable(status, model))),
        !alike.length &&
            emptyState(
                'No two devices are of one model',
                'A second such card also helps the daemon to tell a bad card from a bad driver.',
            ),
        alone.length > 0 && section('One of a kind', 'Their speeds are not compared', siblingTable(status, alone)),
    );
}
