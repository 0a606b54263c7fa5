/** The daemon's life: its schedule, faults, signals and restarts. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { card, eventually, isAlive, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, faultLayer, temporaryFolder } from './support/programs.js';

/** @param {any} status @param {string} name */
const named = (status, name) => status.devices.find((/** @type {any} */ device) => device.name === name);

test('a device runs at start and at each interval, with a fresh seed, one run at a time', async (t) => {
    const daemon = await startDaemon(t, { args: ['--interval', '20ms'] });
    const runs = await daemon.runsWhenAtLeast(3);
    assert.deepEqual(new Set(runs.map((run) => run.outcome)), new Set(['pass']));
    assert.equal(new Set(runs.map((run) => run.seed)).size, runs.length);
    runs.slice(1).forEach((earlier, i) => assert.ok(earlier.finished <= runs[i].started));
    assert.equal((await daemon.get('status')).state, 'ok');
    assert.match(daemon.log, /pocl-cpu-0 is ok after a quick run of .*: 1 check passed/);
});

test('a later device waits for its place in the stagger', async (t) => {
    const { env } = faultLayer({ devices: [card(1), card(2)] });
    const daemon = await startDaemon(t, { env, args: ['--interval', '1h', '--stagger', '10m'] });
    const status = await daemon.statusWhen((now) => named(now, 'Card 1')?.state === 'ok');
    const [first, second] = [named(status, 'Card 1'), named(status, 'Card 2')];
    assert.deepEqual([status.state, second.activity, second.last_run], ['untested', 'idle', null]);
    const minutesAfterFirstRun = (/** @type {any} */ device) =>
        Math.round((Date.parse(device.next_run) - Date.parse(first.last_run.started)) / 60_000);
    assert.deepEqual([minutesAfterFirstRun(second), minutesAfterFirstRun(first)], [10, 60]);
});

test('history, state and port outlive a restart', async (t) => {
    const layer = faultLayer({ faults: ['flipped_bit'] });
    const before = await startDaemon(t, { env: layer.env });
    const failing = await before.statusWhen((status) => status.devices[0]?.incidents[0]?.cause);
    assert.match(failing.devices[0].reason, new RegExp(`^fail in ${CHEAP_CHECK}: .+`));
    const run = await before.get('runs/1');
    await before.stop();

    // With the driver silent, only the stored run can give the state.
    layer.change({ faults: ['hang_listing'] });
    const again = { env: layer.env, stateDir: before.stateDir, args: ['--listen', new URL(before.url).host] };
    const silent = await startDaemon(t, again);
    const { state, devices } = await silent.get('status');
    assert.deepEqual([state, devices[0].reason], ['failing', failing.devices[0].reason]);
    assert.deepEqual(devices[0].last_run, failing.devices[0].last_run);
    assert.deepEqual(await silent.get('runs/1'), run);
    await silent.stop('SIGINT');

    layer.change({});
    const mended = await startDaemon(t, again);
    const device = await mended.deviceWhen((each) => each.last_run.outcome === 'pass');
    assert.equal(device.state, 'failing');
    assert.deepEqual(await mended.get('runs/1'), run);
});

test('one device hangs and one crashes while a third and HTTP carry on', async (t) => {
    const faults = [{ name: 'hang', device: 0 }, { name: 'crash', device: 1 }];
    const layer = faultLayer({ devices: [card(1), card(2), card(3)], faults });
    const daemon = await startDaemon(t, { env: layer.env, args: ['--interval', '500ms', '--timeout', '1h'] });
    const healthy = named(await daemon.statusWhen((now) => named(now, 'Card 3')?.state === 'ok'), 'Card 3');
    await daemon.runsWhenAtLeast(3, `device=${healthy.id}&outcome=pass`);
    await eventually(() => layer.notes().includes('hang'));

    const status = await daemon.statusWhen((now) => now.state === 'failing');
    const [crashing, hanging] = status.devices;
    assert.deepEqual(status.devices.map((/** @type {any} */ each) => each.name), ['Card 2', 'Card 1', 'Card 3']);
    assert.match(crashing.reason, new RegExp(`^crash in ${CHEAP_CHECK}: .*SIGSEGV in the launch phase`));
    assert.deepEqual([hanging.state, hanging.activity], ['untested', 'running']);
    assert.deepEqual(hanging.progress, { done: 0, total: 1, check: CHEAP_CHECK, phase: 'launch' });
    assert.equal(layer.notes().filter((note) => note === 'hang').length, 1, 'it got no second worker');
    assert.equal((await daemon.request('/api/v1/health')).status, 503);
    assert.equal((await daemon.request('/healthz')).status, 200);
});

