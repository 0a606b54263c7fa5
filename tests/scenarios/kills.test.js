/** SIGKILL at random moments loses nothing that the API has shown. GPUVET_TEST_KILLS says how many. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Daemon, eventually, startDaemon } from './support/daemon.js';
import { poclEnvironment, temporaryFolder } from './support/programs.js';

const KILLS = Number(process.env.GPUVET_TEST_KILLS ?? 15);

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
            await sleep(Math.random() * 100);
            await daemon.stop('SIGKILL');
            continue;
        }
        const daemon = await startDaemon(t, options);
        await collect(daemon, shown);
        const before = shown.size;
        const reading = collectUntilKilled(daemon, shown);
        await Promise.race([reading, eventually(() => shown.size > before, () => daemon.log)]);
        await sleep(Math.random() * 250);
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
