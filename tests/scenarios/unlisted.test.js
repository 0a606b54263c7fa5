/** GPUs that are on the PCI bus and that OpenCL does not list. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { CHEAP_CHECK, driversEnvironment, execute, faultLayer, gpuvet, temporaryFolder } from './support/programs.js';
import { AMD, INTEL, NVIDIA, fakeBus } from './support/sysfs.js';

/** @typedef {import('./support/programs.js').Environment} Environment */
/** @typedef {import('./support/sysfs.js').Bus} Bus */

const [FIRST, SECOND, THIRD] = ['0000:01:00.0', '0000:02:00.0', '0000:03:00.0'];
const INTEL_INTEGRATED = { pci: '0000:00:02.0', vendor: INTEL, device: 0xa780, class: 0x030000 };
const AMD_INTEGRATED = { pci: '0000:0e:00.0', vendor: AMD, device: 0x164e, class: 0x030000 };
const INSTINCT = { pci: FIRST, vendor: AMD, device: 0x74a1, class: 0x120000 };
const ARC = { pci: FIRST, vendor: INTEL, device: 0x56a0, class: 0x030000 };

/** What the developer's own shell may have set. */
const UNSET = {
    CUDA_VISIBLE_DEVICES: undefined,
    ROCR_VISIBLE_DEVICES: undefined,
    GPU_DEVICE_ORDINAL: undefined,
    ZE_AFFINITY_MASK: undefined,
    RUSTICL_ENABLE: undefined,
    LD_LIBRARY_PATH: undefined,
};

/**
 * @param {Bus} bus
 * @param {Environment} [drivers]
 * @returns {Environment}
 */
function machine(bus, drivers = driversEnvironment()) {
    return { ...drivers, ...UNSET, ...bus.env };
}

/**
 * @param {...import('./support/programs.js').Disguise} cards
 * @returns {Environment} a driver that lists these GPUs, NVIDIA's unless they say otherwise
 */
function listing(...cards) {
    return faultLayer({ devices: cards.map((card) => ({ type: 'gpu', ...card })) }).env;
}

const poclLibrary = execFileSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).match(/libpocl\.so\.2 .*=> (.*)/)?.[1];

/**
 * @param {string} name
 * @returns {Environment} a driver with this file name, which loads and lists no GPU
 */
function driverNamed(name) {
    const library = path.join(temporaryFolder(), name);
    fs.symlinkSync(poclLibrary ?? assert.fail('PoCL is not installed'), library);
    return driversEnvironment(library);
}

const nvidiaDriver = () => driverNamed('libnvidia-opencl.so.1');

/**
 * @param {Bus} bus
 * @param {string} version
 * @returns {string} the link by which it is loaded
 */
function installNvidiaLibrary(bus, version) {
    const real = bus.write(`/usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.${version}`);
    fs.symlinkSync(path.basename(real), path.join(path.dirname(real), 'libnvidia-opencl.so.1'));
    return path.join(path.dirname(real), 'libnvidia-opencl.so.1');
}

/**
 * @param {Environment} env
 * @param {...string} flags
 * @returns {Promise<{id: string, name: string, vendor: string, pci: string, cause: string}[]>}
 */
async function unlisted(env, ...flags) {
    const { stdout, stderr, status } = await execute(gpuvet, ['devices', '--json', ...flags], env);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout).unlisted;
}

/**
 * @param {Environment} env
 * @param {...string} flags
 * @returns {Promise<string[]>}
 */
async function addresses(env, ...flags) {
    return (await unlisted(env, ...flags)).map((card) => card.pci);
}

/**
 * @param {Environment} env with one unlisted card
 * @param {RegExp} cause
 */
async function assertCause(env, cause) {
    const cards = await unlisted(env);
    assert.equal(cards.length, 1, JSON.stringify(cards));
    assert.match(cards[0].cause, cause);
}

test('a card is named from pci.ids, else by its numbers', async () => {
    const bus = fakeBus({ pci: FIRST }, { pci: '10000:02:00.0', device: 0x2901 });
    bus.write(
        '/usr/share/misc/pci.ids',
        '# ids\n1002  AMD\n\t2331  Wrong\n10de  NVIDIA Corporation\n# note\n\t2330  Other\n\t\t2331 0001  Board\n' +
            '\t2331  GH100 [H100 PCIe]\n10df  Emulex\n\t2901  Wrong\n',
    );
    assert.deepEqual(
        (await unlisted(machine(bus))).map(({ id, name, vendor }) => [id, name, vendor]),
        [
            ['pci-0000-01-00-0', 'NVIDIA GH100 [H100 PCIe]', 'NVIDIA'],
            ['pci-10000-02-00-0', 'NVIDIA GPU 10de:2901', 'NVIDIA'],
        ],
    );
    assert.deepEqual(await addresses(machine(bus), '--devices', 'h100'), [FIRST]);
    assert.deepEqual(await addresses(machine(bus), '--devices', `!${FIRST}`), ['10000:02:00.0']);
    assert.deepEqual(await addresses(machine(bus), '--devices', 'cpu'), []);
});

