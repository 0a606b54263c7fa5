// What is likely behind a fault, and what to do about it.

import { element } from '../dom.js';
import { box } from './widgets.js';

/** @import { Child } from "../dom.js" */
/** @import { Cause } from "../types.js" */

const REPORT_IT = "Send the reproducer to the driver's vendor, and try another release of the driver.";
const ACCEPT_IT = 'If your work does not depend on it, accept it as a known defect.';

/** @type {Record<string, {culprit: string, steps: string[]}>} */
const ADVICE = {
    card: {
        culprit: 'The card',
        steps: [
            'Keep real work off this card.',
            'Undo any overclock, and check its seating, power and cooling.',
            "Clear the incident and run deep. If the fault returns, send the report to the card's vendor.",
        ],
    },
    driver: { culprit: 'The driver', steps: [REPORT_IT, ACCEPT_IT] },
    compiler: { culprit: "The driver's compiler", steps: [REPORT_IT, ACCEPT_IT] },
    unknown: {
        culprit: 'The card or the driver',
        steps: [
            'Keep real work off this device.',
            'Replay the fault on a card of the same model, or under another driver.',
        ],
    },
};

const WRONG_ANSWER = ['Keep real work off this device until the cause is known.'];
const REFUSAL = 'The driver refused valid work; its message and any log say how.';
const DEATH = "Look for a reset or a hang of the GPU in the kernel's log: journalctl -k.";
const BREAKDOWN = [
    'If it was a one-off, three passes close the incident.',
    "If it keeps coming, send the reproducer to the driver's vendor, and try another release.",
];

/** @param {Cause} cause */
export function culpritOf({ kind }) {
    return ADVICE[kind]?.culprit ?? kind;
}

/** @param {string} answer @param {Child[]} details */
export function finding(answer, ...details) {
    return [element('p.answer', {}, answer), ...details.map((detail) => detail && element('p.muted', {}, detail))];
}

/** @param {Cause | null} cause @param {string} outcome @param {boolean} open whether reruns may still come */
export function causeBox(cause, outcome, open) {
    if (cause) return box('Likely cause', ...finding(culpritOf(cause), cause.reason));
    const words =
        outcome !== 'fail'
            ? finding('Not judged', 'Only wrong answers are rerun to tell the card from the driver.')
            : open
              ? finding(
                    'Not known yet',
                    'The daemon is rerunning the seed, with the optimiser off and on a sibling too.',
                )
              : finding('Not judged', 'There were too few reruns to tell the card from the driver.');
    return box('Likely cause', ...words);
}

/** @param {string[]} steps */
export function stepsBox(steps) {
    return box('What to do', element('ol.steps', {}, ...steps.map((step) => element('li', {}, step))));
}

/** @param {Cause | null} cause @param {string} outcome */
export function adviceBox(cause, outcome) {
    const unjudged = outcome === 'fail' ? WRONG_ANSWER : [outcome === 'error' ? REFUSAL : DEATH, ...BREAKDOWN];
    return stepsBox((cause && ADVICE[cause.kind]?.steps) ?? unjudged);
}

export function generatedKernelAdvice() {
    return stepsBox([
        REPORT_IT,
        'The device is not failing for this: real work meets the bug only through code like this kernel.',
    ]);
}
