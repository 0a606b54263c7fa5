/** The rig's real work comes first: busy devices, holds, and when deep runs. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { DAY, HOUR, movableClock } from './support/clock.js';
import { card, eventually, isAlive, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, faultLayer, temporaryFolder } from './support/programs.js';

/**
 * @param {import('./support/daemon.js').Daemon} daemon
 * @returns {Promise<any[]>}
 */
async function deepRuns(daemon) {
    return (await daemon.get('runs?limit=1000')).runs.filter((/** @type {any} */ run) => run.profile === 'deep');
}

test('a busy GPU is not broken, is stale only after seven days, and is tested when it is free', async (t) => {
    const gpu = fakeCard();
    const clock = movableClock(gpu.env);
    const daemon = await startDaemon(t, { env: clock.env, args: ['--deep', 'never'] });
    await daemon.statusWhen((status) => status.state === 'ok');
    gpu.set({ processes: 1 });
    assert.equal((await daemon.runNow()).outcome, 'busy');
    clock.advance(7 * DAY);
    await daemon.runNow();
    const [device] = (await daemon.get('status')).devices;
    assert.deepEqual([device.state, device.activity, device.incidents], ['ok', 'busy', []]);
    assert.match(device.activity_reason, /process/);

    clock.advance(2 * HOUR);
    assert.match((await daemon.deviceWhen((each) => each.state === 'stale')).reason, /over seven days/);
    gpu.set({ processes: 0 });
    await daemon.runNow();
    assert.equal((await daemon.deviceWhen((each) => each.state === 'ok')).activity, 'idle');
});

test('pause returns once the worker is gone; holds outlive restarts, and each is lifted by its name', async (t) => {
    const layer = faultLayer({ devices: [card(1), card(2)], faults: [{ name: 'hang', device: 0 }] });
    const first = await startDaemon(t, { env: layer.env, args: ['--timeout', '1h'] });
    await first.deviceWhen((device) => device.state === 'ok', 'Card 2');
    await eventually(() => layer.notes().includes('hang'));
    // The other card's worker may still be on its way out.
    const workers = await eventually(() => {
        const alive = first.workers();
        return alive.length === 1 ? alive : null;
    });
    await first.command('pause', { hold: 'job-1', devices: 'Card 1', reason: 'Training.' });
    assert.deepEqual(workers.filter(isAlive), []);
    await first.command('pause', { hold: 'job-2', devices: ['Card 1'] });
    await first.command('pause', { devices: 'Card 9' }, 404);
    await first.stop('SIGKILL');

    layer.change({ devices: [card(1), card(2)] });
    const daemon = await startDaemon(t, { env: layer.env, stateDir: first.stateDir });
    await daemon.statusWhen((status) => status.drivers[0]?.state === 'ok');
    const held = await daemon.deviceWhen(() => true, 'Card 1');
    assert.deepEqual([held.state, held.activity, held.last_run.outcome], ['untested', 'paused', 'busy']);
    assert.equal(held.activity_reason, "by the hold 'job-1': Training.");
    await daemon.command('resume', {}, 404);
    await daemon.command('resume', { hold: 'job-1' });
    assert.equal((await daemon.deviceWhen(() => true, 'Card 1')).activity_reason, "by the hold 'job-2'");
    await daemon.command('resume', { hold: 'job-2' });
    await daemon.statusWhen((status) => status.state === 'ok');
});

test('a hold on the whole rig loads no driver, and runs out by itself', async (t) => {
    const layer = faultLayer({});
    const first = await startDaemon(t, { env: layer.env });
    await first.statusWhen((status) => status.state === 'ok');
    const { hold } = await first.command('pause', { for: '3s' });
    assert.equal(Date.parse(hold.until) - Date.parse(hold.since), 3000);
    await first.stop();

    const loads = layer.notes().length;
    const daemon = await startDaemon(t, { env: layer.env, stateDir: first.stateDir });
    const status = await daemon.get('status');
    if (status.holds.length) assert.deepEqual([status.devices[0].activity, layer.notes().length], ['paused', loads]);
    await daemon.runsWhenAtLeast(2);
    assert.deepEqual((await daemon.get('status')).holds, []);
});

