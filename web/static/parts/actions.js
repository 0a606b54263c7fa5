// The buttons that change something.

import { actionButton } from './dialog.js';
import { placeOf } from './widgets.js';

/** @import { Field } from "./dialog.js" */
/** @import { Device, FullResult, Hold } from "../types.js" */

/** A hold's name has up to 64 characters. */
const HOLD_SUFFIX_LENGTH = 57;

/** @type {Field[]} */
const RUN_FIELDS = [
    {
        name: 'profile',
        label: 'Profile',
        choices: [
            ['quick', 'quick: every family, in seconds'],
            ['deep', 'deep: every variant and all free memory'],
            ['soak', 'soak: sustained load'],
            ['hunt', 'hunt: rare faults of single units'],
            ['fuzz', 'fuzz: generated kernels'],
        ],
    },
    { name: 'duration', label: 'Duration', example: '10m', when: ({ profile }) => !['quick', 'deep'].includes(profile) },
];

/** @param {Device} [device] */
function subject(device) {
    return device ? `${device.name} (${placeOf(device)})` : 'every device';
}

/** @param {Device} [device] by default, all */
export function runButton(device) {
    return actionButton({
        verb: 'Run now',
        icon: 'play',
        title: `Test ${subject(device)}`,
        explanation: 'The run starts as soon as the device is free, and counts towards its state.',
        route: 'runs',
        body: { devices: device?.id },
        fields: RUN_FIELDS,
    });
}

/** @param {Device[]} devices */
export function qualifyButton(devices) {
    /** @type {[string, string][]} */
    const each = devices.map((device) => [device.id, subject(device)]);
    return actionButton({
        verb: 'Qualify',
        icon: 'play',
        title: 'Qualify this node',
        explanation:
            'The cards are tested together, at full load and with all their free memory. With a note, those that pass lose the incidents that were put to the test.',
        route: 'qualifications',
        body: {},
        fields: [
            { name: 'devices', label: 'Cards', choices: [['', 'All'], ...each] },
            { name: 'duration', label: 'Duration (optional)', example: '10m' },
            { name: 'note', label: 'What was repaired (optional)', example: 'Swapped the riser' },
        ],
    });
}

export function stopQualifyingButton() {
    return actionButton({
        verb: 'Stop',
        icon: 'pause',
        title: 'Stop the qualification',
        explanation: 'No card passes then.',
        route: 'qualifications',
        body: { stop: true },
    });
}

/** @param {FullResult} result @param {Device[]} devices */
export function replayButton({ id, check, run }, devices) {
    const ownFirst = [...devices].sort((a, b) => Number(b.id === run.device.id) - Number(a.id === run.device.id));
    return actionButton({
        verb: 'Replay',
        icon: 'again',
        title: `Replay result ${id}`,
        explanation: `This runs ${check} again with the seed ${run.seed}. The outcome appears on this page.`,
        route: `results/${id}/replay`,
        body: {},
        fields: [{ name: 'devices', label: 'Device', choices: ownFirst.map((device) => [device.id, subject(device)]) }],
    });
}

/** @param {Device} [device] by default, all */
export function pauseButton(device) {
    return actionButton({
        verb: 'Pause',
        icon: 'pause',
        title: `Pause ${subject(device)}`,
        explanation: 'Runs under way are stopped, and none starts until the time is up or you resume.',
        route: 'pause',
        // A hold replaces the one of the same name, so each device has its own.
        body: device ? { devices: device.id, hold: `manual.${device.id.slice(-HOLD_SUFFIX_LENGTH)}` } : {},
        fields: [
            { name: 'for', label: 'For how long (optional)', example: '2h' },
            { name: 'reason', label: 'Reason (optional)' },
        ],
    });
}

/** @param {Hold} hold */
export function resumeButton({ name }) {
    return actionButton({
        verb: 'Resume',
        icon: 'play',
        title: `Lift the hold ${name}`,
        explanation: 'Testing goes on, except where another hold stands.',
        route: 'resume',
        body: { hold: name },
    });
}

/** @param {number} incident */
export function clearButton(incident) {
    return actionButton({
        verb: 'Clear',
        icon: 'tick',
        title: `Clear incident ${incident}`,
        explanation:
            'Do this once the cause is dealt with. The device is tested afresh, and a new fault opens a new incident.',
        route: 'clear',
        body: { incident },
        fields: [{ name: 'note', label: 'What was done', example: 'Reseated the card', required: true }],
    });
}

/** @param {number} incident */
export function acceptButton(incident) {
    return actionButton({
        verb: 'Accept',
        icon: 'diamond',
        title: `Accept incident ${incident} as a known defect`,
        explanation: 'The fault stays visible, but no longer makes a device failing. You can undo this under Accepted.',
        route: 'accept',
        body: { incident },
        fields: [{ name: 'note', label: 'Note (optional)', example: 'Our jobs do not use this' }],
    });
}

/** @param {string} entry */
export function undoButton(entry) {
    return actionButton({
        verb: 'Undo',
        icon: 'again',
        title: `Stop accepting ${entry}`,
        explanation: 'The fault opens an incident again when it next shows.',
        route: 'accept',
        body: { undo: true, entry },
    });
}

export function acknowledgeButton() {
    return actionButton({
        verb: 'Acknowledge',
        icon: 'tick',
        title: 'Acknowledge the lost records',
        explanation: 'Do this once you know that no card was failing or held before the loss.',
        route: 'acknowledge',
        body: {},
    });
}

/** @param {Device} device */
export function acceptSpeedButton(device) {
    return actionButton({
        verb: 'Accept speed',
        icon: 'tick',
        title: `Accept the speed of ${subject(device)}`,
        explanation: 'Its present speed becomes its baseline.',
        route: 'accept',
        body: { devices: device.id },
    });
}

/** @param {Device} device */
export function forgetButton(device) {
    return actionButton({
        verb: 'Forget',
        icon: 'cross',
        title: `Forget ${subject(device)}`,
        explanation: 'Do this if it is gone for good. The daemon stops expecting it, and keeps its history.',
        route: 'forget',
        body: { devices: device.id },
    });
}
