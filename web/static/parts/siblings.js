// Devices side by side. Among those of one model, the one that differs is marked.

import { element } from '../dom.js';
import { figureName, formatChange, formatDuration, formatQuantity } from '../format.js';
import { deviceUrl } from '../routes.js';
import { sensorReadings } from './device_card.js';
import { familiesOf, familyCell, incidentIn } from './families.js';
import { badge, marked } from './badges.js';
import { deviceLink, link, placeOf, scroller } from './widgets.js';

/** @import { Child } from "../dom.js" */
/** @import { Device, Status } from "../types.js" */
/** @typedef {[string, Child[]]} Row */

/** Follows SPEED_TOLERANCE in common/model/run_diff.h. */
const SLOWER_THAN_SIBLINGS = 0.92;

/** In a steady order, since the status puts the worst first. @param {Device[]} devices @returns {Device[][]} */
export function byModel(devices) {
    const sorted = [...devices].sort((a, b) => ((a.pci ?? a.id) < (b.pci ?? b.id) ? -1 : 1));
    return [...new Set(sorted.map(({ name }) => name))].map((model) => sorted.filter(({ name }) => name === model));
}

/**
 * Of an even number it takes the higher middle one, so that the slower of a pair stands out.
 * @param {number[]} values
 */
function median(values) {
    return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/** @param {Device[]} devices @param {boolean} alike @returns {Row[]} */
function figureRows(devices, alike) {
    const names = new Set(devices.flatMap(({ figures = [] }) => figures.map(figureName)));
    return [...names].map((name) => {
        const found = devices.map(({ figures = [] }) => figures.find((figure) => figureName(figure) === name));
        const values = found.flatMap((figure) => figure?.value ?? []);
        const [usual, best] = [median(values), Math.max(...values)];
        const cells = found.map((figure) => {
            if (!figure) return '–';
            const isRate = figure.unit.endsWith('/s');
            const lags = alike && isRate && figure.value < usual * SLOWER_THAN_SIBLINGS;
            return element(
                `div.figure${lags ? '.warning' : ''}`,
                {},
                element('span', {}, formatQuantity(figure.value, figure.unit)),
                lags && marked('slow', formatChange(figure.value, usual)),
                element('i', { style: `width: ${best ? (100 * figure.value) / best : 0}%;` }),
            );
        });
        return [name, cells];
    });
}

/** @param {Device[]} devices @returns {Row[]} */
function sensorRows(devices) {
    const readings = devices.map(({ last_run: run }) => new Map(sensorReadings(run?.sensors)));
    const names = new Set(readings.flatMap((each) => [...each.keys()]));
    return [...names].map((name) => [name, readings.map((each) => each.get(name) ?? '–')]);
}

/** @param {Device[]} devices @param {string} family */
function differIn(devices, family) {
    const records = devices.map((device) => JSON.stringify([device.families?.[family], !incidentIn(device, family)]));
    return new Set(records).size > 1;
}

/**
 * @param {Status} status @param {Device[]} devices
 * @param {Device} [own] the one whose page this is, which has its own families above and so lists only differences
 */
export function siblingTable(status, devices, own) {
    const alike = devices.every(({ name }) => name === devices[0].name);
    const families = familiesOf(devices).filter((family) => !own || differIn(devices, family));
    /** @type {Row[]} */
    const rows = [
        ['State', devices.map(({ state }) => badge(state))],
        ['Driver', devices.map(({ driver }) => driver ?? '–')],
        ...figureRows(devices, alike),
        [
            'Last run took',
            devices.map(({ last_run: run }) => (run ? `${formatDuration(run.wall_ns)} (${run.profile})` : '–')),
        ],
        ...sensorRows(devices),
        ...families.map((family) => /** @type {Row} */ ([family, devices.map((each) => familyCell(each, family))])),
    ];
    const head = devices.map((device) =>
        element(
            'th',
            { scope: 'col' },
            // The model's name is the same in every column, and eight of them would not fit.
            alike && devices.length > 1 ? link(deviceUrl(device.id), placeOf(device)) : deviceLink(status, device.id),
            device === own && element('small', {}, 'this device'),
        ),
    );
    const body = rows.map(([name, cells]) =>
        element(
            'tr',
            { 'data-key': name },
            element('th', { scope: 'row' }, name),
            ...cells.map((cell, index) => element(devices[index] === own ? 'td.own' : 'td', {}, cell)),
        ),
    );
    const headRow = element('tr', {}, element('th', { scope: 'col' }, 'Device'), ...head);
    return scroller(
        'Devices side by side',
        element('table.matrix.siblings', {}, element('thead', {}, headRow), element('tbody', {}, ...body)),
    );
}
