// The grid of devices against families of checks.

import { element } from '../dom.js';
import { familyOf, formatTally, tallyParts } from '../format.js';
import { deviceUrl, incidentUrl, runUrl } from '../routes.js';
import { appearance, marked } from './badges.js';
import { symptomsOf } from './incidents.js';
import { tally } from './runs.js';
import { deviceLink, emptyState, scroller } from './widgets.js';

/** @import { Device, Status } from "../types.js" */

/** @param {Device[]} devices */
export function familiesOf(devices) {
    return [...new Set(devices.flatMap((device) => Object.keys(device.families ?? {})))];
}

/** The open incident with a symptom in that family on that device. @param {Device} device @param {string} family */
export function incidentIn({ id, incidents }, family) {
    return incidents.find((incident) =>
        symptomsOf(incident).some(({ check, devices }) => familyOf(check) === family && devices.includes(id)),
    );
}

/** @param {Device} device @param {string} family */
export function familyCell(device, family) {
    const counts = device.families?.[family];
    const parts = counts ? tallyParts(counts) : [];
    // A fault that comes and goes may not have shown in the last run.
    const incident = incidentIn(device, family);
    if (incident && parts[0]?.label !== 'fault')
        return element('a.tile.bad', { href: incidentUrl(incident.id) }, marked('fault', `incident ${incident.id}`));
    if (!counts || !parts.length) return element('span.tile.neutral.unsure', {}, 'not run');

    const shares = parts.map(({ label, count }) =>
        element(`i.${appearance(label).tone}`, { style: `flex-grow: ${count};` }),
    );
    const [main] = parts[0].label === 'fault' ? parts : [...parts].sort((a, b) => b.count - a.count);
    const outdated = ['missing', 'stale'].includes(device.state);
    const href = device.families_run ? runUrl(device.families_run, { family }) : deviceUrl(device.id, { open: family });
    const label = `${family}: ${formatTally(counts)}${outdated ? ', some time ago' : ''}`;
    return element(
        `a.tile.${appearance(main.label).tone}${outdated ? '.unsure' : ''}`,
        { href, 'aria-label': label },
        tally(counts),
        element('span.shares', {}, ...shares),
    );
}

export function legend() {
    const words = { pass: 'passed', fault: 'fault', known: 'known defect', skip: 'skipped' };
    return element('span.legend', {}, ...Object.entries(words).map(([label, name]) => marked(label, name)));
}

/** @param {Status} status */
export function familyGrid(status) {
    const families = familiesOf(status.devices);
    if (!families.length)
        return emptyState('No whole run yet', 'Each device gets its row after its first whole quick run.');
    const head = ['Device', ...families].map((name) => element('th', { scope: 'col' }, name));
    const rows = status.devices.map((device) =>
        element(
            'tr',
            { 'data-key': device.id },
            element('th', { scope: 'row' }, deviceLink(status, device.id)),
            ...families.map((family) => element('td', {}, familyCell(device, family))),
        ),
    );
    const grid = element(
        'table.matrix',
        { style: `--families: ${families.length};` },
        element('thead', {}, element('tr', {}, ...head)),
        element('tbody', {}, ...rows),
    );
    return scroller('Devices against families', grid);
}
