/** What the daemon must not lose: to a damaged database, a full disk, a restart or a clock that jumps. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { DAY, movableClock } from './support/clock.js';
import { card, eventually, startDaemon } from './support/daemon.js';
import { buildDir, execute, faultLayer, gpuvet, temporaryFolder } from './support/programs.js';

/** @import { Daemon } from './support/daemon.js' */

/** @param {Daemon} daemon */
const databaseOf = (daemon) => path.join(daemon.stateDir, 'gpuvet.db');

/** @param {Daemon} daemon @param {...string} args */
const ask = (daemon, ...args) => execute(gpuvet, [...args, '--url', daemon.url, '--state-dir', daemon.stateDir]);

/** @type {Record<string, (file: string) => void>} */
const losses = {
    corrupt: (file) => fs.writeFileSync(file, Buffer.alloc(8192, 'x')),
    empty: (file) => fs.truncateSync(file),
    deleted: (file) => fs.rmSync(file),
};

for (const [name, lose] of Object.entries(losses))
    test(`an incident and a hold outlive a database that is ${name}, and the loss must be acknowledged`, async (t) => {
        const layer = faultLayer({ devices: [card(1), card(2)], faults: [{ name: 'crash', device: 0 }] });
        const told = path.join(temporaryFolder(), 'told');
        const options = { env: layer.env, args: ['--notify-command', `tee -a ${told}`] };
        const first = await startDaemon(t, options);
        const bad = (await first.statusWhen(({ devices }) => devices.length === 2 && devices.every((each) => each.last_run))).devices[0];
        await first.command('pause', { hold: 'job', devices: 'Card 2' });
        await first.stop();
        lose(databaseOf(first));

        layer.change({ devices: [card(1), card(2)] });
        const daemon = await startDaemon(t, { ...options, stateDir: first.stateDir });
        const status = await daemon.get('status');
        assert.deepEqual([status.state, status.devices[0].incidents[0].id, status.holds[0].name], ['failing', bad.incidents[0].id, 'job']);
        await eventually(() => fs.existsSync(told) && fs.readFileSync(told, 'utf8').includes('records were lost'));
        await daemon.command('clear', { devices: 'all', note: 'Mended.' });
        await daemon.deviceWhen((device) => device.state === 'ok', 'Card 1');
        const { runs } = await daemon.get('runs');
        assert.ok(runs.every((run) => run.device.id === bad.id && run.id > bad.last_run.id), 'the held card rests, and no id is reused');
        await daemon.stop();

        const next = await startDaemon(t, { ...options, stateDir: first.stateDir });
        await next.statusWhen(({ drivers }) => drivers[0]?.state === 'ok');
        const health = await execute(gpuvet, ['health', '--url', next.url]);
        assert.deepEqual([health.status, (await next.request('/api/v1/health')).status], [3, 503]);
        assert.match(health.stdout, /^UNKNOWN: records were lost/);
        assert.equal((await ask(next, 'acknowledge')).status, 0);
        assert.equal((await next.get('status')).state, 'ok');
    });

test('a baseline outlives the database, and so do a slow speed and its acceptance', async (t) => {
    const gpu = fakeCard({ faults: ['steady'] });
    const options = { env: gpu.env, checks: ['throughput.fp64'] };
    let daemon = await startDaemon(t, options);
    const loseDatabase = async () => {
        await daemon.stop();
        fs.rmSync(databaseOf(daemon));
        daemon = await startDaemon(t, { ...options, stateDir: daemon.stateDir });
        await daemon.statusWhen(({ drivers }) => drivers[0]?.state === 'ok');
    };
    await daemon.statusWhen((status) => status.state === 'ok');
    for (let i = 0; i < 4; i++) await daemon.runNow();
    await loseDatabase();

    gpu.change({ faults: ['steady', { name: 'slow', factor: 1 / 0.9 }] });
    for (let i = 0; i < 3; i++) await daemon.runNow();
    await loseDatabase();

    assert.equal((await daemon.command('accept', { devices: 'all' })).baselines.length, 1);
    await loseDatabase();

    assert.equal((await daemon.command('accept', { devices: 'all', undo: true })).baselines.length, 1);
});

/**
 * @param {import('node:test').TestContext} t
 * @param {Daemon} daemon
 */
async function fillDisk(t, daemon) {
    // Workers inherit the limit, so the log must first outgrow any file that a driver writes. A reader keeps it long.
    const sqlite = ['-bail', '-cmd', '.timeout 60000', databaseOf(daemon)];
    const reader = spawn('sqlite3', sqlite);
    t.after(() => reader.kill());
    reader.stdin.write('BEGIN; SELECT count(*) FROM runs;\n');
    await once(reader.stdout, 'data');
    execFileSync('sqlite3', [...sqlite, `CREATE TABLE ballast AS SELECT zeroblob(${2 ** 23}); DROP TABLE ballast;`]);
    execFileSync('prlimit', [`--pid=${daemon.process.pid}`, `--fsize=${2 ** 23}:`]);
}

