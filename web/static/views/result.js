// One result: what the check tests, what went wrong and where, since when, and the files for a bug report.

import { apiUrl, getResult } from '../api.js';
import { element } from '../dom.js';
import { familyOf, formatCount, formatDuration, formatQuantity, formatTime, inWords, isFault } from '../format.js';
import { outcomeWords, plural, resultLabel } from '../format.js';
import { replayButton } from '../parts/actions.js';
import { answerLines, causeBox, generatedKernelAdvice, nextStep } from '../parts/advice.js';
import { errorMapSection } from '../parts/error_map.js';
import { command, copyButton, lineCount, logListing, sourceListing } from '../parts/code_listing.js';
import { badge } from '../parts/badges.js';
import { openIncidents } from '../parts/incidents.js';
import { mismatchSection } from '../parts/mismatches.js';
import { periodAround } from '../parts/period.js';
import { replaySection } from '../parts/replays.js';
import { box, breadcrumbs, cardFacts, code, deviceLink, download, facts, link, relativeTime } from '../parts/widgets.js';
import { fullTime, loadErrorView, scroller, section, table, toolbar, verdict } from '../parts/widgets.js';
import { deviceUrl, incidentUrl, resultUrl, runUrl } from '../routes.js';

/** @import { Child } from "../dom.js" */
/** @import { Evidence, FullResult, Route, Sighting, Status, View } from "../types.js" */

/** A reduced kernel of up to this many lines is shown whole. */
const SHORT_SOURCE = 60;
const REPLAY_SHRINKS = ' A replay has more time to cut it down, and its result gets the smaller reproducer.';

/** @param {FullResult} result */
function isGenerated({ check }) {
    return familyOf(check) === 'fuzz';
}

/** @param {FullResult} result */
export function reproducerLink({ id, reproducer }) {
    return reproducer && download(apiUrl(`results/${id}/reproducer.c`), 'reproducer.c', 'button.primary');
}

/** @param {FullResult} result */
export function reportLink({ id }) {
    return download(apiUrl(`results/${id}/report.md`), 'report.md');
}

/** For an old result, only the day is known. @param {Sighting} sighting @param {string} now */
export function resultTimeLink({ result, at }, now) {
    return result ? link(resultUrl(result), relativeTime(at, now)) : formatTime(at, 'day');
}

/** The wrong values beside their picture. @param {Evidence} evidence */
export function wrongValues(evidence) {
    const parts = [mismatchSection(evidence), errorMapSection(evidence.map)];
    return parts.some(Boolean) && element('div.pair', { 'data-key': 'wrong values' }, ...parts);
}

/** @param {FullResult} result @param {string} now */
function sinceBox({ history, reruns, incident }, now) {
    /** @param {Sighting | null | undefined} seen */
    const sighting = (seen) =>
        seen && element('span', {}, resultTimeLink(seen, now), element('small.message', {}, seen.driver));
    return box(
        'Since when',
        facts([
            ['First bad', sighting(history?.first_bad)],
            ['Last good', sighting(history?.last_good) ?? 'none on record'],
            ['Faults', history?.runs ? `in ${formatCount(history.faults)} of ${plural(history.runs, 'run')}` : null],
            ['Reruns', reruns?.total ? `${reruns.failed} of ${reruns.total} failed` : null],
            ['Incident', incident ? link(incidentUrl(incident), `Incident ${incident}`) : null],
        ]),
    );
}

/** Its incident, if that is still open. @param {Status} status @param {FullResult} result */
function openIncidentOf(status, { incident }) {
    return openIncidents(status).find(({ id }) => id === incident);
}

/** @param {Status} status @param {FullResult} result */
function answers(status, result) {
    const { description, known, outcome, cause, incident } = result;
    const purpose = description && box('What it tests', element('p', {}, description));
    if (!isFault(outcome)) return [purpose];
    if (known) {
        const calm = "It changes neither the device's state nor the rig's.";
        return [purpose, box('Known defect', ...answerLines(known.id, known.note, calm)), sinceBox(result, status.now)];
    }
    if (isGenerated(result) && incident === null) return [purpose, generatedKernelAdvice()];
    const open = openIncidentOf(status, result);
    const closed = incident !== null && !open && box('What to do', 'Nothing for now: its incident is closed.');
    return [purpose, sinceBox(result, status.now), causeBox(open ? open.cause : cause, Boolean(open)), closed];
}

/** @param {FullResult} result */
function sourceSection(result) {
    const { case: smallest, options } = result.evidence;
    if (!smallest?.source) return null;
    const lines = lineCount(smallest.source);
    const flags = smallest.options ?? options;
    const aside = toolbar(
        element('span', {}, `${plural(lines, 'line')}, built with `, flags ? code(flags) : 'no options'),
        copyButton('source', smallest.source),
    );
    return section(
        result.evidence.reduced ? 'Reduced kernel' : 'Kernel source',
        aside,
        sourceListing(smallest.source, isGenerated(result) && lines <= SHORT_SOURCE),
    );
}

