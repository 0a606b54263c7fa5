// A card's compute units against the kinds of operation that were compared between them.

import { element } from '../dom.js';
import { formatCount, plural } from '../format.js';
import { resultUrl } from '../routes.js';
import { marked } from './badges.js';
import { symptomsOf } from './incidents.js';
import { link, section } from './widgets.js';

/** @import { Device, FullRun, Result } from "../types.js" */

/** @typedef {'wrong' | 'untested' | 'slow' | 'right'} Mark */

/** @type {Record<Mark, string>} */
const TONES = { wrong: 'bad', untested: 'neutral', slow: 'warning', right: 'good' };

/**
 * A rare fault does not show in every run, so a unit stays red while its incident is open.
 * @param {Device} device @param {Result} result
 */
function wrongUnits({ id, incidents }, { check, units }) {
    const symptoms = incidents.flatMap(symptomsOf).filter((each) => each.check === check && each.devices.includes(id));
    return new Set([...(units ?? []), ...symptoms.flatMap((each) => each.units ?? [])]);
}

/** @param {Device} device @param {Result} result @returns {[number, Mark][]} */
function marksOf(device, result) {
    const { reached_units: listed, unreached_units: unreached = [], slow_units: slow = [] } = result.evidence;
    const wrong = wrongUnits(device, result);
    const all = listed ?? Array.from({ length: result.metrics.units.value }, (_, unit) => unit);
    return all.map((unit) => {
        if (wrong.has(unit)) return [unit, 'wrong'];
        // A fault that names no unit clears none.
        if (unreached.includes(unit) || (result.outcome !== 'pass' && !result.units)) return [unit, 'untested'];
        return [unit, slow.includes(unit) ? 'slow' : 'right'];
    });
}

/** @param {Device} device @param {Result} result */
function row(device, result) {
    const marks = marksOf(device, result);
    const wrong = marks.filter(([, mark]) => mark === 'wrong').map(([unit]) => unit);
    const right = marks.filter(([, mark]) => mark === 'right' || mark === 'slow').length;
    const words = wrong.length ? `wrong: unit ${wrong.join(', ')}` : `${plural(right, 'unit')} right`;
    const cells = marks.map(([unit, mark]) => element(`i.${TONES[mark]}`, { title: `Unit ${unit}: ${mark}` }));
    return element(
        'div',
        { 'data-key': result.check },
        link(resultUrl(result.id), result.check),
        element('span.cells', { role: 'img', 'aria-label': words }, ...cells),
        element(wrong.length ? 'strong.bad' : 'small.muted', {}, words),
    );
}

/** @param {Device} device @param {FullRun | null} run its last whole quick run */
export function unitSection(device, run) {
    const results = run?.results.filter(({ metrics }) => metrics.units_reached) ?? [];
    const verified = device.verified_operations;
    const count = verified < 1e9 ? formatCount(verified) : verified.toExponential(1).replace('e+', ' × 10^');
    const legend = [marked('pass', 'right'), marked('fault', 'wrong'), marked('skip', 'untested')];
    return (
        verified > 0 &&
        section(
            'Compute units',
            element('span.legend', {}, `${count} operations verified`, ...(results.length ? legend : [])),
            results.length
                ? element('div.panel.units', {}, ...results.map((result) => row(device, result)))
                : element('p.muted', {}, 'No whole quick run has told its units apart.'),
        )
    );
}
