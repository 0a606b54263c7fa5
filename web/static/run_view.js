// One stored run with all its results.

import { getChecks, getRun, Refusal } from './api.js';
import { element } from './dom.js';
import { formatDuration, formatRelative, formatTally, formatTime, runLabel } from './format.js';
import { resultList } from './results.js';
import { deviceUrl } from './routes.js';
import { breadcrumbs, code, deadEnd, facts, section, verdict } from './widgets.js';

/** @import { Check, FullRun, Status, View } from "./types.js" */

/** @param {FullRun} run @param {Check[]} checks @param {string} now @returns {View} */
function describe(run, checks, now) {
    const what = facts([
        ['Device', run.device.name],
        ['Driver', run.device.driver],
        ['Profile', `${run.profile}, gpuvet ${run.version}`],
        ['Cause', run.cause?.replace('_', ' ')],
    ]);
    const when = facts([
        ['Finished', `${formatTime(run.finished)} (${formatRelative(run.finished, now)})`],
        ['Took', formatDuration(run.wall_ns)],
        ['Seed', code(run.seed)],
    ]);
    return {
        title: `Run ${run.id}`,
        content: [
            breadcrumbs([run.device.name, deviceUrl(run.device.id)]),
            verdict(runLabel(run), `Run ${run.id}: ${runLabel(run)}`, element('p', {}, formatTally(run.counts))),
            element('div.panel.halves', {}, what, when),
            section('Results', element('a', { href: `api/v1/runs/${run.id}` }, 'as JSON'), resultList(run, checks)),
        ],
    };
}

/** @param {Status} status @param {string} id @returns {Promise<View>} */
export async function runView(status, id) {
    const answers = await Promise.all([getRun(id), getChecks(status)]).catch((/** @type {Error} */ error) => error);
    if (Array.isArray(answers)) return describe(...answers, status.now);
    if (answers instanceof Refusal && answers.status === 404)
        return deadEnd('No such run', `The daemon has no run ${id} in its history.`);
    return deadEnd(`Run ${id} cannot be read`, answers.message);
}