/** @param {Evidence} evidence */
function variantSection({ faults = [] }) {
    const rows = faults.map(({ variant, outcome, signature, known }, key) => ({
        key,
        cells: [badge(known ? 'known' : outcome), variant, code(signature)],
    }));
    const list = scroller('Variants with faults', table(['Outcome', 'Variant.name', 'Signature.name'], rows));
    list.classList.add('short');
    return rows.length > 1 && section('Variants with faults', `${rows.length} in all`, list);
}

/** @param {string} heading @param {string | undefined} text */
function logSection(heading, text) {
    return text?.trim() && section(heading, null, logListing(heading, text));
}

/** @param {FullResult} result */
function reportSection(result) {
    const { id, reproducer, replay, case_from: lender, evidence } = result;
    const files = toolbar(
        reproducerLink(result),
        reportLink(result),
        download(apiUrl(`results/${id}/report.md`, { anonymous: 1 }), 'report.md without host name and serial number'),
    );
    const mayShrink = evidence.shrinking?.state === 'untried' && result.outcome !== 'timeout';
    const how = facts([
        ['Its case', evidence.shrinking && `${evidence.shrinking.summary}${mayShrink ? REPLAY_SHRINKS : ''}`],
        ['Its launch', code(evidence.shrinking?.launch)],
        [
            'Taken from',
            lender &&
                link(resultUrl(lender.result), `result ${lender.result}, the same fault with the seed ${lender.seed}`),
        ],
        ['Anywhere', reproducer && command('build command', 'cc reproducer.c -lOpenCL -lm && ./a.out')],
        ['On the rig', replay && command('replay command', replay)],
    ]);
    const words = reproducer
        ? 'The reproducer is one C file that needs no gpuvet. It exits 1 while the fault is there, and 0 once it is gone.'
        : 'No case of this fault is stored, so it has no reproducer. A replay may make one.';
    return section(
        'Reproduce and report',
        null,
        element('div.panel.box', {}, element('p.muted', {}, words), files, how),
    );
}

/** @param {Status} status @param {FullResult} result */
function detailSection(status, result) {
    const { run, evidence } = result;
    /** @type {[string, Child][]} */
    const metrics = Object.entries(result.metrics).map(([name, { value, unit }]) => [
        inWords(name),
        formatQuantity(value, unit),
    ]);
    const [build, kernel, wall] = [result.build_ns, result.kernel_ns, result.wall_ns].map(formatDuration);
    const what = facts([
        ['Variant', result.variant],
        ['Phase', result.phase],
        ['Signature', code(result.signature)],
        ['Launch', code(evidence.launch)],
        ['Options', code(evidence.options)],
        ['Checked', plural(result.values_checked, 'value')],
        ['Times', `build ${build}, kernel ${kernel}, wall ${wall}`],
        ...metrics,
    ]);
    const where = facts([
        ['Device', deviceLink(status, run.device)],
        ...cardFacts(run.device),
        ['Driver', run.device.driver],
        ['Run', link(runUrl(run.id), `${run.id} (${run.profile})`)],
        ['Finished', fullTime(run.finished, status.now)],
        ['Seed', code(run.seed)],
    ]);
    const watched = status.devices.some(({ id }) => id === run.device.id);
    const view = { open: familyOf(result.check), check: result.check, ...periodAround(run.finished, status.now) };
    const history = watched && link(deviceUrl(run.device.id, view), 'This check over time');
    return section('Details', history, element('div.panel.summary', {}, what, where));
}

/** @param {Status} status @param {Route} route @returns {Promise<View>} */
export async function resultView(status, route) {
    const result = await getResult(status, route.id).catch((/** @type {Error} */ error) => error);
    if (result instanceof Error) return loadErrorView('result', route.id, result);
    const { id, check, outcome, message, evidence, run } = result;
    const label = resultLabel(result);
    const boxes = element('div.boxes', { 'data-key': 'answers' }, ...answers(status, result));
    // For a generated kernel, the reduced source is the main evidence.
    const generated = isGenerated(result);
    return {
        title: `${check}: ${label}`,
        content: [
            breadcrumbs(
                deviceLink(status, run.device),
                link(runUrl(run.id), `Run ${run.id}`),
                `Result ${id}`,
            ),
            verdict(
                label,
                `${check} ${outcomeWords(label)}`,
                message,
                result.replay && replayButton(result, status.devices),
                reproducerLink(result),
            ),
            nextStep(openIncidentOf(status, result) ?? {}),
            ...(generated ? [sourceSection(result), wrongValues(evidence), boxes] : [boxes, wrongValues(evidence)]),
            replaySection(status, result.replays),
            logSection('Build log', evidence.build_log),
            logSection('What the driver printed', evidence.stderr),
            isFault(outcome) && reportSection(result),
            !generated && sourceSection(result),
            variantSection(evidence),
            detailSection(status, result),
        ],
    };
}