test('a hang becomes a timeout, and the next check still runs', async (t) => {
    const checks = [OTHER_CHEAP_CHECK, CHEAP_CHECK];
    // The driver's cache must be warm, so that only the hang can pass the limit.
    await (await startDaemon(t, { checks })).runsWhenAtLeast(1);
    const { env } = faultLayer({ faults: [{ name: 'hang', only: 'print_products' }] });
    const daemon = await startDaemon(t, { env, checks, args: ['--timeout', '6s'] });
    await daemon.statusWhen((status) => status.state === 'failing');
    const { results } = await daemon.get('runs/1');
    assert.deepEqual(
        results.map((/** @type {any} */ result) => [result.check, result.outcome, result.signature]),
        [[OTHER_CHEAP_CHECK, 'timeout', 'timeout:launch'], [CHEAP_CHECK, 'pass', null]],
    );
});

test('a known defect stays visible and leaves the device ok', async (t) => {
    const folder = temporaryFolder();
    const entry = ['[planted]', 'driver = Portable Computing Language', 'versions = any',
        `check = ${OTHER_CHEAP_CHECK}`, 'signature = crash:launch', 'note = Planted.'];
    fs.writeFileSync(path.join(folder, 'local.ini'), entry.join('\n'));
    const { env } = faultLayer({ faults: [{ name: 'crash', only: 'print_products' }] });
    const checks = [OTHER_CHEAP_CHECK, CHEAP_CHECK];
    const daemon = await startDaemon(t, { env, checks, args: ['--known-defects', folder] });
    const { devices } = await daemon.statusWhen((status) => status.devices[0]?.last_run);
    assert.deepEqual([devices[0].state, devices[0].reason], ['ok', '1 check passed, 1 known defect']);
    assert.deepEqual((await daemon.get('runs/1')).results[0].known, { id: 'planted', note: 'Planted.' });
});

test('a run that tests nothing is not green', async (t) => {
    const daemon = await startDaemon(t, faultLayer({ faults: ['held_elsewhere'] }));
    const status = await daemon.statusWhen((now) => now.devices[0]?.last_run);
    assert.deepEqual([status.state, status.devices[0].last_run.outcome], ['untested', 'busy']);
    assert.equal(status.devices[0].activity, 'busy');
});

test('stopping in the middle of a run ends the worker and stores no fault', async (t) => {
    const layer = faultLayer({ faults: ['hang'] });
    const daemon = await startDaemon(t, { env: layer.env, args: ['--timeout', '1h'] });
    await eventually(() => layer.notes().includes('hang'));
    const [worker] = daemon.workers();
    assert.ok(isAlive(worker));
    await daemon.stop();
    await eventually(() => !isAlive(worker));

    const next = await startDaemon(t, { env: layer.env, stateDir: daemon.stateDir });
    assert.deepEqual(await next.get('runs'), { runs: [] });
});

test("a shutdown that also kills the worker is not taken for the driver's crash", async (t) => {
    const layer = faultLayer({ faults: ['hang'] });
    const daemon = await startDaemon(t, { env: layer.env, args: ['--timeout', '1h'] });
    await eventually(() => layer.notes().includes('hang'));
    const [worker] = daemon.workers();
    // Frozen, it finds both events waiting when it wakes, the worker's death first.
    daemon.process.kill('SIGSTOP');
    process.kill(worker, 'SIGKILL');
    await eventually(() => !isAlive(worker));
    daemon.process.kill('SIGTERM');
    await daemon.stop('SIGCONT');

    const next = await startDaemon(t, { env: layer.env, stateDir: daemon.stateDir });
    assert.deepEqual(await next.get('runs'), { runs: [] });
});

test('after SIGKILL the lock and the port are free, and what was shown is still there', async (t) => {
    const daemon = await startDaemon(t, { args: ['--interval', '20ms'] });
    const [shown] = await daemon.runsWhenAtLeast(1);
    await daemon.stop('SIGKILL');
    const next = await startDaemon(t, { stateDir: daemon.stateDir, args: ['--listen', new URL(daemon.url).host] });
    assert.equal((await next.get(`runs/${shown.id}`)).seed, shown.seed);
});

test('SIGHUP and a closed log do not end the daemon', async (t) => {
    const daemon = await startDaemon(t, { args: ['--interval', '20ms'] });
    daemon.process.kill('SIGHUP');
    await daemon.logged(/the configuration is reloaded/);
    daemon.process.stderr.destroy();
    const { runs } = await daemon.get('runs');
    await daemon.runsWhenAtLeast(runs.length + 2);
    await daemon.stop();
});
