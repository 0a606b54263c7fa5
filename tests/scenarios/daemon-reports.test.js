/** What the daemon makes of the kernel's log and of a card's counters. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { eventually, startDaemon } from './support/daemon.js';
import { fakeKernelLog, xid } from './support/kernel_log.js';
import { faultLayer, temporaryFolder } from './support/programs.js';

const WATCHING = ['--watch-interval', '200ms', '--deep', 'never'];
const ILLEGAL_ACCESS = xid(31, 'pid=1415, name=python3, channel 0x0000000a, intr 00000000. MMU Fault: <b>');

/** @param {any} device @returns {string[]} */
const symptomsOf = (device) => device.incidents.flatMap(({ symptoms }) => symptoms).map(({ check, variant }) => `${check} ${variant}`);

test("a program's Xid is recorded once with its process, and the card is tested when it is next free", async (t) => {
    const [gpus, log] = [fakeCard({ devices: [{}, {}] }), fakeKernelLog()];
    const options = { env: { ...gpus.env, ...log.env }, args: WATCHING };
    log.add('usb 1-1: new device', ILLEGAL_ACCESS);
    const first = await startDaemon(t, options);
    await first.deviceWhen((device) => device.signs.length, 'Fake Card 0');
    await first.statusWhen(({ state }) => state === 'ok');
    await first.stop();

    const daemon = await startDaemon(t, { ...options, stateDir: first.stateDir });
    await daemon.statusWhen(({ drivers, devices }) => drivers[0]?.state === 'ok' && devices.every(({ activity }) => activity === 'idle'));
    gpus.set({ processes: 1, load: 100 });
    log.add(ILLEGAL_ACCESS);
    const busy = await daemon.deviceWhen((device) => device.signs[0].count > 1 && device.last_run.cause === 'sign', 'Fake Card 0');
    const [{ check, variant, kind, process, pid, count }] = busy.signs;
    assert.deepEqual([check, variant, kind, process, pid, count], ['hardware.xid', '31', 'program', 'python3', 1415, 2]);
    assert.deepEqual([busy.state, busy.incidents, busy.last_run.outcome], ['ok', [], 'busy']);
    assert.match(busy.notices.join(), /illegal access.*python3/);

    gpus.set({ processes: 0, load: 0 });
    await daemon.deviceWhen(({ last_run: run }) => run.id > busy.last_run.id && run.outcome === 'pass', 'Fake Card 0');
    assert.deepEqual((await daemon.deviceWhen(() => true, 'Fake Card 1')).signs, []);
    assert.match((await daemon.request('/metrics')).body, /^gpuvet_log_lines_total\{.*kind="program"\} 2$/m);
});

test('a double-bit error is critical through a flood, and closes once the card was reset and has passed', async (t) => {
    const [gpu, log] = [fakeCard({ state: { eccSinceReset: 0, remappedRows: 0 } }), fakeKernelLog()];
    const daemon = await startDaemon(t, { env: { ...gpu.env, ...log.env }, args: WATCHING });
    await daemon.statusWhen(({ state }) => state === 'ok');
    const flood = Array.from({ length: 10000 }, (_, i) => xid(13, `pid=${i + 2}, name=train, Graphics Exception`));
    log.add(xid(48), ...flood);
    gpu.set({ eccUncorrected: 1, eccSinceReset: 1, remappedRows: 1, remapPending: true });
    await daemon.deviceWhen((device) => device.sign_counts.program === flood.length && symptomsOf(device).length === 3);
    await daemon.runNow();
    const bad = await daemon.deviceWhen(() => true);
    assert.deepEqual(symptomsOf(bad).sort(), ['hardware.ecc null', 'hardware.remap pending', 'hardware.xid 48']);
    assert.deepEqual([bad.incident_count, bad.severity, bad.action], [1, 'critical', 'reset']);
    assert.deepEqual([bad.signs.length, bad.signs.at(-1).variant], [20, '48']);

    gpu.set({ eccSinceReset: 0, remapPending: false });
    const mended = await daemon.deviceWhen(({ state }) => state === 'ok');
    assert.match(mended.notices.join(), /uncorrectable ECC errors.*: 1.*out of use: 1/);
    const { closed } = await eventually(async () => (await daemon.get('incidents?state=closed')).incidents[0]);
    assert.equal(closed.how, 'reset');
});

