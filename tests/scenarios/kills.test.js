/**
 * SIGKILL at random moments loses nothing that the API has shown.
 * GPUVET_TEST_KILLS says how many, and GPUVET_TEST_SEED when.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Daemon, eventually, startDaemon } from './support/daemon.js';
import { poclEnvironment, temporaryFolder } from './support/programs.js';

const KILLS = Number(process.env.GPUVET_TEST_KILLS ?? 15);
const SEED = process.env.GPUVET_TEST_SEED ?? '1';

/**
 * @param {number} kill its number
 * @returns {number} from 0 to 1, the same for each seed and kill
 */
function randomFraction(kill) {
    return createHash('sha256').update(`${SEED} ${kill}`).digest().readUInt32BE() / 2 ** 32;
}

/**
 * Adds the runs that are new, whole.
 * @param {Daemon} daemon
 * @param {Map<number, unknown>} shown
 */
async function collect(daemon, shown) {
    const { runs } = await daemon.get('runs?limit=10');
    for (const { id } of runs) if (!shown.has(id)) shown.set(id, await daemon.get(`runs/${id}`));
}

/**
 * Reads for as long as the daemon lives, so that a kill may come just after an answer.
 * @param {Daemon} daemon
 * @param {Map<number, unknown>} shown
 */
async function collectUntilKilled(daemon, shown) {
    try {
        for (;;) await Promise.all([collect(daemon, shown), sleep(5)]);
    } catch (error) {
        if (!daemon.stopped) throw error;
    }
}

test(`every result that was shown outlives ${KILLS} random SIGKILLs`, async (t) => {
    const options = { stateDir: temporaryFolder(), env: poclEnvironment(), args: ['--interval', '10ms'] };
    const database = path.join(options.stateDir, 'gpuvet.db');
    /** @type {Map<number, unknown>} */
    const shown = new Map();
    for (let kill = 0; kill < KILLS; kill++) {
        if (kill % 3 === 0) {
            // While it starts: creating the file, replaying the log, loading, tidying.
            const daemon = new Daemon(options);
            await sleep(randomFraction(kill) * 100);
            await daemon.stop('SIGKILL');
            continue;
        }
        const daemon = await startDaemon(t, options);
        await collect(daemon, shown);
        const before = shown.size;
        const reading = collectUntilKilled(daemon, shown);
        await Promise.race([reading, eventually(() => shown.size > before, () => daemon.log)]);
        await sleep(randomFraction(kill) * 250);
        await daemon.stop('SIGKILL');
        await reading;
        // Read-only, so that replaying the log is left to the next daemon.
        const checks = 'PRAGMA integrity_check; PRAGMA foreign_key_check;';
        assert.equal(execFileSync('sqlite3', ['-readonly', database, checks], { encoding: 'utf8' }), 'ok\n');
    }

    const daemon = await startDaemon(t, { ...options, args: [] });
    assert.ok(shown.size > 0);
    for (const [id, run] of shown) assert.deepEqual(await daemon.get(`runs/${id}`), run);
    assert.deepEqual(fs.readdirSync(options.stateDir).filter((name) => name.includes('corrupt')), []);
    t.diagnostic(`${shown.size} runs were shown`);
});
