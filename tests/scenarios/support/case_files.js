/** The folder in which a daemon's worker keeps the faults of generated kernels, while its run still goes on. */
import fs from 'node:fs';
import path from 'node:path';
import { eventually } from './daemon.js';

/**
 * Until one more is reduced, cannot be, or has not repeated. One that is still being reduced is kept there too.
 * @param {import('./daemon.js').Daemon} daemon
 * @param {number} [earlier] how many it has from other runs
 */
export async function awaitSettledFault(daemon, earlier = 0) {
    const shelf = path.join(daemon.stateDir, 'findings');
    /** @type {(name: string) => boolean} */
    const isDone = (name) => name.endsWith('.json') && /"reduced":true|"repeatable":false|"needs_earlier_runs"/.test(fs.readFileSync(path.join(shelf, name), 'utf8'));
    await eventually(() => fs.existsSync(shelf) && fs.readdirSync(shelf).filter(isDone).length > earlier, () => daemon.log);
}
