/** Whether the card or the driver gets the blame, and what its owner is told to do. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { card, eventually, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, execute, faultLayer, gpuvet, temporaryFolder } from './support/programs.js';
import { runChecks } from './support/runs.js';
import { fakeBus } from './support/sysfs.js';

/** @import { Daemon } from './support/daemon.js' */

/** @param {number} count @param {string} [driver] */
const twins = (count, driver = '1.0') => Array.from({ length: count }, (_, i) => ({ ...card(i + 1), name: 'Twin', driver }));

/** @param {Daemon} daemon @param {...string} args */
const ask = (daemon, ...args) => execute(gpuvet, [...args, '--url', daemon.url, '--state-dir', daemon.stateDir]);

/** @param {Daemon} daemon @returns {Promise<number>} the exit status of `gpuvet health` */
const health = async (daemon) => Number((await execute(gpuvet, ['health', '--url', daemon.url, '--timeout', '2m'])).status);

/** @param {any} status */
const isIdle = (status) => status.devices.every(({ activity }) => activity !== 'running');

test('a card that has passed is the suspect, and its busy sibling is waited for', async (t) => {
    const gpus = fakeCard({ devices: [{ name: 'Twin' }, { name: 'Twin' }] });
    const daemon = await startDaemon(t, { env: gpus.env });
    await daemon.statusWhen((status) => status.state === 'ok');
    gpus.set({ processes: 1, load: 100 }, 1);
    gpus.change({ faults: [{ name: 'flipped_bit', device: 0 }] });
    await daemon.command('runs', {}, 202);
    const { incidents: [waiting], severity } = await daemon.deviceWhen((device) => device.incidents[0]?.cause);
    assert.deepEqual([waiting.cause.kind, waiting.cause.sure, waiting.action, severity], ['card', false, 'wait', 'critical']);
    assert.match(waiting.cause.reason, /has passed under this driver, waiting for a busy sibling/);
    await daemon.command('accept', { incident: waiting.id }, 409);

    gpus.set({ processes: 0, load: 0 }, 1);
    await daemon.command('runs', { devices: gpus.devices[1].pci }, 202);
    const bad = await daemon.deviceWhen((device) => device.incidents[0].cause?.sure);
    assert.deepEqual([bad.incidents[0].cause.kind, bad.action, bad.command], ['card', 'replace', `gpuvet report --incident ${waiting.id}`]);
});

