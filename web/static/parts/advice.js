// What to do about a fault, and what is likely behind it. The daemon decides both.

import { element } from '../dom.js';
import { inWords } from '../format.js';
import { icon } from './badges.js';
import { command } from './code_listing.js';
import { box } from './widgets.js';

/** @import { Child } from "../dom.js" */
/** @import { Cause, NextStep } from "../types.js" */

/** @type {Record<string, string>} */
const CAUSE_NAMES = {
    card: 'The card',
    driver: 'The driver',
    compiler: "The driver's compiler",
    unknown: 'The card or the driver',
};

/** "Cause: card", or "Likely cause: card" while it is not sure. @param {Cause} cause */
export function causeWords({ kind, sure }) {
    return `${sure ? 'Cause' : 'Likely cause'}: ${kind}`;
}

/** @param {string} answer @param {Child[]} details */
export function answerLines(answer, ...details) {
    return [element('p.answer', {}, answer), ...details.map((detail) => detail && element('p.muted', {}, detail))];
}

/** @param {Cause | null} cause @param {boolean} open whether reruns may still come */
export function causeBox(cause, open) {
    const words = cause
        ? answerLines(CAUSE_NAMES[cause.kind] ?? cause.kind, cause.reason)
        : open
          ? answerLines('Not known yet', 'The daemon is rerunning the check to tell the card from the driver.')
          : answerLines('Not judged', 'There were too few reruns to tell the card from the driver.');
    return box(cause?.sure ? 'Cause' : 'Likely cause', ...words);
}

/** "Report driver bug", or null if there is nothing to do. @param {Partial<NextStep>} step */
export function actionName({ action }) {
    return action && action !== 'none' ? inWords(action) : null;
}

/**
 * @param {Partial<NextStep> & {severity?: string}} step
 * @param {Child} [subject] the card that it is about, where the page does not say
 */
export function nextStep(step, subject) {
    const name = actionName(step);
    if (!name) return null;
    const words = element(
        'div.words',
        {},
        element('p.answer', {}, name, subject && ': ', subject),
        step.advice && element('p', {}, step.advice),
        step.command && command('command', step.command),
    );
    const attributes = { role: 'group', 'aria-label': 'What to do', 'data-key': 'next step' };
    const tone = step.severity === 'critical' ? 'bad' : 'warning';
    return element(`div.notice.next-step.${tone}`, attributes, icon('right'), words);
}

export function generatedKernelAdvice() {
    return box(
        'What to do',
        element('p', {}, "Send the reproducer to the driver's vendor, and try another release of the driver."),
        element('p', {}, 'The device is not failing for this: real work meets the bug only through code like this.'),
    );
}