test('a busy card that is hot, on a narrow link and correcting errors is a warning, and a wrong answer joins it', async (t) => {
    const gpu = fakeCard();
    const daemon = await startDaemon(t, { env: gpu.env, args: WATCHING });
    await daemon.statusWhen(({ state }) => state === 'ok');
    gpu.set({ processes: 1, load: 100, pcieWidth: 1, temperatureC: 99, eccCorrected: 100000 });
    const doubted = await daemon.deviceWhen((device) => symptomsOf(device).length === 3);
    assert.deepEqual(symptomsOf(doubted).sort(), ['hardware.ecc corrected', 'hardware.pcie link', 'hardware.throttle temperature']);
    assert.deepEqual([doubted.state, doubted.severity, doubted.action], ['failing', 'warning', 'reseat']);
    assert.match((await daemon.request('/metrics')).body, /^gpuvet_temperature_celsius\{.*\} 99$/m);
    await eventually(async () => {
        const { series } = await daemon.get(`readings?device=${doubted.id}`);
        return series.find(({ name }) => name === 'temperature_c')?.points.some(([, , , most]) => most === 99);
    });

    gpu.change({ faults: ['flipped_bit'] });
    gpu.set({ processes: 0, load: 0 });
    const bad = await daemon.deviceWhen(({ action }) => action === 'replace');
    assert.deepEqual([bad.severity, bad.incidents.map(({ id }) => id), symptomsOf(bad).length], ['critical', [doubted.incidents[0].id], 4]);
});

test("errors that a card brings with it are a notice, or an incident by its vendor's rule; a failed query is nothing", async (t) => {
    const gpus = fakeCard({ devices: [{}, {}, {}], state: { eccSinceReset: 0 } });
    gpus.set({ eccUncorrected: 500, clockReasons: 0x4 }, 0);
    gpus.set({ remappedRows: 8, remapFailed: true }, 1);
    gpus.set({ retiredPages: 60 }, 2);
    const daemon = await startDaemon(t, { env: gpus.env, args: WATCHING });
    for (const name of ['Fake Card 1', 'Fake Card 2'])
        assert.deepEqual(symptomsOf(await daemon.deviceWhen(({ action }) => action === 'replace', name)), ['hardware.remap failed']);
    for (const [temperatureC, eccUncorrected] of [[42, undefined], [43, 500]]) {
        gpus.set({ temperatureC, eccUncorrected, eccCorrected: temperatureC, pcieGeneration: 1 });
        await daemon.deviceWhen(({ sensors, activity }) => sensors.temperature_c === temperatureC && activity === 'idle', 'Fake Card 0');
    }
    const { state, notices } = await daemon.deviceWhen(() => true, 'Fake Card 0');
    assert.deepEqual([state, notices], ['ok', ['uncorrectable ECC errors that the card has counted in all: 500']]);
});

test("a card's reading is shown whole, and told, while the next card's hangs", async (t) => {
    const gpus = fakeCard({ devices: [{}, {}] });
    const told = path.join(temporaryFolder(), 'told');
    const args = [...WATCHING, '--driver-timeout', '10m', '--notify-command', `tee -a ${told}`];
    const daemon = await startDaemon(t, { env: gpus.env, args });
    await daemon.statusWhen(({ state }) => state === 'ok');
    // A paused card gets no run, whose end would renew the status too.
    await daemon.command('pause', { devices: 'Fake Card 0' });
    gpus.set({ remappedRows: 8, remapFailed: true, nextCardHangs: true });
    const bad = await daemon.deviceWhen(({ action }) => action === 'replace', 'Fake Card 0');
    assert.deepEqual([bad.incident_count, symptomsOf(bad)], [1, ['hardware.remap failed']]);
    await eventually(() => fs.existsSync(told) && fs.readFileSync(told, 'utf8').includes('"replace"'));
});

test('a link that has dropped can be accepted', async (t) => {
    const gpu = fakeCard();
    const daemon = await startDaemon(t, { env: gpu.env, args: WATCHING });
    await daemon.statusWhen(({ state }) => state === 'ok');
    gpu.set({ pcieWidth: 8 });
    await daemon.runNow();
    assert.match((await daemon.deviceWhen(({ action }) => action === 'reseat')).reason, /is x8 of generation 4, and should be x16/);
    await daemon.command('accept', { devices: 'all' });
    await daemon.runNow();
    assert.equal((await daemon.get('status')).state, 'ok');
});

test('a log that cannot be read is a named problem', async (t) => {
    const { env } = faultLayer({ devices: [{ type: 'gpu', pci: '0000:01:00.0' }] });
    const daemon = await startDaemon(t, { env: { ...env, GPUVET_KERNEL_LOG: '/nonexistent/kmsg' } });
    const status = await daemon.statusWhen(({ problems }) => problems.length);
    assert.match(status.problems[0], /the kernel's log, \/nonexistent\/kmsg, cannot be read.*No such file/);
    assert.equal(status.daemon.kernel_log_unread, true);
});