test('a lone card that is wrong from its first run is critical, and cannot be accepted', async (t) => {
    const daemon = await startDaemon(t, faultLayer({ devices: [card(1)], faults: ['flipped_bit'] }));
    const { incidents: [incident] } = await daemon.deviceWhen((device) => device.incidents[0]?.cause);
    assert.deepEqual([incident.cause.kind, incident.acceptable, await health(daemon)], ['unknown', false, 2]);
    assert.match((await daemon.command('accept', { incident: incident.id }, 409)).error, /nothing shows that it is the driver's/);
});

test('a card that died as its driver loaded is critical, and is not counted as present', async (t) => {
    const bus = fakeBus({ pci: '0000:04:00.0', driver: null });
    bus.write('/sys/module/nvidia/version', '580.1\n');
    const env = { ...faultLayer({ devices: [card(1)] }).env, ...bus.env };
    const daemon = await startDaemon(t, { env, args: ['--expected-gpus', '2'] });
    const { devices: [dead], gpus } = await daemon.statusWhen(({ devices }) => devices.length === 2 && devices[1].state === 'ok');
    assert.deepEqual([dead.pci, dead.state, dead.action, gpus, await health(daemon)], ['0000:04:00.0', 'missing', 'reseat', 1, 2]);
});

test("a new driver's bug is one warning and one message for the rig, and accepting it can be undone", async (t) => {
    const layer = faultLayer({ devices: twins(3) });
    const told = path.join(temporaryFolder(), 'told');
    const options = { env: layer.env, stateDir: temporaryFolder(), args: ['--notify-command', `tee -a ${told}`] };
    const first = await startDaemon(t, options);
    await first.statusWhen((status) => status.state === 'ok');
    await first.stop();

    layer.change({ devices: twins(3, '2.0'), faults: ['optimiser_bug'] });
    const second = await startDaemon(t, options);
    await second.statusWhen((status) => {
        assert.notEqual(status.severity, 'critical');
        return isIdle(status) && status.devices.every(({ action }) => action === 'report_driver_bug');
    });
    const [incident, ...others] = (await second.get('status')).devices.map(({ incidents }) => incidents[0]);
    assert.deepEqual([...others.map(({ id }) => id), incident.symptoms.length, await health(second)], [incident.id, incident.id, 1, 1]);
    const messages = await eventually(() => fs.existsSync(told) && fs.readFileSync(told, 'utf8').match(/.+\n/g)?.map((line) => JSON.parse(line)));
    assert.deepEqual(
        messages.map(({ severity, cause, action, changes }) => [severity, cause.kind, action, changes.length]),
        [['warning', 'compiler', 'report_driver_bug', 3]],
    );
    await second.stop();

    const daemon = await startDaemon(t, { ...options, args: ['--driver-faults-critical', 'yes'] });
    assert.equal(await health(daemon), 2);
    const runAlone = async () => (await runChecks(layer.env, [CHEAP_CHECK], '--state-dir', daemon.stateDir)).status;
    assert.equal((await ask(daemon, 'accept', `${incident.id}`, '--note', 'Bug #7; filed')).status, 0);
    const { state, accepted: [entry, ...more] } = await daemon.get('status');
    assert.deepEqual([state, entry.incident, entry.devices.length, more, await runAlone()], ['ok', incident.id, 3, [], 0]);
    assert.match(entry.note, /: Bug #7; filed$/);

    assert.equal((await ask(daemon, 'accept', '--undo', `${incident.id}`)).status, 0);
    assert.deepEqual([(await daemon.get('status')).accepted, await runAlone()], [[], 1]);
    await daemon.statusWhen((status) => status.state === 'failing');
});

test("a bad card's faults are one incident, which names the card, cannot be accepted and is cleared at once", async (t) => {
    const faults = [{ name: 'flipped_bit', only: 'local_exchange', device: 1 }, { name: 'crash', only: 'print_products', device: 1 }];
    const gpus = fakeCard({ devices: [{ name: 'Twin' }, { name: 'Twin' }, { name: 'Twin' }], faults });
    gpus.set({ index: 5 }, 1);
    const daemon = await startDaemon(t, { env: gpus.env, checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] });
    const { devices: [bad], reason } = await daemon.statusWhen((status) => status.action === 'replace' && isIdle(status));
    const [incident, ...more] = bad.incidents;
    assert.deepEqual([incident.symptoms.map(({ outcome }) => outcome), more, incident.acceptable], [['crash', 'fail'], [], false]);
    for (const text of [reason, daemon.log]) assert.match(text, new RegExp(`${bad.id} \\(.*5.*0000:02:00\\.0\\)`));
    assert.match((await daemon.command('accept', { devices: 'all' }, 409)).error, /card's fault/);

    gpus.change({});
    assert.deepEqual((await daemon.command('clear', { incident: incident.id, note: 'Replaced.' })).cleared, [incident.id]);
    await daemon.statusWhen((status) => status.state === 'ok');
});

test("a selector's term that matches nothing is refused in a command, and a problem in the daemon", async (t) => {
    const daemon = await startDaemon(t, { ...faultLayer({ devices: [card(1)] }), args: ['--devices', 'gpu,!typo'] });
    const status = await daemon.statusWhen(({ state }) => state === 'ok');
    assert.match(status.problems.join(), /the setting 'devices': .*typo/);
    const paused = await ask(daemon, 'pause', '--devices', `${card(1).pci},typo`);
    assert.deepEqual([paused.status, (await daemon.get('status')).holds], [1, []]);
    assert.match(paused.stderr, /typo/);
});

test("a fault that follows a unit is the card's at once, and is followed by a hunt there", async (t) => {
    const [devices, numbered] = [[{ ...card(1), computeUnits: 8 }], { name: 'numbered_units', count: 8 }];
    const layer = faultLayer({ devices, faults: [numbered] });
    const daemon = await startDaemon(t, { env: layer.env, checks: ['unit.fp32'], args: ['--hunt-duration', '1s'] });
    const { verified_operations: verified } = await daemon.deviceWhen((device) => device.state === 'ok');
    assert.ok(verified > 0);
    const metrics = (await daemon.request('/metrics')).body;
    assert.equal(Number(metrics.match(/^gpuvet_verified_operations_total\{.*\} (.*)$/m)?.[1]), verified);

    layer.change({ devices, faults: [numbered, { name: 'rare_fma', unit: 5, rarity: 8, bit: 9 }] });
    await daemon.command('runs', {}, 202);
    const { incidents: [incident], action, verified_operations: more } = await daemon.deviceWhen((device) => device.state === 'failing');
    assert.deepEqual([incident.units, incident.cause.kind, incident.cause.sure, incident.acceptable], [[5], 'card', true, false]);
    assert.deepEqual([action, more > verified], ['replace', true]);
    await daemon.deviceWhen((device) => device.activity_reason === `a rerun for incident ${incident.id}` && device.progress?.total > 1);
});
