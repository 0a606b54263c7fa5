// A device in brief: its card on the overview, and the pieces that its page shares.

import { element } from '../dom.js';
import { formatCount, formatQuantity, plural } from '../format.js';
import { deviceUrl, incidentUrl, runUrl } from '../routes.js';
import { actionName, causeWords } from './advice.js';
import { appearance, badge, marked, sign } from './badges.js';
import { incidentLabel, incidentWords } from './incidents.js';
import { runStrip, tally } from './runs.js';
import { facts, link, relativeTime, placeOf } from './widgets.js';

/** @import { Child } from "../dom.js" */
/** @import { Device, Run, Sensors } from "../types.js" */

/** Only the sensors that could be read. @param {Sensors} sensors @returns {[string, string][]} */
export function sensorReadings(sensors = {}) {
    const { temperature_c: heat, power_w: power, power_limit_w: limit, core_mhz: core, memory_mhz: memory } = sensors;
    const { ecc_corrected: mended, ecc_uncorrected: lost, pcie_generation: generation, pcie_width: width } = sensors;
    /** @type {[string, string | false][]} */
    const readings = [
        ['Temperature', heat !== undefined && formatQuantity(heat, '°C')],
        ['Power', power !== undefined && `${Math.round(power)}${limit ? ` / ${Math.round(limit)}` : ''} W`],
        ['Core clock', core !== undefined && formatQuantity(core, 'MHz')],
        ['Memory clock', memory !== undefined && formatQuantity(memory, 'MHz')],
        ['ECC corrected', mended !== undefined && formatCount(mended)],
        ['ECC uncorrected', lost !== undefined && formatCount(lost)],
        ['PCIe', width !== undefined && `${generation ? `gen ${generation} ` : ''}×${width}`],
    ];
    return readings.flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/** @param {[string, Child][]} readings */
export function gauges(readings) {
    const items = readings.map(([name, value]) =>
        element('div', {}, element('dt', {}, name), element('dd', {}, value)),
    );
    return items.length > 0 && element('dl.gauges', { 'data-key': 'gauges' }, ...items);
}

/** @param {Run | null} run @param {string} now */
function lastRun(run, now) {
    if (!run) return 'never';
    const when = relativeTime(run.finished, now);
    // A run that could not be stored has no id, and so no page.
    const words = element('span', {}, when, run.slice ? ' (a slice)' : run.profile !== 'quick' && ` (${run.profile})`);
    return element('span.last-run', {}, run.id ? link(runUrl(run.id), words) : words, tally(run.counts));
}

/** @param {NonNullable<Device["progress"]>} progress @param {string | null} purpose of the run */
function liveProgress({ done, total, check, phase }, purpose) {
    const step = [check, phase].filter(Boolean).join(', ');
    const bar = element(
        'span.live',
        {},
        element('progress', { max: total, value: done, 'aria-label': 'Checks done' }),
        element('span', { title: step }, `${done} of ${total}`, step && `: ${step}`),
    );
    return element('span', {}, purpose, bar);
}

/** @param {string} time @param {string} now */
export function dueTime(time, now) {
    return Date.parse(time) > Date.parse(now) ? relativeTime(time, now) : 'due now';
}

/** @param {Device} device @param {string} now */
function nextRun({ activity, activity_reason: reason, next_run: next }, now) {
    if (activity === 'running') return `starting ${reason ?? ''}`;
    if (activity !== 'idle') return element('span', {}, marked(activity, activity), reason && ` ${reason}`);
    return next ? dueTime(next, now) : 'not scheduled';
}

/**
 * What it has done last, is doing, and will do next.
 * @param {Device} device @param {string} now @returns {[string, Child][]}
 */
export function scheduleFacts(device, now) {
    return [
        ['Last run', lastRun(device.last_run, now)],
        device.progress
            ? ['Running', liveProgress(device.progress, device.activity_reason)]
            : ['Next run', nextRun(device, now)],
        ['Queued', device.queued > 0 && plural(device.queued, 'run')],
    ];
}

/** @param {Device} device @param {string} now */
function incidentLine(device, now) {
    const incident = device.incidents.find(({ action }) => action === device.action) ?? device.incidents[0];
    if (!incident) return null;
    const { id, opened, cause } = incident;
    const others = device.incident_count - 1;
    const details = element(
        'small',
        {},
        `Incident ${id}, opened `,
        relativeTime(opened, now),
        others > 0 && `, and ${others} more`,
        cause && `. ${causeWords(cause)}`,
    );
    const words = element('span', {}, element('strong', {}, incidentWords(incident)), details);
    const label = incidentLabel(incident);
    return element(`a.callout.${appearance(label).tone}`, { href: incidentUrl(id), 'data-key': id }, sign(label), words);
}

/** @param {Device} device */
function findingsLine({ id, findings = [] }) {
    const count = findings.filter((finding) => finding.state === 'open').length;
    const words = element('span', {}, `${plural(count, 'driver bug')} found by generated kernels`);
    return (
        count > 0 &&
        element('a.callout.warning', { href: deviceUrl(id), 'data-key': 'findings' }, sign('finding'), words)
    );
}

/** @param {Device} device @param {Run[]} history @param {string} now */
export function card(device, history, now) {
    const { id, name, state, reason, driver } = device;
    const heading = element('h3', {}, element('a.quiet', { href: deviceUrl(id) }, name));
    const identity = element(
        'p.identity',
        {},
        element('span', {}, placeOf(device)),
        element('span', {}, driver ?? 'no driver'),
    );
    return element(
        `article.panel.card.${appearance(state).tone}`,
        { 'data-key': id },
        element('div.title', {}, heading, badge(state), identity),
        actionName(device) && element('p.action', { title: device.advice ?? false }, actionName(device)),
        element('p.reason', { title: reason }, reason),
        incidentLine(device, now),
        findingsLine(device),
        ...device.notices.map((words) => element('p.remark', {}, words)),
        element(
            'div.foot',
            { 'data-key': 'foot' },
            gauges(sensorReadings(device.sensors).slice(0, 3)),
            facts(scheduleFacts(device, now)),
            runStrip(history, now),
        ),
    );
}
