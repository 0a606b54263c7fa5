/** The daemon does not hang with a GPU, and does not show old results as current. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { unkillableWorkers } from './support/card.js';
import { HOUR, movableClock } from './support/clock.js';
import { card, eventually, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, faultLayer } from './support/programs.js';

const checks = [OTHER_CHEAP_CHECK, CHEAP_CHECK];

/**
 * Kills a daemon whose worker hangs, and makes that look like the end of an earlier boot.
 * @param {import('node:test').TestContext} t
 * @param {import('./support/programs.js').Layer} layer
 * @param {string} fault
 * @param {string} [stateDir]
 * @returns {Promise<string>} its state directory
 */
async function goDown(t, layer, fault, stateDir) {
    const earlier = layer.notes().length;
    const daemon = await startDaemon(t, { env: layer.env, checks, stateDir, args: ['--timeout', '1h'] });
    await eventually(() => layer.notes().includes(fault, earlier));
    // A marker counts only for a device that is stored.
    const query = ['-cmd', '.timeout 60000', `${daemon.stateDir}/gpuvet.db`, 'SELECT id FROM devices'];
    await eventually(() => execFileSync('sqlite3', query).length);
    await daemon.stop('SIGKILL');
    const folder = path.join(daemon.stateDir, 'running');
    const [marker] = fs.readdirSync(folder);
    fs.renameSync(path.join(folder, marker), path.join(folder, marker.replace(/@.*@/, '@earlier@')));
    return daemon.stateDir;
}

// Most of these only wait.
describe('hangs', { concurrency: true }, () => {
    test('a worker that survives SIGKILL is named, also to pause, and gets no successor', async (t) => {
        const layer = faultLayer({ faults: ['hang'] });
        const { env, survivors, release } = unkillableWorkers(layer.env);
        t.after(release);
        const daemon = await startDaemon(t, { env, args: ['--timeout', '1h', '--interval', '100ms'] });
        await eventually(() => layer.notes().includes('hang'));
        const limits = fs.readFileSync(`/proc/${daemon.workers()[0]}/limits`, 'utf8');
        assert.match(limits, /^Max core file size +[01] +[01] /m, 'a worker dumps no core');
        const { stuck } = await daemon.command('pause', { devices: 'all' }, 409);
        assert.ok(survivors().includes(stuck[0].pid));
        await daemon.command('resume', {});
        const status = await daemon.get('status');
        assert.match(status.problems.join(), new RegExp(`pocl-cpu-0 .* \\(pid ${stuck[0].pid}\\) is stuck`));
        assert.deepEqual([status.devices[0].activity, status.devices[0].next_run], ['idle', null]);

        layer.change({});
        release();
        await daemon.statusWhen((now) => now.state === 'ok' && now.problems.length === 0);
        assert.equal(layer.notes().filter((note) => note === 'hang').length, 1);
    });

    test('a driver whose lister survives SIGKILL is not asked again', async (t) => {
        const layer = faultLayer({ faults: ['hang_listing'] });
        const { env, release } = unkillableWorkers(layer.env);
        t.after(release);
        const daemon = await startDaemon(t, { env, args: ['--driver-timeout', '2s', '--interval', '100ms'] });
        await daemon.statusWhen((status) => /hung while listing devices, and .* outlived SIGKILL/.test(status.problems));
        assert.equal(daemon.workers().length, 1);
    });

    test('a device that hangs in everything costs a few timeouts, and is backed off', async (t) => {
        const { env } = faultLayer({ faults: ['hang_building'] });
        const many = ['compiler.long_loop', 'memory.local', 'offset.global_id', 'indexing.ids', ...checks];
        const daemon = await startDaemon(t, { env, checks: many, args: ['--timeout', '3s', '--interval', '1h'] });
        const device = await daemon.deviceWhen((each) => each.last_run);
        assert.ok(device.last_run.counts.timeout <= 3 && device.last_run.counts.skip >= 3, JSON.stringify(device));
        assert.match(device.notices.join(), /keeps hanging/);
        assert.ok(Date.parse(device.next_run) - Date.parse(device.last_run.started) > 1.9 * HOUR * 1000);
    });

    test('a device whose run never ends goes stale', async (t) => {
        const layer = faultLayer({});
        const clock = movableClock(layer.env);
        const daemon = await startDaemon(t, { env: clock.env, args: ['--timeout', '1h'] });
        await daemon.statusWhen((status) => status.state === 'ok');
        layer.change({ faults: ['hang'] });
        await daemon.command('runs', {}, 202);
        clock.advance(HOUR + 5);
        assert.equal((await daemon.deviceWhen((device) => device.state === 'stale')).activity, 'running');
        assert.equal((await daemon.request('/api/v1/health')).status, 503);
    });
});

