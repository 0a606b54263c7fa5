// One device: its state, its run times, its latest results and its history.

import { getChecks, getHistory, getRun } from './api.js';
import { runTimeChart } from './chart.js';
import { element } from './dom.js';
import { plural } from './format.js';
import { incidentNotice } from './incidents.js';
import { resultList } from './results.js';
import { runUrl } from './routes.js';
import { runStrip, runTable } from './runs.js';
import { scheduleFacts } from './schedule.js';
import { breadcrumbs, code, deadEnd, emptyState, facts, section, verdict, warning } from './widgets.js';

/** @import { Device, Status, View } from "./types.js" */

const RUNS_LISTED = 20;

/** @param {Status} status @param {Device} device */
async function readHistory(status, device) {
    const history = await getHistory(device);
    if (!history.length) {
        const empty = emptyState('No results yet', "They appear here as soon as this device's first run is stored.");
        return { history, sections: [section('Latest results', null, empty)] };
    }
    const [run, checks, chart] = await Promise.all([
        getRun(history[0].id),
        getChecks(status),
        runTimeChart(device.id, history),
    ]);
    const sections = [
        section('Run time', `last ${plural(history.length, 'run')}`, chart),
        section('Latest results', element('a', { href: runUrl(run.id) }, `run ${run.id}`), resultList(run, checks)),
        section(
            'History',
            null,
            runTable(history.slice(0, RUNS_LISTED), status.now, 'Driver.name.optional', (each) => each.device.driver),
        ),
    ];
    return { history, sections };
}

/** @param {Status} status @param {string} id @returns {Promise<View>} */
export async function deviceView(status, id) {
    const device = status.devices.find((candidate) => candidate.id === id);
    if (!device) return deadEnd('No such device', `The daemon watches no device with the id ${id}.`);
    const { history, sections } = await readHistory(status, device).catch((error) => ({
        history: [],
        sections: [warning(`The history cannot be read: ${error.message}`)],
    }));
    const identity = facts([
        ['Driver', device.driver],
        ['Type', device.type],
        ['Slot', device.pci],
        ['UUID', code(device.uuid)],
        ['Id', code(device.id)],
    ]);
    const activity = element('div.activity', {}, facts(scheduleFacts(device, status.now)), runStrip(history));
    return {
        title: device.name,
        content: [
            breadcrumbs(),
            verdict(device.state, `${device.name} is ${device.state}`, element('p', {}, device.reason)),
            ...device.incidents.map((incident) => incidentNotice(incident, status.now)),
            ...device.notices.map((notice) => warning(notice)),
            element('div.panel.halves', {}, identity, activity),
            ...sections,
        ],
    };
}
