// A card's compute units against the kinds of operation that were compared between them.

import { element } from '../dom.js';
import { formatCount, plural } from '../format.js';
import { resultUrl } from '../routes.js';
import { marked } from './badges.js';
import { symptomsOf } from './incidents.js';
import { link, section } from './widgets.js';

/** @import { Device, FullRun, Result, Symptom } from "../types.js" */

/** @typedef {'wrong' | 'untested' | 'slow' | 'right'} Mark */

/** @type {Record<Mark, string>} */
const TONES = { wrong: 'bad', untested: 'neutral', slow: 'warning', right: 'good' };

/**
 * A rare fault does not show in every run, so a row keeps it while its incident is open.
 * @param {Device} device
 */
function openSymptoms({ id, incidents }) {
    return incidents.flatMap(symptomsOf).filter(({ devices }) => devices.includes(id));
}

/** @param {Result} result */
function unitsOf({ evidence, metrics }) {
    return evidence.reached_units ?? Array.from({ length: metrics.units.value }, (_, unit) => unit);
}

/** @param {Symptom[]} symptoms @param {Result} result */
function resultRow(symptoms, result) {
    const { unreached_units: unreached = [], slow_units: slow = [] } = result.evidence;
    const faults = [...symptoms.filter(({ check }) => check === result.check), ...(result.outcome === 'pass' ? [] : [result])];
    const wrong = faults.flatMap(({ units }) => units ?? []);
    // A fault that names no unit clears none.
    const clearsNone = faults.some(({ units }) => !units);
    /** @type {(unit: number) => Mark} */
    const markOf = (unit) => {
        if (wrong.includes(unit)) return 'wrong';
        if (clearsNone || unreached.includes(unit)) return 'untested';
        return slow.includes(unit) ? 'slow' : 'right';
    };
    return row(result.check, result.id, unitsOf(result), markOf);
}

/**
 * Rows for the checks that have named a unit but are not in `quick`, such as a soak.
 * @param {Symptom[]} symptoms @param {Result[]} results
 */
function otherRows(symptoms, results) {
    const others = symptoms.filter(({ check, units }) => units && !results.some((result) => result.check === check));
    return others.map(({ check, result, units }) =>
        row(check, result, unitsOf(results[0]), (unit) => (units?.includes(unit) ? 'wrong' : 'untested')),
    );
}

/** @param {string} check @param {number | null} resultId @param {number[]} units @param {(unit: number) => Mark} markOf */
function row(check, resultId, units, markOf) {
    /** @type {[number, Mark][]} */
    const marks = units.map((unit) => [unit, markOf(unit)]);
    const wrong = marks.filter(([, mark]) => mark === 'wrong').map(([unit]) => unit);
    const right = marks.filter(([, mark]) => mark === 'right' || mark === 'slow').length;
    const words = wrong.length ? `wrong: unit ${wrong.join(', ')}` : `${plural(right, 'unit')} right`;
    const cells = marks.map(([unit, mark]) => element(`i.${TONES[mark]}`, { title: `Unit ${unit}: ${mark}` }));
    return element(
        'div',
        { 'data-key': check },
        resultId ? link(resultUrl(resultId), check) : element('span', {}, check),
        element('span.cells', { role: 'img', 'aria-label': words }, ...cells),
        element(wrong.length ? 'strong.bad' : 'small.muted', {}, words),
    );
}

/** @param {Device} device @param {FullRun | null} run its last whole quick run */
export function unitSection(device, run) {
    const results = run?.results.filter(({ metrics }) => metrics.units_reached) ?? [];
    const symptoms = openSymptoms(device);
    const verified = device.verified_operations;
    const count = verified < 1e9 ? formatCount(verified) : verified.toExponential(1).replace('e+', ' × 10^');
    const legend = [marked('pass', 'right'), marked('fault', 'wrong'), marked('slow', 'slow'), marked('skip', 'untested')];
    return (
        verified > 0 &&
        section(
            'Compute units',
            element('span.legend', {}, `${count} operations verified`, ...(results.length ? legend : [])),
            results.length
                ? element('div.panel.units', {}, ...otherRows(symptoms, results), ...results.map((result) => resultRow(symptoms, result)))
                : element('p.muted', {}, 'No whole quick run has told its units apart.'),
        )
    );
}
