/** Finding drivers and naming their devices. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {
    CHEAP_CHECK,
    POCL,
    driversEnvironment,
    execute,
    faultLayer,
    gpuvet,
    pocl7Environment,
    poclEnvironment,
    withoutPocl7,
} from './support/programs.js';
import { runChecks } from './support/runs.js';

const UUID_A = '11111111-2222-3333-4444-555555555555';
const UUID_B = '11111111-2222-3333-4444-555555555556';

/**
 * @param {import('./support/programs.js').Environment} env
 * @param {...string} flags
 * @returns {Promise<{devices: any[], drivers: any[]}>}
 */
async function discover(env, ...flags) {
    return JSON.parse((await execute(gpuvet, ['devices', '--json', ...flags], env)).stdout);
}

/**
 * @param {...import('./support/programs.js').Disguise} cards
 * @returns {Promise<string[]>}
 */
async function idsOf(...cards) {
    const { env } = faultLayer({ devices: cards.map((card) => ({ type: 'gpu', name: 'Same', ...card })) });
    return (await discover(env)).devices.map((device) => device.id);
}

test('an id follows its card through reordering, renaming, a new slot and a new driver', async () => {
    const [a, b] = await idsOf({ uuid: UUID_A, pci: '0000:01:00.0' }, { uuid: UUID_B, pci: '0000:02:00.0' });
    assert.notEqual(a, b);
    assert.deepEqual(await idsOf({ uuid: UUID_B, name: 'New', driver: '9' }, { uuid: UUID_A, pci: '0000:09:00.0' }), [b, a]);

    const slots = await idsOf({ pci: '0000:01:00.0' }, { pci: '0001:81:00.0' });
    assert.deepEqual(await idsOf({ pci: '0001:81:00.0' }, { pci: '0000:01:00.0' }), [slots[1], slots[0]]);
});

test('identical cards stay distinct, even with no key or the same keys', async () => {
    for (const card of [{}, { uuid: UUID_A, pci: '0000:01:00.0' }]) {
        const ids = await idsOf(card, card, card);
        assert.equal(new Set(ids).size, 3);
        for (const id of ids) assert.match(id, /^[a-z0-9._-]+$/);
    }
});

test('the worker tests the card that was selected', async () => {
    const devices = [UUID_A, UUID_B].map((uuid) => ({ type: /** @type {const} */ ('gpu'), uuid }));
    const { env } = faultLayer({ devices, faults: [{ name: 'flipped_bit', device: 1 }] });
    const { runs } = await runChecks(env, [CHEAP_CHECK]);
    assert.deepEqual(
        runs.map((run) => run.outcome),
        ['pass', 'fail'],
    );
});

test('a driver upgrade keeps the id, and two releases side by side get one each', { skip: withoutPocl7 }, async () => {
    const [newer] = (await discover(pocl7Environment())).devices;
    const [older] = (await discover(poclEnvironment())).devices;
    assert.notEqual(newer.driver, older.driver);
    assert.equal(newer.id, older.id);
    const { devices } = await discover(driversEnvironment(POCL, newer.library));
    assert.equal(new Set(devices.map((device) => device.id)).size, 2);
});

test('a library that does not load, or an empty .icd file, is named and blocks no other driver', async () => {
    const env = driversEnvironment('libabsent.so.1', POCL, '', POCL);
    const { devices, drivers } = await discover(env);
    assert.equal(devices.length, 1);
    assert.deepEqual(
        drivers.map((driver) => driver.state),
        ['broken', 'ok', 'broken'],
    );
    assert.match(drivers[0].problem, /libabsent.so.1: cannot open shared object file/);
    assert.match(drivers[2].problem, /2.icd is empty/);
});

test('an .icd file that is too long, and a driver too many, are named', async () => {
    const absent = Array.from({ length: 33 }, (_, i) => `libabsent${i}.so`);
    const { drivers } = await discover(driversEnvironment(...absent, `/${'long/'.repeat(300)}lib.so`));
    assert.match(drivers[32].problem, /was not asked, since at most 32 are/);
    assert.match(drivers[33].problem, /33.icd .* under 1024 bytes/);
});

test('OCL_ICD_VENDORS may name one file or one library', async () => {
    const env = poclEnvironment();
    const file = path.join(String(env.OCL_ICD_VENDORS), '0.icd');
    assert.ok(fs.existsSync(file));
    for (const vendors of [file, POCL]) {
        assert.equal((await discover({ ...env, OCL_ICD_VENDORS: vendors })).devices[0].id, 'pocl-cpu-0');
    }
});

/** @type {[string, string, RegExp][]} */
const listings = [
    ['crash_listing', 'broken', /libpocl.so.2 crashed while listing devices: .*SIGSEGV/],
    ['garble_listing', 'broken', /garbled output/],
    ['hang_listing', 'broken', /libpocl.so.2 hung while listing devices/],
    ['refused_listing', 'broken', /clGetDeviceIDs returned CL_OUT_OF_HOST_MEMORY/],
    ['no_devices', 'empty', /lists no device/],
];

for (const [fault, state, problem] of listings) {
    test(`${fault} is reported against its driver`, async () => {
        const flags = fault === 'hang_listing' ? ['--timeout', '1s'] : [];
        const { devices, drivers } = await discover(faultLayer({ faults: [fault] }).env, ...flags);
        assert.deepEqual([devices, drivers[0].state], [[], state]);
        assert.match(drivers[0].problem, problem);
    });
}
