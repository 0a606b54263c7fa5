/** The daemon with a database that is foreign, locked, old or damaged. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { HOUR, movableClock } from './support/clock.js';
import { refusal, startDaemon } from './support/daemon.js';
import { driversEnvironment, faultLayer, sourceDir, temporaryFolder } from './support/programs.js';

/** @param {string} stateDir */
const databaseIn = (stateDir) => path.join(stateDir, 'gpuvet.db');

/** @param {string} stateDir @param {string} script */
const sqlite = (stateDir, script) =>
    execFileSync('sqlite3', ['-bail', '-cmd', '.timeout 60000', databaseIn(stateDir)], { input: script });

/** @returns {string} a state directory with the sample database */
function sampleState() {
    const stateDir = temporaryFolder();
    sqlite(stateDir, fs.readFileSync(path.join(sourceDir, 'tests/fixtures/format-3.sql'), 'utf8'));
    return stateDir;
}

/** @param {string} stateDir @param {RegExp} expected */
async function assertRefusedUntouched(stateDir, expected) {
    const before = fs.readFileSync(databaseIn(stateDir));
    assert.match(await refusal(1, { stateDir }), expected);
    assert.deepEqual(fs.readFileSync(databaseIn(stateDir)), before);
}

test("a newer release's database is refused and untouched, even with a log left by a crash", async () => {
    const stateDir = sampleState();
    sqlite(stateDir, '.dbconfig no_ckpt_on_close on\nPRAGMA journal_mode = WAL; PRAGMA user_version = 999;');
    assert.ok(fs.statSync(`${databaseIn(stateDir)}-wal`).size > 0);
    await assertRefusedUntouched(stateDir, /gpuvet\.db is from a newer release .*format 999.*; upgrade gpuvet/);
});

test('a database of a format that was never released is refused and untouched', async () => {
    for (const format of [1, 2]) {
        const stateDir = sampleState();
        sqlite(stateDir, `PRAGMA user_version = ${format};`);
        await assertRefusedUntouched(stateDir, new RegExp(`is from a development version .*format ${format},.*; move it away`));
    }
});

test("a file that is not gpuvet's database is refused and untouched", async () => {
    const foreign = temporaryFolder();
    sqlite(foreign, 'CREATE TABLE runs (distance); PRAGMA user_version = 1;');
    await assertRefusedUntouched(foreign, /gpuvet\.db is not a gpuvet database; move it away/);
});

test('an old pass is stale until the device is tested again', async (t) => {
    const layer = faultLayer({});
    const clock = movableClock(layer.env);
    const first = await startDaemon(t, clock);
    await first.statusWhen((status) => status.state === 'ok');
    await first.stop();
    clock.advance(2 * HOUR);
    layer.change({ faults: ['hang'] });
    const daemon = await startDaemon(t, { env: clock.env, stateDir: first.stateDir });
    const status = await daemon.get('status');
    assert.deepEqual([status.state, status.devices[0].last_run.outcome], ['stale', 'pass']);
    assert.equal((await daemon.request('/api/v1/health')).status, 503);
});

test('a locked database is reported while testing and serving go on', async (t) => {
    const daemon = await startDaemon(t, { args: ['--interval', '200ms'] });
    await daemon.runsWhenAtLeast(1);
    const holder = spawn('sqlite3', ['-bail', '-cmd', '.timeout 60000', databaseIn(daemon.stateDir)]);
    t.after(() => holder.kill());
    holder.stdin.write("BEGIN IMMEDIATE; SELECT 'held';\n");
    await once(holder.stdout, 'data');

    const status = await daemon.statusWhen((now) => !now.devices[0].last_run.id);
    assert.equal(status.state, 'ok');
    assert.match(status.problems[0], /cannot write to .*gpuvet\.db: database is locked; .*runs not stored: [1-9]/);
    const { runs } = await daemon.get('runs');

    holder.stdin.end();
    await daemon.runsWhenAtLeast(runs.length + 1);
    await daemon.statusWhen((now) => now.problems.length === 0);
    await daemon.logged(/the database can be written again/);
    assert.equal(daemon.log.match(/database is locked/g)?.length, 1);
});

test('a damaged run is a 503 that leaves the others readable', async (t) => {
    const stateDir = sampleState();
    sqlite(stateDir, "UPDATE runs SET outcome = 'p@ss' WHERE id = 1;");
    const daemon = await startDaemon(t, { stateDir, env: driversEnvironment() });
    const answer = await daemon.request('/api/v1/runs/1');
    assert.equal(answer.status, 503);
    assert.match(JSON.parse(answer.body).error, /run 1 is damaged; restore it from a backup/);
    assert.equal((await daemon.get('runs/2')).outcome, 'crash');
});