test('what is no GPU, or belongs to a virtual machine, is never reported', async () => {
    const displays = {
        ASPEED: [0x1a03, 0x2000],
        Matrox: [0x102b, 0x0536],
        ES1000: [AMD, 0x515e],
        QEMU: [0x1234, 0x1111],
        virtio: [0x1af4, 0x1050],
        VMware: [0x15ad, 0x0405],
        'Hyper-V': [0x1414, 0x5353],
        AWS: [0x1d0f, 0x1111],
        GCP: [0x1ae0, 0xa002],
    };
    const functions = [
        ...Object.values(displays).map(([vendor, device]) => ({ vendor, device, class: 0x030000 })),
        ...['vfio-pci', 'pci-stub', 'pciback', 'nvgrace_gpu_vfio_pci'].map((driver) => ({ driver })),
        ...['physfn', 'virtfn0', 'mdev_supported_types'].map((link) => ({ links: [link] })),
        { vendor: NVIDIA, device: 0x22a3, class: 0x068000, driver: 'nvidia-nvswitch' },
        { vendor: NVIDIA, device: 0x22ba, class: 0x040300, driver: 'snd_hda_intel' },
        { vendor: INTEL, device: 0x7d1d, class: 0x120000, driver: 'intel_vpu' },
    ];
    const bus = fakeBus(...functions.map((each, i) => ({ ...each, pci: `0000:${40 + i}:00.0` })), INSTINCT);
    assert.deepEqual(await addresses(machine(bus)), [INSTINCT.pci]);
    bus.remove(INSTINCT.pci);
    assert.deepEqual(await addresses(machine(bus)), []);
});

test('an integrated GPU counts only where there is no other', async () => {
    for (const integrated of [INTEL_INTEGRATED, AMD_INTEGRATED]) {
        const bus = fakeBus(integrated);
        assert.deepEqual(await addresses(machine(bus)), [integrated.pci]);
        bus.add({ pci: FIRST });
        assert.deepEqual(await addresses(machine(bus)), [FIRST]);
        assert.deepEqual(await addresses(machine(bus, listing({ pci: FIRST }))), []);
    }
});

test('cards are matched by address, and partitions of one stand for no other', async () => {
    const bus = fakeBus({ pci: FIRST }, { pci: SECOND }, { pci: '0001:02:00.0' });
    assert.deepEqual(await addresses(machine(bus, listing({ pci: SECOND }, { pci: SECOND }))), [FIRST, '0001:02:00.0']);
});

test('with no addresses, cards are matched by vendor and count', async () => {
    const bus = fakeBus({ pci: FIRST, driver: null }, { pci: SECOND }, { pci: THIRD }, { ...INSTINCT, pci: '0000:04:00.0' });
    assert.deepEqual(await addresses(machine(bus, listing({}, {}, {}))), [FIRST, '0000:04:00.0']);
    const [, guess] = await unlisted(machine(bus, listing({})));
    assert.equal(guess.pci, THIRD);
    assert.match(guess.cause, /no PCI addresses.*siblings/);
});

