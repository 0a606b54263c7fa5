/** `gpuvet backup`, restoring from one, and a daemon that finds its database corrupt. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startDaemon } from './support/daemon.js';
import { driversEnvironment, execute, gpuvet, sourceDir, temporaryFolder } from './support/programs.js';

/** @param {string} stateDir */
const databaseIn = (stateDir) => path.join(stateDir, 'gpuvet.db');

/** @param {string} file @param {string} stateDir */
const backup = (file, stateDir) => execute(gpuvet, ['backup', file, '--state-dir', stateDir]);

/** @returns {string} a state directory with the sample database */
function sampleState() {
    const stateDir = temporaryFolder();
    const input = fs.readFileSync(path.join(sourceDir, 'tests/fixtures/format-3.sql'));
    execFileSync('sqlite3', ['-bail', databaseIn(stateDir)], { input });
    return stateDir;
}

/** @returns {string} one whose second page, which holds the devices' descriptions, is garbage */
function corruptState() {
    const stateDir = sampleState();
    fs.writeFileSync(databaseIn(stateDir), fs.readFileSync(databaseIn(stateDir)).fill(0x5a, 4096, 8192));
    return stateDir;
}

/** @param {import('./support/programs.js').Finished} finished @param {number} status @param {RegExp} expected */
function assertRefused(finished, status, expected) {
    assert.match(finished.stderr, /^gpuvet: [^\n]+\n$/);
    assert.match(finished.stderr, expected);
    assert.deepEqual([finished.status, finished.stdout], [status, '']);
}

test('a backup of a live database is one file, from which another daemon shows the same runs', async (t) => {
    const daemon = await startDaemon(t, { args: ['--interval', '10ms'] });
    const [{ id }] = await daemon.runsWhenAtLeast(2);
    const run = await daemon.get(`runs/${id}`);
    const stateDir = temporaryFolder();
    const finished = await backup(databaseIn(stateDir), daemon.stateDir);
    assert.deepEqual([finished.status, finished.stderr], [0, '']);
    assert.deepEqual(fs.readdirSync(stateDir), ['gpuvet.db']);
    await daemon.statusWhen((status) => status.devices[0].last_run.id > id);
    await daemon.stop();

    const restored = await startDaemon(t, { stateDir, env: driversEnvironment() });
    assert.deepEqual(await restored.get(`runs/${id}`), run);
});

test('a backup replaces nothing, and leaves nothing behind when it fails', async () => {
    const [stateDir, folder] = [sampleState(), temporaryFolder()];
    const file = path.join(folder, 'copy');
    const before = fs.readFileSync(databaseIn(stateDir));
    assertRefused(await execute(gpuvet, ['backup']), 2, /needs a file to write/);
    assertRefused(await backup(databaseIn(stateDir), stateDir), 3, /exists already; choose another name/);
    assertRefused(await backup(path.join(file, 'below'), stateDir), 3, /cannot write .*No such file/);
    assertRefused(await backup(file, folder), 3, /cannot read .*gpuvet\.db: .*--state-dir/);
    assertRefused(await backup(file, corruptState()), 3, /cannot copy .*malformed/);
    const onFullDisk = ['--fsize=20000', gpuvet, 'backup', file, '--state-dir', stateDir];
    assertRefused(await execute('prlimit', onFullDisk), 3, /check the disk and its free space/);
    assert.deepEqual(fs.readdirSync(folder), []);
    assert.deepEqual(fs.readFileSync(databaseIn(stateDir)), before);
});

test('a corrupt database is set aside whole and named, and testing goes on', async (t) => {
    const stateDir = corruptState();
    const before = fs.readFileSync(databaseIn(stateDir));
    const daemon = await startDaemon(t, { stateDir });
    const [run] = await daemon.runsWhenAtLeast(1);
    assert.deepEqual([run.id, run.outcome], [1, 'pass']);
    const [name] = await daemon.logged(/gpuvet\.db\.corrupt-[\d-]+/);
    assert.deepEqual(fs.readFileSync(path.join(stateDir, name)), before);
    assert.ok((await daemon.get('status')).problems.join().includes(name));
});
