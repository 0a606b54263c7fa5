/** What opens an incident, what the daemon makes of it, and what closes it. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { card, eventually, refusal, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, faultLayer, temporaryFolder } from './support/programs.js';
import { runChecks, withDefects } from './support/runs.js';

/** @param {number} number @param {string} [driver] */
const twin = (number, driver = '1.0') => ({ ...card(number), name: 'Twin', driver });

/**
 * @param {import('./support/daemon.js').Daemon} daemon
 * @returns {Promise<any>} the worst device's first incident, once it has a cause
 */
async function diagnosed(daemon) {
    return (await daemon.deviceWhen((device) => device.incidents[0]?.cause)).incidents[0];
}

test("a fleeting wrong answer is the card's, and only clear ends it", async (t) => {
    const layer = faultLayer({ devices: [twin(1), twin(2)], faults: [{ name: 'flipped_bit', device: 0, once: true }] });
    const first = await startDaemon(t, { env: layer.env });
    const incident = await diagnosed(first);
    assert.deepEqual(incident.cause, { kind: 'card', reason: '0 of 20 reruns, sibling clean: the card', sure: true });
    const reruns = (await first.get('runs')).runs.filter((/** @type {any} */ run) => run.cause === 'rerun');
    assert.deepEqual([reruns.length, ...new Set(reruns.map((/** @type {any} */ run) => run.seed))], [22, incident.seed]);
    assert.notEqual(reruns[0].device.id, incident.device);
    assert.match((await first.command('accept', { incident: incident.id }, 409)).error, /card's fault/);
    await first.stop('SIGKILL');

    layer.change({ devices: [twin(1, '2.0'), twin(2, '2.0')] });
    const daemon = await startDaemon(t, { env: layer.env, stateDir: first.stateDir });
    const device = await daemon.deviceWhen((each) => each.last_run.cause === 'driver_change');
    assert.deepEqual([device.state, device.last_run.outcome], ['failing', 'pass']);
    assert.match((await daemon.command('clear', { incident: incident.id }, 400)).error, /note/);
    assert.deepEqual((await daemon.command('clear', { devices: 'all', note: 'Reseated.' })).cleared, [incident.id]);
    await daemon.statusWhen((status) => status.state === 'ok');
    const { open, closed, faults } = await daemon.get(`incidents/${incident.id}`);
    assert.deepEqual([open, closed.how, closed.note, faults.length], [false, 'cleared', 'Reseated.', 1]);
    await daemon.command('clear', { incident: incident.id, note: 'Again.' }, 404);
});

test("a steady wrong answer is the compiler's; a new driver is compared, and closes it", async (t) => {
    const layer = faultLayer({ devices: [twin(1), twin(2)], faults: ['optimiser_bug'] });
    const first = await startDaemon(t, { env: layer.env });
    // The twins share the incident, so its action shows while one may still have reruns to make.
    const isDone = (/** @type {any} */ each) => each.action === 'report_driver_bug' && each.activity !== 'running';
    await first.statusWhen((status) => status.devices.length === 2 && status.devices.every(isDone));
    const { cause, count, seed } = await diagnosed(first);
    assert.equal(cause.reason, "5 of 5 reruns, clean with the optimiser off, sibling wrong too: the driver's compiler");
    assert.ok(count >= 6, 'repeats join the incident');
    const before = (await first.get('status')).devices[0].last_run;
    await first.stop();

    layer.change({ devices: [twin(1, '2.0'), twin(2, '2.0')] });
    const daemon = await startDaemon(t, { env: layer.env, stateDir: first.stateDir });
    await daemon.statusWhen((status) => status.state === 'ok');
    /** @param {any} incident */
    const isEnded = (incident) => incident.closed.how !== 'merged';
    const closed = await eventually(async () => (await daemon.get('incidents?state=closed')).incidents.find(isEnded));
    assert.deepEqual([closed.closed.how, closed.seed, closed.devices.length], ['driver', seed, 2]);
    const [comparison] = (await daemon.get(`comparisons?device=${before.device.id}`)).comparisons;
    assert.deepEqual([comparison.seed, comparison.fixed, comparison.newly_failing], [before.seed, [CHEAP_CHECK], []]);
    assert.match(`${comparison.before.driver} ${comparison.after.driver}`, / 1\.0 .* 2\.0$/);
});

test('accept writes an entry that holds on another rig, and a fix is reported', async (t) => {
    const layer = faultLayer({ devices: [{ ...twin(1), platform: 'A [b]; "c"' }], faults: ['optimiser_bug'] });
    const daemon = await startDaemon(t, { env: layer.env });
    const { id } = await diagnosed(daemon);
    const [{ file, entry }] = (await daemon.command('accept', { incident: id, note: 'Bug #7; "filed"\n[x]' })).accepted;
    assert.equal(fs.readFileSync(file, 'utf8'), entry);
    assert.equal((await daemon.get('status')).state, 'ok');
    assert.match((await daemon.runNow()).results[0].known.note, /: Bug #7; "filed" \[x\]$/);

    const elsewhere = temporaryFolder();
    fs.copyFileSync(file, path.join(elsewhere, path.basename(file)));
    assert.equal((await runChecks(layer.env, [CHEAP_CHECK], '--known-defects', elsewhere)).status, 0);

    layer.change({ devices: [{ ...twin(1), platform: 'A [b]; "c"' }] });
    await daemon.runNow();
    const { notices } = (await daemon.get('status')).devices[0];
    assert.ok(notices.includes(`known defects that are fixed here: ${path.basename(file, '.ini')}`), notices.join());
});

test('a device that cannot be opened is never a known defect', async (t) => {
    const { env } = faultLayer({ faults: ['refused_opening'] });
    const daemon = await startDaemon(t, { env });
    await daemon.statusWhen((status) => status.state === 'failing');
    await daemon.runNow();
    assert.match((await daemon.command('accept', { devices: 'all' }, 409)).error, /could not be opened/);
    assert.equal((await daemon.get('status')).state, 'failing');

    for (const signature of ['Crash:Open', 'error:clGetDeviceIDs:-1', 'crash:build, error:clCreateContext:-5']) {
        const args = withDefects(`[shut]\ndriver = *\ncheck = *\nsignature = ${signature}\nnote = Shut.\n`);
        assert.match(await refusal(2, { args }), /:1: \[shut\] covers a failure to open the device/);
    }
});

test('three passes of the same check close a crash, but not for the third time', async (t) => {
    const layer = faultLayer({});
    const daemon = await startDaemon(t, { env: layer.env, checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] });
    await daemon.statusWhen((status) => status.state === 'ok');
    /** @param {string} check @param {number} times */
    const stateAfter = async (check, times) => {
        for (let i = 0; i < times; i++) await daemon.runNow({ checks: [check] });
        return (await daemon.get('status')).state;
    };
    for (const outcome of ['ok', 'ok', 'failing']) {
        layer.change({ faults: ['crash'] });
        assert.equal(await stateAfter(CHEAP_CHECK, 1), 'failing');
        layer.change({});
        assert.equal(await stateAfter(OTHER_CHEAP_CHECK, 1), 'failing');
        assert.equal(await stateAfter(CHEAP_CHECK, 2), 'failing');
        assert.equal(await stateAfter(CHEAP_CHECK, 1), outcome);
    }
    assert.match((await daemon.get('status')).reason, /keep coming back/);
});

test('a crash in a check that the schedule does not run is retried, and closes', async (t) => {
    const { env } = faultLayer({ faults: [{ name: 'crash', only: 'print_products', once: true }] });
    const daemon = await startDaemon(t, { env, args: ['--interval', '200ms'] });
    await daemon.statusWhen((status) => status.state === 'ok');
    assert.equal((await daemon.runNow({ checks: OTHER_CHEAP_CHECK })).outcome, 'crash');
    const [incident] = await eventually(async () => {
        const { incidents } = await daemon.get('incidents?state=closed');
        return incidents.length > 0 && incidents;
    });
    assert.deepEqual([incident.check, incident.closed.how, incident.passes], [OTHER_CHEAP_CHECK, 'passed', 3]);
});

test('new uncorrectable ECC errors open an incident, and old ones do not', async (t) => {
    const gpu = fakeCard({ state: { eccUncorrected: 7 } });
    const daemon = await startDaemon(t, { env: gpu.env });
    await daemon.statusWhen((status) => status.state === 'ok');
    gpu.set({ eccUncorrected: 9, eccCorrected: 100 });
    const run = await daemon.runNow();
    assert.deepEqual([run.outcome, run.sensors.ecc_uncorrected, run.sensors.temperature_c], ['pass', 9, 41]);
    const incident = await diagnosed(daemon);
    assert.deepEqual([incident.check, incident.cause.kind], ['hardware.ecc', 'card']);
    assert.match(incident.message, /2 new uncorrectable ECC errors/);
});

test('a lasting 10% drop is slow within three runs, and stays so until it is accepted', async (t) => {
    const gpu = fakeCard({ faults: ['steady'] });
    const daemon = await startDaemon(t, { env: gpu.env, checks: ['throughput.fp64'] });
    await daemon.statusWhen((status) => status.state === 'ok');
    /** @param {number} factor @param {number} times */
    const stateAfter = async (factor, times) => {
        gpu.change({ faults: ['steady', { name: 'slow', factor }] });
        for (let i = 0; i < times; i++) await daemon.runNow();
        return (await daemon.get('status')).state;
    };
    assert.equal(await stateAfter(1, 4), 'ok');
    assert.equal(await stateAfter(1 / 0.9, 2), 'ok');
    assert.equal(await stateAfter(1 / 0.9, 1), 'slow');
    assert.match((await daemon.get('health')).reason, /flop_rate of throughput.fp64 is 10% below its baseline/);
    assert.equal((await daemon.command('accept', { devices: 'all' })).baselines.length, 1);
    assert.equal(await stateAfter(1 / 0.9, 1), 'ok');
});
