// The rig at a glance: its verdict, a card for each device, their families of checks, and the latest runs.

import { getHistory } from '../api.js';
import { element } from '../dom.js';
import { formatRelative } from '../format.js';
import { pauseButton, runButton } from '../parts/actions.js';
import { causeWords, nextStep } from '../parts/advice.js';
import { card } from '../parts/device_card.js';
import { familyGrid, legend } from '../parts/families.js';
import { holdNotice, incidentWords, lostRecordsNotice, openIncidents } from '../parts/incidents.js';
import { appearance, sign } from '../parts/badges.js';
import { runTable } from '../parts/runs.js';
import { code, deviceLink, emptyState, link, section, placeOf, table } from '../parts/widgets.js';
import { notice, toolbar, verdict, warning } from '../parts/widgets.js';
import { incidentUrl, qualificationUrl } from '../routes.js';

/** @import { Device, Status, View } from "../types.js" */

const RUNS_LISTED = 8;

/** How many devices are in each state. @param {Device[]} devices */
function stateCounts(devices) {
    const states = devices.map((device) => device.state);
    const items = [...new Set(states)].map((state) => {
        const count = element('strong', {}, `${states.filter((other) => other === state).length}`);
        return element(`li.${appearance(state).tone}`, {}, count, ' ', element('span', {}, sign(state), state));
    });
    return items.length > 0 && element('ul.states', { 'aria-label': 'Devices by state' }, ...items);
}

/** Simpler than the daemon's reason, which the device's card shows. @param {Status} status */
function failureSentence(status) {
    const incidents = openIncidents(status);
    const incident = incidents.find(({ action }) => action === status.action) ?? incidents[0];
    const device = status.devices.find(({ id }) => id === incident?.device);
    if (!device) return null;
    const { id, opened, cause, devices = [] } = incident;
    return element(
        'span',
        {},
        devices.length > 1 ? `On ${devices.length} devices, ` : `On ${device.name} (${placeOf(device)}), `,
        `${incidentWords(incident)}, first ${formatRelative(opened, status.now)}. `,
        cause && `${causeWords(cause)}. `,
        link(incidentUrl(id), `Incident ${id}`),
    );
}

/** It names the card, unless several need the same step. @param {Status} status */
function rigStep(status) {
    const needy = status.devices.filter(({ action, command }) => action === status.action && command === status.command);
    return nextStep(
        { ...status, severity: status.health.severity },
        needy.length === 1 && deviceLink(status, needy[0].id),
    );
}

/** @param {Status} status */
function qualifyingNotice({ qualification }) {
    if (qualification?.state !== 'running') return null;
    return notice('neutral', 'play', link(qualificationUrl(qualification.id), `Qualification ${qualification.id} is under way`));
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
    // A second pause would replace the first, which may be someone else's.
    const held = status.holds.some((hold) => hold.name === 'manual');
    return [
        failure && warning(`The history cannot be read: ${failure.reason.message}`),
        section('Devices', toolbar(runButton(), !held && pauseButton()), element('div.cards', {}, ...cards)),
        section('Checks by family', legend(), familyGrid(status)),
        section(
            'Latest runs',
            link('#/runs', 'All runs'),
            latest.length
                ? runTable(latest.slice(0, RUNS_LISTED), now, 'Device.name', ({ device }) =>
                      deviceLink(status, device),
                  )
                : emptyState('No runs to show yet', 'Each run appears here as soon as it is stored.'),
        ),
    ];
}

/** @param {Status} status @returns {Promise<View>} */
export async function overview(status) {
    const banner = verdict(
        status.state,
        `${status.host} is ${status.state}`,
        failureSentence(status) ?? status.reason,
        stateCounts(status.devices),
    );
    banner.classList.add('banner');
    return {
        title: '',
        content: [
            banner,
            rigStep(status),
            qualifyingNotice(status),
            lostRecordsNotice(status),
            ...status.problems.filter((problem) => !status.reason.includes(problem)).map((problem) => warning(problem)),
            ...status.holds.map((hold) => holdNotice(hold, status.now)),
            ...(status.devices.length ? await devicesAndRuns(status) : noDevices(status)),
        ],
    };
}