test('deep catches up after downtime, in its window, one card at a time, and not where it could disturb', async (t) => {
    const gpus = fakeCard({ devices: [{}, {}, {}] });
    gpus.set({ display: true }, 2);
    const clock = movableClock({ ...gpus.env, TZ: 'UTC' });
    /** @param {number} hours */
    const at = (hours) => new Date(clock.now().getTime() + hours * HOUR * 1000).toISOString().slice(11, 16);
    const args = ['--deep-window', `${at(2)}-${at(4)}`, '--interval', '300ms'];
    const first = await startDaemon(t, { env: clock.env, args });
    await first.statusWhen((status) => status.state === 'ok');
    const desktop = await first.deviceWhen(() => true, 'Fake Card 2');
    assert.deepEqual([desktop.next_deep, desktop.notices], [null, ["it drives a display; deep is scheduled only with 'deep = always'"]]);
    await first.stop();

    clock.advance(3 * DAY);
    const daemon = await startDaemon(t, { env: clock.env, args, stateDir: first.stateDir });
    await daemon.statusWhen((status) => status.state === 'ok');
    assert.deepEqual(await deepRuns(daemon), []);
    clock.advance(3 * HOUR);
    await eventually(async () => {
        const { devices } = await daemon.get('status');
        assert.ok(devices.filter((/** @type {any} */ each) => each.activity_reason === 'a deep run').length <= 1);
        return (await deepRuns(daemon)).length >= 2;
    });
    const names = (await deepRuns(daemon)).map((run) => run.device.name);
    assert.deepEqual(names.sort(), ['Fake Card 0', 'Fake Card 1']);
});

test('a trigger takes its profile, checks and seed, and a wrong one is refused with the cause', async (t) => {
    const daemon = await startDaemon(t);
    await daemon.statusWhen((status) => status.state === 'ok');
    const run = await daemon.runNow({ profile: 'deep', checks: [CHEAP_CHECK], seed: 42, devices: 'cpu' });
    assert.deepEqual([run.profile, run.seed, run.results.length], ['deep', '0x000000000000002a', 1]);
    /** @type {[object, number, RegExp][]} */
    const mistakes = [
        [{ profile: 'slow' }, 400, /no profile 'slow'/],
        [{ check: 'x' }, 400, /no member 'check'; choose from: .*checks/],
        [{ checks: [1] }, 400, /checks: it must be text/],
        [{ checks: 'nothing' }, 400, /no check matches/],
        [{ seed: -1 }, 400, /seed: it must be a whole number/],
        [{ duration: '1m' }, 400, /only the profiles soak, hunt and fuzz/],
        [{ devices: 'x'.repeat(600) }, 400, /up to 511 bytes/],
        [{ devices: 'gpu' }, 404, /selects no device/],
    ];
    for (const [body, status, cause] of mistakes) assert.match((await daemon.command('runs', body, status)).error, cause);
    await daemon.command('pause', {});
    for (let i = 0; i < 16; i++) await daemon.command('runs', {}, 202);
    await daemon.command('runs', {}, 429);
});

test('SIGHUP applies a new configuration and known defects, and a bad file leaves the old in force', async (t) => {
    const folder = temporaryFolder();
    const file = path.join(folder, 'gpuvet.ini');
    fs.writeFileSync(file, '');
    const { env } = faultLayer({ devices: [card(1)], faults: ['crash'] });
    const daemon = await startDaemon(t, { env, args: ['--config', file] });
    await daemon.statusWhen((status) => status.state === 'failing');

    const defects = temporaryFolder();
    const entry = `[ours]\ndriver = *\ncheck = ${CHEAP_CHECK}\nsignature = crash:launch\nnote = Ours.\n`;
    fs.writeFileSync(path.join(defects, 'ours.ini'), entry);
    fs.writeFileSync(file, `[tests]\nknown_defects = ${defects}\nexpected_gpus = 2\n`);
    daemon.process.kill('SIGHUP');
    const reloaded = await daemon.statusWhen((status) => status.state === 'missing');
    assert.deepEqual([reloaded.devices[0].state, reloaded.problems], ['ok', []]);

    fs.writeFileSync(file, '[tests]\nexpected_gpus = two\n');
    daemon.process.kill('SIGHUP');
    const kept = await daemon.statusWhen((status) => status.problems.length);
    assert.match(kept.problems[0], /old configuration stays in force: .*gpuvet.ini:2: expected_gpus: 'two'/);
    assert.equal(kept.state, 'missing');
    assert.equal((await daemon.runNow()).results[0].known.id, 'ours');
    assert.doesNotMatch(daemon.log, /after a restart/);
});
