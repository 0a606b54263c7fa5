/** Each vendor's cards are read by their own sources, in fake trees that are shaped like the real ones. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { card, startDaemon } from './support/daemon.js';
import { fakeKernelLog } from './support/kernel_log.js';
import { CHEAP_CHECK, execute, faultLayer, gpuvet } from './support/programs.js';
import { AMD, fakeBus, INTEL } from './support/sysfs.js';

/** @import { Bus } from './support/sysfs.js' */

const ROCM = { type: 'gpu', platform: 'AMD Accelerated Parallel Processing', ownMemory: true };
const KFD = 'sys/class/kfd/kfd';

/** @param {import('./support/programs.js').Environment} env @returns {Promise<any[]>} a run for each device */
async function runAll(env) {
    const { stdout } = await execute(gpuvet, ['run', '--check', CHEAP_CHECK, '--json'], env);
    return JSON.parse(stdout).runs;
}

/** @param {Bus} bus @param {string} pci @param {Record<string, string | number>} files */
function writeCard(bus, pci, files) {
    for (const [name, content] of Object.entries(files)) bus.write(`sys/bus/pci/devices/${pci}/${name}`, `${content}\n`);
}

/** @param {Bus} bus @param {number} node @param {number} domain @param {number} location */
function writeNode(bus, node, domain, location) {
    bus.write(`${KFD}/topology/nodes/${node}/gpu_id`, `${5000 + node}\n`);
    bus.write(`${KFD}/topology/nodes/${node}/properties`, `simd_count 912\nlocation_id ${location}\ndomain ${domain}\nmax_engine_clk_fcompute 2100\n`);
}

test("ROCm's cards in several PCI domains are told apart, so a job on one is seen there", async () => {
    const bus = fakeBus(...[0, 1].map((domain) => ({ pci: `000${domain}:02:00.0`, vendor: AMD })));
    writeNode(bus, 9, 0, 0x200);
    writeNode(bus, 10, 1, 0x200);
    bus.write(`${KFD}/proc/77/queues/0/gpuid`, '5010\n');
    bus.write(`${KFD}/proc/78/queues/0/gpuid`, '5010\n');
    const devices = [0, 1].map(() => ({ ...ROCM, pci: '0000:02:00.0' }));
    const runs = await runAll({ ...faultLayer({ devices }).env, ...bus.env });
    assert.deepEqual(runs.map(({ device, outcome }) => [device.pci, outcome]), [['0000:02:00.0', 'pass'], ['0001:02:00.0', 'busy']]);
    assert.equal(runs[0].sensors.rated_gflops, 61286);
});

test("an MI300's partitions have the card's counts, with poison, and none while a block is being reset", async () => {
    const bus = fakeBus({ pci: '0000:02:00.0', vendor: AMD });
    writeNode(bus, 1, 0, 0x200);
    writeNode(bus, 2, 0, 0x201);
    writeCard(bus, '0000:02:00.0', {
        current_compute_partition: 'DPX',
        gpu_busy_percent: 100,
        'ras/aca_umc': 'ue: 1\nce: 20\nde: 2',
        'ras/aca_gfx': 'ue: 0\nce: 1\nde: 0',
        'hwmon/hwmon2/temp2_input': 45000,
        'hwmon/hwmon2/temp2_crit': 100000,
    });
    const env = { ...faultLayer({ devices: [0, 1].map((part) => ({ ...ROCM, pci: `0000:02:00.${part}` })) }).env, ...bus.env };
    const read = async () => (await runAll(env)).map(({ outcome, sensors }) => [outcome, sensors.ecc_corrected, sensors.ecc_uncorrected, sensors.temperature_limit_c]);
    assert.deepEqual(await read(), Array(2).fill(['pass', 21, 3, 100]));
    writeCard(bus, '0000:02:00.0', { 'ras/aca_umc': 'Query currently inaccessible' });
    assert.deepEqual(await read(), Array(2).fill(['pass', undefined, undefined, 100]));
});

