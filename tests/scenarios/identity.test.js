/** A card is named as its vendor's tool and the chassis name it, wherever a person reads of it. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { CHEAP_CHECK, execute, gpuvet, temporaryFolder } from './support/programs.js';
import { AMD, fakeBus } from './support/sysfs.js';

const H100 = { serial: '1652923017935', board: '692-2G520-0200-000', vbios: '96.00.74.00.01' };
const UNREAD = { serial: null, index: null, slot: null, board: null, vbios: null };

/** @param {import('./support/programs.js').Environment} env */
async function listCards(env) {
    const { devices, unlisted } = JSON.parse((await execute(gpuvet, ['devices', '--json'], env)).stdout);
    return [...devices, ...unlisted].map(({ card }) => card);
}

test("NVML names a card, and a module's number stands in for its slot unless a sibling has the same", async () => {
    const rig = fakeCard({ devices: [{}, {}] });
    rig.set({ ...H100, index: 1, module: 5 }, 0);
    rig.set({ index: 0, module: 2 }, 1);
    assert.deepEqual(await listCards(rig.env), [
        { ...H100, index: 1, slot: 'module 5' },
        { ...UNREAD, index: 0, slot: 'module 2' },
    ]);
    rig.set({ module: 5 }, 1);
    assert.deepEqual(
        (await listCards(rig.env)).map(({ slot }) => slot),
        [null, null],
    );
});

test("sysfs names AMD's cards, listed or not, and finds the nearest slot above a card's own bridges", async () => {
    const bus = fakeBus(
        { pci: '0000:01:00.0', vendor: AMD, device: 0x740f },
        { pci: '0000:45:00.0', vendor: AMD, device: 0x740f, bridges: ['0000:41:00.0', '0000:43:00.0', '0000:44:00.0'] },
    );
    for (const [slot, address] of Object.entries({ 1: '0000:41:00', 7: '0000:43:00', 9: '0000:81:00' }))
        bus.write(`sys/bus/pci/slots/${slot}/address`, `${address}\n`);
    const state = { serial: '692251001124', board: '102-D67301-00', vbios: '113-D67301-063' };
    const rig = fakeCard({ vendor: 'amd', devices: [{ pci: '0000:45:00.0' }], sysfs: bus.env.GPUVET_SYSFS, state });
    assert.deepEqual(await listCards({ ...rig.env, ...bus.env }), [
        { ...state, index: 1, slot: '7' },
        { ...UNREAD, index: 0 },
    ]);
});

test('the tables, JUnit and the reports name the card, and an anonymous report does not', async () => {
    const { env } = fakeCard({ state: { ...H100, index: 3, module: 5 }, faults: ['flipped_bit'] });
    const details = `serial ${H100.serial}, slot module 5, board ${H100.board}, VBIOS ${H100.vbios}`;
    const listed = (await execute(gpuvet, ['devices'], env)).stdout;
    assert.match(listed, /Fake Card 0 .* 3 +0000:01:00\.0\n/);
    assert.ok(listed.replace(/\s+/g, ' ').includes(details), listed);

    const folder = temporaryFolder();
    const run = ['run', '--check', CHEAP_CHECK, '--report'];
    const { stdout } = await execute(gpuvet, [...run, `${folder}/named`], env);
    assert.match(stdout, /^FAIL: Fake Card 0 \(GPU 3, 0000:01:00\.0\)$/im);
    const anonymously = [...run, `${folder}/anonymous`, '--anonymous', '--junit'];
    const junit = (await execute(gpuvet, anonymously, env)).stdout;
    assert.ok(junit.includes(`name="serial" value="${H100.serial}"`) && junit.includes('name="index" value="3"'));

    /** @param {string} name */
    const contents = (name) =>
        fs
            .readdirSync(`${folder}/${name}`, { recursive: true })
            .filter((file) => /\.(md|c)$/.test(file))
            .map((file) => fs.readFileSync(`${folder}/${name}/${file}`, 'utf8'))
            .join('');
    for (const value of [...Object.values(H100), 'module 5'])
        assert.deepEqual([contents('named').includes(value), contents('anonymous').includes(value)], [true, false]);
});
