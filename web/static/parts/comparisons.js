// What a new driver or kernel changed: the same seed, before and after.

import { element } from '../dom.js';
import { figureName, formatChange, formatQuantity } from '../format.js';
import { runUrl } from '../routes.js';
import { badge, icon, marked } from './badges.js';
import { emptyState, facts, fullTime, link } from './widgets.js';

/** @import { Child } from "../dom.js" */
/** @import { Comparison, MovedFigure } from "../types.js" */

/** @param {Comparison} comparison */
function changeBadges({ newly_failing: failing, newly_skipped: skipped, fixed, slower, faster }) {
    if (failing.length) return badge('fault', 'new faults');
    if (slower.length) return badge('slow', 'slower');
    if (skipped.length) return badge('skip', 'tests less');
    return badge('pass', fixed.length || faster.length ? 'better' : 'no change');
}

/** @param {string} before @param {string} after */
function step(before, after) {
    const to = element('span.unseen', {}, ' to ');
    return before !== after && element('h3.step', {}, element('span.muted', {}, before), icon('right'), to, after);
}

/** @param {Child[]} items */
function list(items) {
    return items.length > 0 && element('ul.items', {}, ...items.map((item) => element('li', {}, item)));
}

/** @param {string} label @param {MovedFigure} figure */
function speedChange(label, figure) {
    const { before, after, unit } = figure;
    const words = ` ${figureName(figure)}, from ${formatQuantity(before, unit)} to ${formatQuantity(after, unit)}`;
    return element('span', {}, marked(label, formatChange(after, before)), words);
}

/** @param {Comparison} comparison @param {string} now @param {Child} device */
function comparisonPanel(comparison, now, device) {
    const { id, at, run, before, after } = comparison;
    /** @param {string} label @param {string[]} names */
    const checks = (label, names) =>
        list(names.map((check) => (run ? link(runUrl(run, { check }), marked(label, check)) : marked(label, check))));
    const steps = element(
        'div',
        {},
        step(before.driver, after.driver),
        step(`Linux ${before.kernel}`, `Linux ${after.kernel}`),
    );
    return element(
        'article.panel.comparison',
        { 'data-key': id },
        element('div.title', {}, steps, changeBadges(comparison)),
        facts([
            ['Device', device],
            ['When', fullTime(at, now)],
            ['Newly failing', checks('fault', comparison.newly_failing)],
            ['Fixed', checks('fixed', comparison.fixed)],
            ['Newly skipped', checks('skip', comparison.newly_skipped)],
            ['Slower', list(comparison.slower.map((figure) => speedChange('slow', figure)))],
            ['Faster', list(comparison.faster.map((figure) => speedChange('faster', figure)))],
        ]),
    );
}

/** @param {Comparison[]} comparisons @param {string} now @param {(id: string) => Child} nameDevice */
export function comparisonList(comparisons, now, nameDevice = () => null) {
    if (!comparisons.length)
        return emptyState(
            'No driver change yet',
            'After a new driver or kernel, the daemon repeats the last seed. What changed appears here.',
        );
    return element(
        'div.comparisons',
        {},
        ...comparisons.map((each) => comparisonPanel(each, now, nameDevice(each.device))),
    );
}
