// The rig at a glance: its verdict, a card per device, and the latest runs.

import { getHistory } from './api.js';
import { element } from './dom.js';
import { holdNotice, incidentSummary } from './incidents.js';
import { deviceUrl } from './routes.js';
import { runStrip, runTable } from './runs.js';
import { scheduleFacts } from './schedule.js';
import { badge, code, emptyState, facts, look, section, table, verdict, warning } from './widgets.js';

/** @import { Device, Run, Status, View } from "./types.js" */

const RUNS_LISTED = 10;

/** @param {Device} device @param {Run[]} history @param {string} now */
function card(device, history, now) {
    const name = element('h3', {}, element('a.quiet', { href: deviceUrl(device.id) }, device.name));
    const incidents = incidentSummary(device);
    return element(
        `article.panel.card.${look(device.state).tone}`,
        { 'data-key': device.id },
        element('header', {}, name, badge(device.state)),
        element('p.reason', {}, device.reason),
        incidents && element('p', {}, incidents),
        ...device.notices.map((notice) => element('p.muted', {}, notice)),
        facts([['Driver', device.driver], ['Slot', device.pci], ...scheduleFacts(device, now)]),
        runStrip(history),
    );
}

/** "1 failing, 7 ok" @param {Device[]} devices */
function countStates(devices) {
    const states = devices.map((device) => device.state);
    return [...new Set(states)]
        .map((state) => `${states.filter((other) => other === state).length} ${state}`)
        .join(', ');
}

/** With the slot, since a rig's cards often share a name. @param {Run} run @param {Device[]} devices */
function deviceLink({ device: { id, name } }, devices) {
    const slot = devices.find((device) => device.id === id)?.pci;
    return element('a.quiet', { href: deviceUrl(id) }, name, slot && element('span.muted', {}, ` ${slot}`));
}

/** @param {Status} status */
function noDevices(status) {
    const rows = status.drivers.map(({ library, state, problem }) => ({
        key: library,
        cells: [state, problem ?? code(library)],
    }));
    return [
        section(
            'Devices',
            null,
            emptyState(
                'No device is being tested',
                'On the rig, ',
                code('gpuvet devices'),
                " shows what OpenCL offers. Install the GPU's OpenCL driver, or start the daemon with ",
                code('--devices all'),
                ' to test CPU devices too.',
            ),
        ),
        rows.length > 0 && section('Drivers', null, element('div.panel', {}, table(['State', 'Driver.name'], rows))),
    ];
}

/** @param {Status} status */
async function devicesAndRuns(status) {
    const { devices, now } = status;
    // The states come from the daemon's memory, and must show even if its database does not answer.
    const answers = await Promise.allSettled(devices.map(getHistory));
    const histories = answers.map((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    const failure = answers.find((answer) => answer.status === 'rejected');
    const latest = histories.flat().sort((a, b) => b.id - a.id);
    const cards = devices.map((device, index) => card(device, histories[index], now));
    return [
        failure && warning(`The history cannot be read: ${failure.reason.message}`),
        section('Devices', countStates(devices), element('div.cards', {}, ...cards)),
        section(
            'Latest runs',
            null,
            latest.length
                ? runTable(latest.slice(0, RUNS_LISTED), now, 'Device.name', (run) => deviceLink(run, devices))
                : emptyState('No runs to show yet', 'Each run appears here as soon as it is stored.'),
        ),
    ];
}

/** @param {Status} status @returns {Promise<View>} */
export async function overview(status) {
    return {
        title: '',
        content: [
            verdict(status.state, `${status.host} is ${status.state}`, element('p', {}, status.reason)),
            ...status.problems.filter((problem) => !status.reason.includes(problem)).map((problem) => warning(problem)),
            ...status.holds.map((hold) => holdNotice(hold, status.now)),
            ...(status.devices.length ? await devicesAndRuns(status) : noDevices(status)),
        ],
    };
}
