/** Which devices the daemon knows, and by what id. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { card, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, POCL, driversEnvironment, faultLayer, temporaryFolder, withoutPocl7 } from './support/programs.js';
import { runChecks } from './support/runs.js';
import { fakeBus } from './support/sysfs.js';

/** @param {any} status @param {string} member @returns {Record<string, any>} by the device's name */
const byName = (status, member) =>
    Object.fromEntries(status.devices.map((/** @type {any} */ device) => [device.name, device[member]]));

/**
 * Starts a daemon, waits for its first survey and stops it.
 * @param {import('node:test').TestContext} t
 * @param {import('./support/daemon.js').Options} options
 */
async function surveyedStatus(t, options) {
    const daemon = await startDaemon(t, options);
    const status = await daemon.statusWhen((now) => now.drivers.length && now.drivers[0].state !== 'pending');
    await daemon.stop();
    return status;
}

test('ids outlive reordering and drivers that gain or lose a UUID, but not a swap', async (t) => {
    const stateDir = temporaryFolder();
    /** @param {...import('./support/programs.js').Disguise} devices */
    const boot = (...devices) => surveyedStatus(t, { stateDir, env: faultLayer({ devices }).env });
    const withoutUuid = (/** @type {number} */ number) => ({ ...card(number), uuid: undefined });

    const ids = byName(await boot(withoutUuid(1), withoutUuid(2)), 'id');
    assert.notEqual(ids['Card 1'], ids['Card 2']);
    const upgraded = await boot({ ...card(1), driver: '99.1' }, { ...card(2), driver: '99.1' });
    assert.deepEqual(byName(upgraded, 'id'), ids);
    assert.match(upgraded.devices[0].driver, /99\.1$/);
    assert.deepEqual(byName(await boot(card(2), card(1)), 'id'), ids);
    assert.deepEqual(byName(await boot(withoutUuid(2), withoutUuid(1)), 'id'), ids);

    const moved = { ...card(1), pci: card(7).pci };
    const swapped = await boot({ ...card(3), pci: card(2).pci }, moved);
    const { 'Card 3': newId, ...oldIds } = byName(swapped, 'id');
    assert.deepEqual(oldIds, ids);
    assert.ok(!Object.values(ids).includes(newId));
    assert.equal(byName(swapped, 'state')['Card 2'], 'missing');
});

test('a lost card is missing until it is forgotten as the reason says', async (t) => {
    const stateDir = temporaryFolder();
    await surveyedStatus(t, { stateDir, env: faultLayer({ devices: [card(1), card(2)] }).env });
    const { env } = faultLayer({ devices: [card(1)] });
    const daemon = await startDaemon(t, { stateDir, env });
    const [lost] = (await daemon.statusWhen((status) => status.state === 'missing')).devices;
    assert.deepEqual([lost.name, lost.next_run], ['Card 2', null]);
    assert.match(lost.reason, /last seen \d{4}-\S+Z at PCI 00f0:02:00\.0/);
    assert.equal((await daemon.request('/api/v1/health')).status, 503);
    await daemon.logged(new RegExp(`${lost.id} \\(${lost.pci}\\) is missing`));

    assert.match(lost.reason, new RegExp(`gpuvet forget ${lost.id}`));
    assert.match((await daemon.command('forget', { devices: 'Card 1' }, 409)).error, /only a missing device/);
    assert.deepEqual((await daemon.command('forget', { devices: lost.id })).forgotten, [lost.id]);
    await daemon.stop();
    const next = await startDaemon(t, { stateDir, env });
    assert.deepEqual(byName(await next.statusWhen((status) => status.state === 'ok'), 'state'), { 'Card 1': 'ok' });
});

test('a card on the bus that no driver lists is untested, unless it is none of ours or is excluded', async (t) => {
    const others = [
        { pci: '0000:05:00.0', vendor: 0x1a03, class: 0x030000, driver: 'ast' },
        { pci: '0000:06:00.0', driver: 'vfio-pci' },
    ];
    const bus = fakeBus({ pci: '0000:04:00.0', driver: null }, ...others);
    const env = { ...faultLayer({ devices: [card(1)] }).env, ...bus.env };
    const daemon = await startDaemon(t, { env });
    await daemon.deviceWhen((device) => device.state === 'ok', 'Card 1');
    const { state, devices } = await daemon.get('status');
    assert.deepEqual([state, devices.length, devices[0].pci, devices[0].driver], ['untested', 2, '0000:04:00.0', null]);
    assert.match(devices[0].reason, /kernel driver/);

    const excluding = await startDaemon(t, { env, args: ['--devices', 'gpu,!0000:04:00.0'] });
    await excluding.statusWhen((status) => status.state === 'ok');
});

test('a known card that is passed to a virtual machine is not missing, until the guest lets go', async (t) => {
    const stateDir = temporaryFolder();
    await surveyedStatus(t, { stateDir, env: faultLayer({ devices: [card(1), card(2)] }).env });
    const bus = fakeBus({ pci: String(card(2).pci), driver: 'vfio-pci' });
    const env = { ...faultLayer({ devices: [card(1)] }).env, ...bus.env };
    const daemon = await startDaemon(t, { stateDir, env });
    const status = await daemon.statusWhen((now) => now.drivers[0]?.state === 'ok' && now.state === 'ok');
    assert.deepEqual(byName(status, 'state'), { 'Card 1': 'ok' });
    await daemon.stop();

    bus.add({ pci: String(card(2).pci), driver: null });
    assert.equal(byName(await surveyedStatus(t, { stateDir, env }), 'state')['Card 2'], 'missing');
});

