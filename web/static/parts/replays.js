// The replays of a result, or of an incident's results.

import { resultUrl } from '../routes.js';
import { badge } from './badges.js';
import { deviceLink, link, relativeTime, scroller, section, table } from './widgets.js';

/** @import { Replay, Status } from "../types.js" */

/** @param {Status} status @param {Replay[]} replays */
export function replaySection(status, replays = []) {
    const rows = replays.map(({ result, replayed, device, at, outcome, known }) => ({
        key: result,
        cells: [
            link(resultUrl(result), `Result ${result}`),
            badge(known ? 'known' : outcome),
            deviceLink(status, device),
            link(resultUrl(replayed), `result ${replayed}`),
            relativeTime(at, status.now),
        ],
    }));
    const list = table(['Replay.unbroken', 'Outcome', 'Device.name', 'Of.optional', 'When.number'], rows);
    return rows.length > 0 && section('Replays', 'The same check with the same seed', scroller('Replays', list));
}