test('no kernel driver, one that refused the card, or the wrong one', async () => {
    const bus = fakeBus({ pci: FIRST, driver: null });
    await assertCause(machine(bus), /no kernel driver is bound.*modprobe nvidia/);
    bus.write('/sys/module/nvidia/version', '580.1\n');
    await assertCause(machine(bus), /though nvidia is loaded; see dmesg/);
    bus.add({ pci: FIRST, driver: 'nouveau' });
    await assertCause(machine(bus), /bound to the kernel driver nouveau.*install NVIDIA's/);
});

test('no .icd file, with or without the library', async () => {
    await assertCause(machine(fakeBus(INSTINCT)), /no \.icd file in .* install ROCm's/);
    await assertCause(machine(fakeBus(ARC)), /no \.icd file in .* install intel-opencl-icd/);
    const bus = fakeBus({ pci: FIRST });
    await assertCause(machine(bus, driverNamed('libRusticlOpenCL.so.1')), /no \.icd file in .* install NVIDIA's/);
    installNvidiaLibrary(bus, '580.178.04');
    bus.write('/sys/module/nvidia/version', '580.178.04\n');
    await assertCause(machine(bus), /library is installed, but no \.icd file.*write the line libnvidia-opencl\.so\.1/);
});

test('a driver upgrade that needs a reboot', async () => {
    const bus = fakeBus({ pci: FIRST });
    const library = installNvidiaLibrary(bus, '580.178.04');
    bus.write('/sys/module/nvidia/version', '575.57.08\n');
    for (const drivers of [driversEnvironment(), driversEnvironment(library)]) {
        await assertCause(machine(bus, drivers), /library is version 580\.178\.04.*module is 575\.57\.08; reboot/);
    }
    bus.write('/sys/module/nvidia/version', '580.178.04\n');
    await assertCause(machine(bus), /no \.icd file/);
});

test('no permission', async () => {
    // Root may open anything until it gives that up.
    const asUser = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-all'] : [];
    const [program, ...args] = [...asUser, gpuvet, 'devices', '--json'];
    /** @type {[import('./support/sysfs.js').PciFunction, string, string][]} */
    const cases = [
        [{ pci: FIRST }, 'libnvidia-opencl.so.1', '/dev/nvidia0'],
        [INSTINCT, 'libamdocl64.so', '/dev/kfd'],
        [ARC, 'libigdrcl.so', '/dev/dri/renderD128'],
    ];
    for (const [card, library, node] of cases) {
        const bus = fakeBus(card);
        fs.chmodSync(bus.write(node), 0o444);
        const { stdout, stderr } = await execute(program, args, machine(bus, driverNamed(library)));
        assert.match(stdout, new RegExp(`no permission to open \\S*${node}; add the user to the group`), stderr);
    }
});

test('a container that was given some cards, or none', async () => {
    const some = fakeBus({ pci: FIRST }, { pci: SECOND, nodes: false });
    await assertCause(machine(some, listing({ pci: FIRST })), /does not exist; as root, run nvidia-modprobe/);
    some.write('/.dockerenv');
    await assertCause(machine(some, listing({ pci: FIRST })), /container sees the host's whole bus.*'!0000:02:00\.0'/);

    const none = fakeBus({ ...INSTINCT, nodes: false });
    none.write('/run/.containerenv');
    await assertCause(machine(none), /container .* was not given \S*\/dev\/dri\/renderD128/);
    none.write('/dev/dri/renderD128');
    await assertCause(machine(none), /no \.icd file/);
});

test('a broken driver, a variable that hides cards, and Rusticl not enabled', async () => {
    const absent = path.join(temporaryFolder(), 'libamdocl64.so');
    await assertCause(machine(fakeBus(INSTINCT), driversEnvironment(absent)), /libamdocl64\.so does not work/);
    const nvidia = machine(fakeBus({ pci: FIRST }), nvidiaDriver());
    await assertCause({ ...nvidia, CUDA_VISIBLE_DEVICES: '' }, /CUDA_VISIBLE_DEVICES is set/);
    await assertCause(machine(fakeBus(INSTINCT), driverNamed('libRusticlOpenCL.so.1')), /set RUSTICL_ENABLE=radeonsi/);
});

test('MIG, and no cause at all, are found without reading a file that could block', { timeout: 60_000 }, async () => {
    const bus = fakeBus({ pci: FIRST });
    const folder = `/sys/bus/pci/devices/${FIRST}`;
    const traps = ['config', 'sriov_numvfs', 'driver_override', 'current_link_speed'].map((name) => `${folder}/${name}`);
    for (const trap of [...traps, `/proc/driver/nvidia/gpus/${FIRST}/information`, '/proc/driver/nvidia/version']) {
        const file = bus.write(trap);
        fs.rmSync(file);
        execFileSync('mkfifo', [file]);
    }
    await assertCause(machine(bus, nvidiaDriver()), /drivers are installed.*dmesg.*MIG mode/);
    bus.write('/proc/driver/nvidia/capabilities/gpu0/mig/gi1/access');
    await assertCause(machine(bus, nvidiaDriver()), /MIG is in use.*nvidia-smi -mig 0/);
});

test('devices shows such a card, and run explains it', async () => {
    const bus = fakeBus({ pci: SECOND, driver: null });
    const table = await execute(gpuvet, ['devices'], machine(bus));
    assert.match(table.stdout, /gpu +NVIDIA GPU 10de:2331 +- +- +0000:02:00\.0\n/);
    assert.match(table.stdout, /pci-0000-02-00-0\n.*not listed by OpenCL: no kernel/);
    assert.equal(table.stderr, '');

    const run = ['run', '--check', CHEAP_CHECK];
    const none = await execute(gpuvet, run, machine(bus));
    assert.equal(none.status, 3);
    assert.match(none.stderr, /^[^\n]*no GPU can be tested: .* at 0000:02:00\.0: no kernel driver[^\n]*\n$/);

    bus.add({ pci: FIRST });
    const some = await execute(gpuvet, run, machine(bus, listing({ pci: FIRST })));
    assert.equal(some.status, 3);
    assert.match(some.stderr, /does not list the NVIDIA GPU 10de:2331 at 0000:02:00\.0/);
});
