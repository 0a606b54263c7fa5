/** Testing beside a process that never leaves the card. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { HOUR, movableClock } from './support/clock.js';
import { eventually, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK } from './support/programs.js';
import { withDefects } from './support/runs.js';

const WATCHING = ['--watch-interval', '200ms'];
const RESIDENT = { processes: 1, usedMib: 10000, load: 0 };
const CARD = { ownMemory: true };

/**
 * Waits until the card has been read often enough for a slice to have begun.
 * @param {import('./support/daemon.js').Daemon} daemon @param {import('./support/card.js').FakeCard} gpus
 */
async function awaitReadings(daemon, gpus) {
    for (const temperatureC of [50, 51, 52, 53]) {
        gpus.set({ temperatureC });
        await daemon.deviceWhen(({ sensors }) => sensors.temperature_c === temperatureC, 'Fake Card 0');
    }
}

test('by default a card is tested beside an idle process, but not a working one, in exclusive mode or without room', async (t) => {
    const gpus = fakeCard({ devices: [CARD, CARD, CARD, CARD], state: RESIDENT });
    gpus.set({ load: 30 }, 1);
    gpus.set({ exclusive: true }, 2);
    gpus.set({ usedMib: 14000 }, 3);
    const daemon = await startDaemon(t, { env: gpus.env, args: WATCHING, checks: [CHEAP_CHECK, 'throughput.transfer'] });
    const tested = await daemon.deviceWhen(({ state }) => state === 'ok', 'Fake Card 0');
    assert.deepEqual([tested.reason, tested.last_run.slice, tested.figures], ['1 check passed beside another process, 1 skipped', true, []]);
    await awaitReadings(daemon, gpus);
    const { runs } = await daemon.get('runs');
    assert.deepEqual(runs.filter(({ slice }) => slice).map(({ device }) => device.name), ['Fake Card 0']);
    assert.match((await daemon.deviceWhen(() => true, 'Fake Card 3')).notices.join(), /less than 2 GiB/);
});

test('the worker leaves when the process wakes, and the slices add up', async (t) => {
    const gpu = fakeCard({ devices: [CARD], state: RESIDENT, faults: [{ name: 'hang', only: 'local_exchange' }] });
    const daemon = await startDaemon(t, { env: gpu.env, args: WATCHING, checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] });
    await eventually(() => gpu.notes().includes('hang'));
    gpu.set({ load: 60 });
    const left = await daemon.deviceWhen(({ last_run: run }) => run?.slice);
    assert.deepEqual([left.state, left.incidents], ['untested', []]);
    assert.match(left.last_run.interrupted, /60% load/);

    gpu.change({});
    gpu.set({ load: 0 });
    const { reason, last_run: last } = await daemon.deviceWhen(({ state }) => state === 'ok');
    assert.deepEqual([reason, last.counts.pass], ['2 checks passed beside another process', 1]);
});

test('share = always tests beside a working process and finds a wrong answer, but not under a hold', async (t) => {
    const gpu = fakeCard({ devices: [CARD], state: { ...RESIDENT, load: 100, usedMib: 15000 }, faults: ['flipped_bit'] });
    const daemon = await startDaemon(t, { env: gpu.env, args: [...WATCHING, '--share', 'always'] });
    await daemon.runsWhenAtLeast(1);
    await daemon.command('pause', { devices: 'all' });
    gpu.set({ usedMib: 10000 });
    await awaitReadings(daemon, gpu);
    assert.equal((await daemon.get('runs')).runs.length, 1);
    await daemon.command('resume', {});
    assert.equal((await daemon.deviceWhen(({ state }) => state === 'failing')).last_run.slice, true);
});

test('with share = never a card says how long it has gone untested, and a forced trigger tests it', async (t) => {
    const gpu = fakeCard({ devices: [CARD] });
    const clock = movableClock(gpu.env);
    const daemon = await startDaemon(t, { env: clock.env, args: [...WATCHING, '--share', 'never', '--deep', 'never'] });
    await daemon.statusWhen(({ state }) => state === 'ok');
    gpu.set(RESIDENT);
    await daemon.runNow();
    clock.advance(5 * HOUR);
    await awaitReadings(daemon, gpu);
    const { devices: [device], reason, health } = await daemon.get('status');
    for (const words of [device.reason, reason, health.summary]) assert.match(words, /not tested for 5(\.0+)? h/);

    const run = await daemon.runNow({ force: true });
    assert.deepEqual([run.outcome, run.contended], ['pass', true]);
    assert.equal((await daemon.deviceWhen(() => true)).reason, '1 check passed');
});

test('runs that holds keep cutting short add up', async (t) => {
    const gpu = fakeCard({ faults: [{ name: 'hang', only: 'local_exchange' }] });
    const daemon = await startDaemon(t, { env: gpu.env, checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] });
    for (const isLast of [false, true]) {
        await daemon.deviceWhen(({ progress }) => progress?.check === CHEAP_CHECK);
        await daemon.command('pause', { devices: 'all' });
        if (isLast) gpu.change({ faults: [] });
        await daemon.command('resume', {});
    }
    const { reason, last_run: run } = await daemon.deviceWhen(({ state }) => state === 'ok');
    const { results } = await daemon.get(`runs/${run.id}`);
    assert.deepEqual([reason, run.resumed, results.map(({ check }) => check)], ['2 checks passed', true, [CHEAP_CHECK]]);
    assert.equal((await daemon.runNow()).results.length, 2);
});

test('a slice never runs a check that is known to crash, even if the settings name it', async (t) => {
    const gpu = fakeCard({ devices: [CARD], state: RESIDENT, faults: [{ name: 'crash', only: 'local_exchange' }] });
    const known = withDefects(`[crashes]\ndriver = *\nversions = any\ncheck = ${CHEAP_CHECK}\nsignature = crash:launch\nnote = Known.\n`);
    const daemon = await startDaemon(t, { env: gpu.env, args: [...WATCHING, ...known], checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] });
    assert.equal((await daemon.deviceWhen(({ state }) => state === 'ok')).reason, '1 check passed beside another process, 1 skipped');
    assert.ok(!gpu.notes().includes('crash'));
});
