// What is likely behind a fault, and what to do about it.

import { element } from '../dom.js';
import { box } from './widgets.js';

/** @import { Child } from "../dom.js" */
/** @import { Cause } from "../types.js" */

const REPORT_IT = "Send the reproducer to the driver's vendor, and try another release of the driver.";
const ACCEPT_IT = 'If your work does not depend on it, accept it as a known defect.';

/** @type {Record<string, {name: string, steps: string[]}>} */
const ADVICE = {
    card: {
        name: 'The card',
        steps: [
            'Keep real work off this card.',
            'Undo any overclock, and check its seating, power and cooling.',
            "Clear the incident and run deep. If the fault returns, send the report to the card's vendor.",
        ],
    },
    driver: { name: 'The driver', steps: [REPORT_IT, ACCEPT_IT] },
    compiler: { name: "The driver's compiler", steps: [REPORT_IT, ACCEPT_IT] },
    unknown: {
        name: 'The card or the driver',
        steps: [
            'Keep real work off this device.',
            'Replay the fault on a card of the same model, or under another driver.',
        ],
    },
};

const AFTER_WRONG_ANSWER = ['Keep real work off this device until the cause is known.'];
const AFTER_ERROR = 'The driver refused valid work; its message and any log say how.';
const AFTER_CRASH = "Look for a reset or a hang of the GPU in the kernel's log: journalctl -k.";
const AFTER_ANY_OTHER_FAULT = [
    'If it was a one-off, three passes close the incident.',
    "If it keeps coming, send the reproducer to the driver's vendor, and try another release.",
];

/** @param {Cause} cause */
export function causeName({ kind }) {
    return ADVICE[kind]?.name ?? kind;
}

/** @param {string} answer @param {Child[]} details */
export function answerLines(answer, ...details) {
    return [element('p.answer', {}, answer), ...details.map((detail) => detail && element('p.muted', {}, detail))];
}

/** @param {Cause | null} cause @param {string} outcome @param {boolean} open whether reruns may still come */
export function causeBox(cause, outcome, open) {
    if (cause) return box('Likely cause', ...answerLines(causeName(cause), cause.reason));
    const words =
        outcome !== 'fail'
            ? answerLines('Not judged', 'Only wrong answers are rerun to tell the card from the driver.')
            : open
              ? answerLines(
                    'Not known yet',
                    'The daemon is rerunning the seed, with the optimiser off and on a sibling too.',
                )
              : answerLines('Not judged', 'There were too few reruns to tell the card from the driver.');
    return box('Likely cause', ...words);
}

/** @param {string[]} steps */
export function stepsBox(steps) {
    return box('What to do', element('ol.steps', {}, ...steps.map((step) => element('li', {}, step))));
}

/** @param {Cause | null} cause @param {string} outcome */
export function adviceBox(cause, outcome) {
    const first = outcome === 'error' ? AFTER_ERROR : AFTER_CRASH;
    const unjudged = outcome === 'fail' ? AFTER_WRONG_ANSWER : [first, ...AFTER_ANY_OTHER_FAULT];
    return stepsBox((cause && ADVICE[cause.kind]?.steps) ?? unjudged);
}

export function generatedKernelAdvice() {
    return stepsBox([
        REPORT_IT,
        'The device is not failing for this: real work meets the bug only through code like this kernel.',
    ]);
}