test('on a full disk a wrong answer is still shown, and its incident and a hold outlive a restart', async (t) => {
    const layer = faultLayer({});
    const daemon = await startDaemon(t, { env: layer.env });
    await daemon.statusWhen((status) => status.state === 'ok');
    await fillDisk(t, daemon);

    layer.change({ faults: ['flipped_bit'] });
    const triggered = await ask(daemon, 'trigger', '--wait');
    assert.equal(triggered.status, 1, triggered.stderr);
    assert.match(triggered.stdout, /barrier\.local_exchange[^]*expected/);
    const { problems, devices: [{ incidents }] } = await daemon.get('status');
    assert.match(problems[0], /cannot write to .*free space.*runs not stored: [1-9]/);
    assert.deepEqual((await daemon.get('incidents')).incidents, []);
    assert.match((await daemon.get(`incidents/${incidents[0].id}`)).faults[0].message, /expected/);
    await daemon.command('pause', {});
    await daemon.stop();

    const next = await startDaemon(t, { env: layer.env, stateDir: daemon.stateDir });
    const { state, holds, lost_records: lost } = await next.get('status');
    assert.deepEqual([state, holds.length], ['failing', 1]);
    assert.match(lost.reason, /a run with a fault .* could not be stored/);
    await eventually(async () => (await next.get('incidents?state=open')).incidents.length === 1);
});

test('on a full disk a command is in the recovery copy before it is answered', async (t) => {
    const layer = faultLayer({});
    const daemon = await startDaemon(t, { env: layer.env });
    await daemon.statusWhen((status) => status.state === 'ok');
    await fillDisk(t, daemon);
    layer.change({ faults: ['flipped_bit'] });
    await ask(daemon, 'trigger', '--wait');
    // Each rerun is another lost record.
    await daemon.deviceWhen(({ activity, incidents }) => activity === 'idle' && incidents[0]?.cause);
    await daemon.command('acknowledge', {});
    await daemon.stop('SIGKILL');

    const next = await startDaemon(t, { env: layer.env, stateDir: daemon.stateDir });
    const { state, lost_records: lost } = await next.get('status');
    assert.deepEqual([state, lost], ['failing', null]);
});

test('a command is answered once it is stored, even if the disk never catches up with the readings', async (t) => {
    const { env } = fakeCard();
    const mark = path.join(temporaryFolder(), 'slow');
    const slowDisk = {
        LD_PRELOAD: path.join(buildDir, 'tests/fakes/slow_disk.so'),
        GPUVET_SLOW_DISK: mark,
        ASAN_OPTIONS: `${env.ASAN_OPTIONS}:verify_asan_link_order=0`,
    };
    const daemon = await startDaemon(t, { env: { ...env, ...slowDisk }, args: ['--watch-interval', '100ms', '--deep', 'never'] });
    await daemon.statusWhen(({ state }) => state === 'ok');
    fs.writeFileSync(mark, '');
    await daemon.command('pause', { devices: 'all', hold: 'job-1' });
    const stored = execFileSync('sqlite3', ['-cmd', '.timeout 60000', databaseOf(daemon), 'SELECT json FROM settings']);
    assert.match(String(stored), /job-1/);
    fs.rmSync(mark);
});

test('a clock that jumps neither ends a hold, nor stretches one, nor deletes the history', async (t) => {
    const clock = movableClock(faultLayer({}).env);
    const first = await startDaemon(t, clock);
    const { last_run: run } = await first.deviceWhen((device) => device.state === 'ok');
    /** @param {Daemon} daemon */
    const names = async (daemon) => (await daemon.get('status')).holds.map(({ name }) => name);
    await first.command('pause', { hold: 'long', for: '12h' });
    clock.advance(365 * DAY);
    await first.command('pause', { hold: 'short', for: '1s' });
    clock.advance(-365 * DAY);
    assert.ok((await names(first)).includes('long'));
    await first.statusWhen(({ holds }) => holds.length === 1);
    await first.stop();

    clock.advance(365 * DAY);
    const daemon = await startDaemon(t, { env: clock.env, stateDir: first.stateDir });
    const { holds: [hold], now } = await daemon.get('status');
    assert.deepEqual([hold.name, Math.round((Date.parse(hold.until) - Date.parse(now)) / 3600_000)], ['long', 12]);
    assert.equal((await daemon.get(`runs/${run.id}`)).outcome, 'pass');
});

test('triggered runs, the one in progress too, outlive a restart', async (t) => {
    const layer = faultLayer({});
    const first = await startDaemon(t, { env: layer.env, args: ['--timeout', '1h'] });
    await first.statusWhen((status) => status.state === 'ok');
    layer.change({ faults: ['hang'] });
    for (const seed of ['0x1', '0x2']) await first.command('runs', { seed }, 202);
    await eventually(() => layer.notes().includes('hang'));
    await first.stop();

    layer.change({});
    const daemon = await startDaemon(t, { env: layer.env, stateDir: first.stateDir });
    const runs = await daemon.runsWhenAtLeast(4);
    assert.deepEqual(runs.filter((run) => run.cause === 'trigger').map((run) => Number(run.seed)), [2, 1]);
});
