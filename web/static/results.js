// A run's results by family: a row for each check, which opens to its description and evidence.

import { element } from './dom.js';
import { formatCount, formatDuration, formatTally, isFault, plural } from './format.js';
import { badge, code, facts, table, warning } from './widgets.js';

/** @import { Check, Evidence, FullRun, Result } from "./types.js" */

/** @param {Result} result */
function isNewFault(result) {
    return isFault(result.outcome) && !result.known;
}

/** @param {string} heading @param {Node} content */
function exhibit(heading, content) {
    return element('div.exhibit', { 'data-key': heading }, element('h4', {}, heading), content);
}

/** @param {Evidence} evidence */
function mismatchTable({ mismatches, mismatch_count: total }) {
    if (!mismatches?.length) return null;
    const rows = mismatches.map(({ where, expected, actual }, key) => ({
        key,
        cells: [where, code(expected), code(actual)],
    }));
    const share = total && total > rows.length ? ` (${rows.length} of ${formatCount(total)})` : '';
    return exhibit(`Wrong values${share}`, table(['Where.name', 'Expected.name', 'Actual.name'], rows));
}

/** @param {Evidence} evidence */
function variantTable({ faults }) {
    if (!faults || faults.length < 2) return null;
    const rows = faults.map(({ variant, outcome, signature, known }, key) => ({
        key,
        cells: [variant, badge(known ? 'known' : outcome), code(signature)],
    }));
    return exhibit('Variants with faults', table(['Variant.name', 'Outcome', 'Signature.name'], rows));
}

/** @param {string} heading @param {string | undefined} text */
function log(heading, text) {
    return text ? exhibit(heading, element('pre', { tabindex: 0 }, text)) : null;
}

/** @param {Result} result @param {FullRun} run @param {string | undefined} description */
function body(result, run, description) {
    const { evidence, known } = result;
    const repeat =
        `gpuvet run --devices ${run.device.id} --check ${result.check} ` +
        `--seed ${run.seed} --profile ${run.profile}`;
    /** @type {[string, string][]} */
    const metrics = Object.entries(result.metrics).map(([name, { value, unit }]) => [name, `${value} ${unit}`]);
    const [build, kernel, wall] = [result.build_ns, result.kernel_ns, result.wall_ns].map(formatDuration);
    return element(
        'div.body',
        {},
        description && element('p.muted', {}, description),
        known && warning('Known defect ', code(known.id), known.note && `: ${known.note}`),
        facts([
            ['Outcome', result.outcome],
            ['Message', result.outcome === 'pass' && result.message],
            ['Checked', plural(result.values_checked, 'value')],
            ['Times', `build ${build}, kernel ${kernel}, wall ${wall}`],
            ['Variant', result.variant],
            ['Phase', result.phase],
            ['Signature', code(result.signature)],
            ['Launch', evidence.launch],
            ['Options', code(evidence.options)],
            ...metrics,
        ]),
        mismatchTable(evidence),
        variantTable(evidence),
        log('Build log', evidence.build_log),
        log('What the driver printed', evidence.stderr),
        isFault(result.outcome) && log('To repeat it', repeat),
    );
}

/** @param {string[]} texts values, build, kernel and wall */
function figures(...texts) {
    return texts.map((text) => element('span.number.optional', {}, text));
}

/** @param {Result} result @param {FullRun} run @param {string | undefined} description */
function row(result, run, description) {
    const label = result.known ? 'known' : result.outcome;
    const summary = element(
        'summary.row',
        {},
        badge(label),
        element('span.check', {}, result.check),
        ...figures(
            result.values_checked ? formatCount(result.values_checked) : '–',
            ...[result.build_ns, result.kernel_ns, result.wall_ns].map(formatDuration),
        ),
        result.outcome !== 'pass' && element('span.message', {}, result.message),
    );
    // The label is in the key, so that a check which starts to fail arrives open.
    const open = result === run.results.find(isNewFault);
    const attributes = { 'data-key': `${result.check} ${label}`, open };
    return element('details.result', attributes, summary, body(result, run, description));
}

/** @param {Result[]} results */
function tally(results) {
    const counts = { pass: 0, fail: 0, crash: 0, timeout: 0, error: 0, skip: 0, busy: 0, known: 0 };
    for (const result of results) {
        counts[result.outcome]++;
        if (result.known) counts.known++;
    }
    return formatTally(counts);
}

/** Families with a fault come first. @param {FullRun} run @param {Check[]} checks */
export function resultList(run, checks) {
    const descriptions = new Map(checks.map((check) => [check.name, check.description]));
    /** @type {Map<string, Result[]>} */
    const families = new Map();
    for (const result of run.results) {
        const [family] = result.check.split('.');
        families.set(family, [...(families.get(family) ?? []), result]);
    }
    const panels = [...families]
        .sort(([, a], [, b]) => Number(b.some(isNewFault)) - Number(a.some(isNewFault)))
        .map(([family, results]) =>
            element(
                'div.panel.family',
                { 'data-key': family },
                element(
                    'header.row',
                    {},
                    element('h3', {}, family, element('span.muted', {}, tally(results))),
                    ...figures('Values', 'Build', 'Kernel', 'Wall'),
                ),
                ...results.map((result) => row(result, run, descriptions.get(result.check))),
            ),
        );
    return element('div.families', {}, ...panels);
}
