/** The installed tree, and its unit under a real systemd. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { CHEAP_CHECK, buildDir, execute, sourceDir, temporaryFolder } from './support/programs.js';

const CANNOT_BOOT = 77;

/** @param {string} target @param {string} stage */
const make = (target, stage) => execFileSync('make', ['-s', '-C', buildDir, target, `DESTDIR=${stage}`]);

/** @param {string} stage @param {string} name @returns {string[]} */
const find = (stage, name) =>
    execFileSync('find', [stage, '-type', 'f', '-name', name], { encoding: 'utf8' }).split('\n').filter(Boolean);

/** @returns {{stage: string, unit: string, configuration: string}} */
function install() {
    const stage = temporaryFolder();
    make('install', stage);
    const configuration = find(stage, 'gpuvet.ini').find((file) => !file.includes('/doc/'));
    return { stage, unit: find(stage, 'gpuvet.service')[0], configuration: configuration ?? assert.fail() };
}

test("installing and uninstalling keep the user's configuration and nothing else", () => {
    const { stage, configuration } = install();
    make('uninstall', stage);
    assert.deepEqual(find(stage, '*'), []);

    fs.writeFileSync(configuration, '[schedule]\ninterval = 7m\n');
    make('install', stage);
    make('uninstall', stage);
    assert.deepEqual(find(stage, '*'), [configuration]);
    assert.equal(fs.readFileSync(configuration, 'utf8'), '[schedule]\ninterval = 7m\n');
});

const withoutAnalyze = Boolean(spawnSync('systemd-analyze', ['--version']).error) && 'systemd is not installed';

test("the unit's exposure is at most 3.0", { skip: withoutAnalyze }, async () => {
    const rating = await execute('systemd-analyze', ['security', '--offline=true', '--threshold=30', install().unit]);
    assert.equal(rating.status, 0, rating.stdout + rating.stderr);
});

test('under systemd the unit is ready, unprivileged, testing, watched and stops cleanly', async (t) => {
    const { stage, configuration } = install();
    fs.writeFileSync(configuration, `[tests]\ndevices = pocl-cpu-0\ncheck = ${CHEAP_CHECK}\n`);
    const dropIns = path.join(stage, 'etc/systemd/system/gpuvet.service.d');
    fs.mkdirSync(dropIns, { recursive: true });
    const settings = ['[Service]', 'WatchdogSec=3s', 'RestartSec=100ms', 'Environment=OCL_ICD_VENDORS=libpocl.so.2',
        // LeakSanitizer needs ptrace, which the unit denies.
        'Environment=ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0'];
    fs.writeFileSync(path.join(dropIns, 'test.conf'), settings.join('\n'));

    const scripts = path.join(sourceDir, 'tests/systemd');
    const boot = await execute(path.join(scripts, 'boot'), [stage, path.join(scripts, 'exercise-unit')]);
    if (boot.status === CANNOT_BOOT) return t.skip(boot.stderr.trim().split('\n').pop());
    assert.equal(boot.status, 0, boot.stdout + boot.stderr);

    const { status, groups, ...seen } = Object.fromEntries(
        [...boot.stdout.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]),
    );
    assert.deepEqual(seen, {
        after_start: 'running',
        modprobe: 'root -u -c 0',
        user: 'gpuvet',
        capabilities: '0000000000000000',
        verdict: 'ok: pocl-cpu-0 is ok: 1 check passed',
        restarts_while_alive: '0',
        restarts_once_frozen: '1',
        result: 'success',
        left_running: '0',
        state_files: 'gpuvet.db gpuvetd.lock',
    }, boot.stdout + boot.stderr);
    assert.deepEqual(groups.split(',').sort(), ['gpuvet', 'render', 'video']);
    assert.equal(JSON.parse(status).devices[0].last_run.counts.pass, 1);
});