test('one card under two drivers is never tested by both at once', { skip: withoutPocl7 }, async (t) => {
    const other = fs.readFileSync(`${process.env.GPUVET_POCL7_VENDORS}/pocl.icd`, 'utf8').trim();
    const layer = faultLayer({ devices: [card(1)], faults: ['hang_opening'] }, driversEnvironment(POCL, other));
    const daemon = await startDaemon(t, { env: layer.env, args: ['--timeout', '1h', '--expected-gpus', '2'] });
    const status = await daemon.statusWhen((now) => now.devices.length === 2 && layer.notes().includes('hang_opening'));
    assert.deepEqual(status.devices.map((/** @type {any} */ each) => each.activity).sort(), ['idle', 'running']);
    assert.match(status.reason, /only 1 has been seen/);
    await daemon.stop();

    const { runs } = await runChecks(layer.env, [CHEAP_CHECK], '--timeout', '2s');
    assert.ok(runs[0].finished <= runs[1].started, 'gpuvet run takes them in turn too');
});

test('expected_gpus catches a card that was never seen', async (t) => {
    const { env } = faultLayer({ devices: [card(1)] });
    const daemon = await startDaemon(t, { env, args: ['--expected-gpus', '2'] });
    const status = await daemon.statusWhen((now) => now.devices[0]?.state === 'ok');
    assert.equal(status.state, 'missing');
    assert.match(status.reason, /expected_gpus is 2, but only 1 has been seen/);
    assert.equal((await daemon.request('/api/v1/health')).status, 503);
});

test('a new card and a new driver version are picked up without a restart', async (t) => {
    const layer = faultLayer({ devices: [{ ...card(1), driver: '1.0' }] });
    const daemon = await startDaemon(t, { env: layer.env, args: ['--interval', '2s'] });
    const [before] = await daemon.runsWhenAtLeast(1);
    layer.change({ devices: [{ ...card(2), driver: '2.0' }, { ...card(1), driver: '2.0' }] });
    const status = await daemon.statusWhen((now) => now.devices.length === 2 && now.state === 'ok');
    assert.equal(byName(status, 'id')['Card 1'], before.device.id);
    assert.match(byName(status, 'driver')['Card 1'], / 2\.0$/);
    assert.match((await daemon.get(`runs/${before.id}`)).device.driver, / 1\.0$/);
});

test('a broken driver is named once and keeps no other from being tested', async (t) => {
    const daemon = await startDaemon(t, { env: driversEnvironment('/nonexistent/libbroken.so', POCL) });
    const status = await daemon.statusWhen((now) => now.state === 'ok' && now.drivers[0].state !== 'pending');
    assert.deepEqual(status.drivers.map((/** @type {any} */ driver) => driver.state), ['broken', 'ok']);
    assert.deepEqual(status.problems, [status.drivers[0].problem]);
    await daemon.stop();
    assert.equal(daemon.log.match(/warning: .*libbroken\.so/g)?.length, 1);
});

test('a driver that hangs while listing makes its cards missing once its time is up', async (t) => {
    const stateDir = temporaryFolder();
    await surveyedStatus(t, { stateDir });
    const { env } = faultLayer({ faults: ['hang_listing'] });
    const status = await surveyedStatus(t, { stateDir, env, args: ['--driver-timeout', '1s'] });
    assert.equal(status.state, 'missing');
    assert.match(status.problems[0], /libpocl.* hung while listing devices/);
});

test('with no driver, or no GPU, the daemon stays up, says why once and is untested', async (t) => {
    const cases = [
        { env: driversEnvironment(), why: /^no OpenCL driver .*; install/ },
        { env: driversEnvironment(POCL), why: /^no GPU was found, .*--devices all/ },
    ];
    await Promise.all(cases.map(async ({ env, why }) => {
        const daemon = await startDaemon(t, { env, args: ['--devices', 'gpu', '--interval', '100ms'] });
        const first = await daemon.statusWhen((now) => why.test(now.reason));
        assert.deepEqual([first.state, first.devices], ['untested', []]);
        assert.equal((await daemon.request('/api/v1/health')).status, 503);
        // Long enough for a second survey.
        await daemon.statusWhen((now) => Date.parse(now.now) - Date.parse(first.now) > 6000);
        await daemon.stop();
        const afterListening = daemon.log.trim().split('\n').slice(1);
        assert.deepEqual(afterListening, [`gpuvetd: warning: ${first.reason}`, 'gpuvetd: stopping']);
    }));
});

test("a hostile device's name stays text in the database, the API, the table and the log", async (t) => {
    const text = `'); DROP TABLE runs; -- "</script>%s%n`;
    const name = Buffer.concat([Buffer.from(`${text}\r\nX-Evil: 1\x1b[2J`), Buffer.from([0xff])]);
    const clean = `${text} X-Evil: 1\ufffd[2J\ufffd`;
    const { env } = faultLayer({ devices: [{ ...card(1), name, driver: name, platform: '../<b>' }] });
    const daemon = await startDaemon(t, { env });
    const [device] = (await daemon.statusWhen((status) => status.state === 'ok')).devices;
    assert.equal(device.name, clean);
    assert.match(device.id, /^[a-z0-9._-]+$/);
    assert.deepEqual((await daemon.get('runs/1')).device, {
        id: device.id,
        name: clean,
        driver: `../<b> ${clean}`,
        pci: device.pci,
        card: { serial: null, index: null, slot: null, board: null, vbios: null },
    });
    const table = await daemon.request('/');
    assert.ok(table.body.includes('DROP TABLE'));
    assert.ok(!`${table.body}${daemon.log}`.includes('\x1b'));
    assert.equal(table.headers['x-evil'], undefined);
});