test('one power cut during a run quarantines nothing', async (t) => {
    const layer = faultLayer({ faults: [{ name: 'hang', only: 'local_exchange' }] });
    const stateDir = await goDown(t, layer, 'hang');
    layer.change({});
    const daemon = await startDaemon(t, { env: layer.env, checks, stateDir });
    const device = await daemon.deviceWhen((each) => each.state === 'ok');
    assert.deepEqual([device.quarantines, device.last_run.counts.pass, (await daemon.get('incidents')).incidents], [[], 2, []]);
    assert.match(device.notices.join(), new RegExp(`the machine went down on .* while running ${CHEAP_CHECK}`));
});

test('a check that took the machine down twice is quarantined until it is asked for', async (t) => {
    const layer = faultLayer({ faults: [{ name: 'hang', only: 'local_exchange' }] });
    const stateDir = await goDown(t, layer, 'hang', await goDown(t, layer, 'hang'));
    const first = await startDaemon(t, { env: layer.env, checks, stateDir });
    const device = await first.deviceWhen((each) => each.last_run?.cause === 'schedule');
    assert.deepEqual([device.state, device.last_run.counts.pass, device.quarantines[0].check], ['failing', 1, CHEAP_CHECK]);
    assert.match(device.reason, /the machine went down while running this check/);
    assert.match(device.notices.join(), new RegExp(`${CHEAP_CHECK} is quarantined`));
    await first.stop();

    layer.change({});
    const daemon = await startDaemon(t, { env: layer.env, checks, stateDir });
    assert.match((await daemon.runNow({ checks: 'barrier.local_*' })).results[0].message, /^quarantined/);
    for (let i = 0; i < 3; i++) assert.equal((await daemon.runNow({ checks: CHEAP_CHECK })).outcome, 'pass');
    const { state, quarantines } = (await daemon.get('status')).devices[0];
    assert.deepEqual([state, quarantines], ['ok', []]);
});

test('a device that took the machine down twice as it opened is left alone until the driver changes', async (t) => {
    const layer = faultLayer({ devices: [{ ...card(1), driver: '1.0' }], faults: ['hang_opening'] });
    const stateDir = await goDown(t, layer, 'hang_opening', await goDown(t, layer, 'hang_opening'));
    const first = await startDaemon(t, { env: layer.env, checks, stateDir });
    const { devices } = await first.statusWhen((status) => status.drivers[0]?.state === 'ok' && status.state === 'failing');
    assert.deepEqual([devices[0].activity, devices[0].next_run], ['idle', null]);
    await first.stop();

    layer.change({ devices: [{ ...card(1), driver: '2.0' }] });
    const daemon = await startDaemon(t, { env: layer.env, checks, stateDir, args: ['--interval', '100ms'] });
    await daemon.statusWhen((status) => status.state === 'ok');
});

test('a daemon that was only killed quarantines nothing', async (t) => {
    const layer = faultLayer({ faults: ['hang'] });
    const killed = await startDaemon(t, { env: layer.env, args: ['--timeout', '1h'] });
    await eventually(() => layer.notes().includes('hang'));
    await killed.stop('SIGKILL');
    const daemon = await startDaemon(t, { stateDir: killed.stateDir });
    assert.deepEqual((await daemon.deviceWhen((device) => device.state === 'ok')).quarantines, []);
});