test("an Arc's link is its upstream port's, and is judged against its slot; a sleeping card is left asleep", async (t) => {
    const [slot, upstream, downstream, pci] = ['0000:00:01.0', '0000:01:00.0', '0000:02:01.0', '0000:03:00.0'];
    const bus = fakeBus({ pci, vendor: INTEL, bridges: [slot, upstream, downstream] });
    /** @param {string} address @param {number} width @param {number} most @param {string} speed */
    const writeLink = (address, width, most, speed = '16.0 GT/s PCIe') =>
        writeCard(bus, address, { vendor: '0x8086', current_link_width: width, max_link_width: most, current_link_speed: speed, max_link_speed: speed });
    writeLink(downstream, 1, 1, '2.5 GT/s PCIe');
    writeLink(upstream, 8, 16);
    writeLink(slot, 8, 8);
    const [gpus, log] = [fakeCard({ devices: [{ ...card(1), platform: 'Intel', pci }, card(2)], sysfs: bus.env.GPUVET_SYSFS, vendor: 'amd' }), fakeKernelLog()];
    writeLink(pci, 1, 1, '2.5 GT/s PCIe');
    const daemon = await startDaemon(t, { env: { ...gpus.env, ...log.env }, args: ['--watch-interval', '100ms'] });
    const { sensors } = await daemon.deviceWhen(({ state }) => state === 'ok', 'Card 1');
    assert.deepEqual([sensors.pcie_width, sensors.pcie_generation, sensors.pcie_card_width, sensors.pcie_slot_width], [8, 4, 16, 8]);

    log.add(`pcieport ${slot}: PCIe Bus Error: severity=Correctable, type=Physical Layer, (Receiver ID)`);
    assert.equal((await daemon.deviceWhen(({ signs }) => signs.length, 'Card 1')).signs[0].variant, 'corrected');
    writeCard(bus, pci, { 'power/runtime_status': 'suspended' });
    for (const temperatureC of [50, 51, 52]) {
        gpus.set({ temperatureC }, 1);
        await daemon.deviceWhen((device) => device.sensors.temperature_c === temperatureC, 'Card 2');
        writeCard(bus, pci, { 'hwmon/hwmon3/temp1_input': 77000 });
    }
    assert.equal((await daemon.deviceWhen(() => true, 'Card 1')).sensors.temperature_c, 41);

    writeLink(upstream, 4, 16);
    await daemon.command('runs', { devices: pci }, 202);
    assert.match((await daemon.deviceWhen(({ action }) => action === 'reseat', 'Card 1')).reason, /is x4 .* should be x8/);
});

test("a job on an Intel card shows in DRM's fdinfo, and a desktop does not", async () => {
    const pci = '0000:03:00.0';
    const bus = fakeBus({ pci, vendor: INTEL });
    const env = { ...faultLayer({ devices: [{ type: 'gpu', platform: 'Intel', pci }] }).env, ...bus.env };
    /** @param {number} pid @param {string} address @param {string} lines */
    const open = (pid, address, lines) => {
        const info = bus.write(`proc/${pid}/fdinfo/5`, `pos:\t0\ndrm-driver:\ti915\ndrm-client-id:\t${pid}\ndrm-pdev:\t${address}\n${lines}`);
        const folder = path.resolve(info, '../../fd');
        fs.mkdirSync(folder);
        fs.symlinkSync('/dev/dri/renderD128', path.join(folder, '5'));
    };
    const job = 'drm-total-local0:\t300 MiB\ndrm-engine-render:\t0 ns\ndrm-engine-compute:\t91234 ns\n';
    open(4100001, pci, 'drm-total-local0:\t512000 KiB\ndrm-engine-render:\t5000000 ns\ndrm-engine-compute:\t100 ns\n');
    open(4100002, '0000:04:00.0', job);
    assert.equal((await runAll(env))[0].outcome, 'pass');
    open(4100003, pci, job);
    assert.match((await runAll(env))[0].interrupted, /another process is computing/);
});

test('the pages that a GH200 keeps after a job do not make it busy', async () => {
    const gpu = fakeCard({ state: { usedMib: 9000, numaNode: 1 } });
    assert.equal((await runAll(gpu.env))[0].outcome, 'pass');
});

test('a driver that answers late, as before the fabric manager, is asked again long before the next round', async (t) => {
    const layer = faultLayer({ devices: [card(1)], faults: ['no_devices'] });
    const daemon = await startDaemon(t, { env: layer.env, args: ['--interval', '1d'] });
    await daemon.statusWhen(({ reason }) => !/are listing/.test(reason));
    layer.change({ devices: [card(1)] });
    await daemon.statusWhen(({ state }) => state === 'ok');
});
