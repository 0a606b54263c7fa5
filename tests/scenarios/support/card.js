/** PoCL disguised as GPUs whose users and sensors a test sets, through a fake NVML or a fake sysfs tree. */
import fs from 'node:fs';
import path from 'node:path';
import { buildDir, faultLayer, poclEnvironment, temporaryFolder } from './programs.js';

/**
 * @typedef {object} CardState a reading that is set to undefined cannot be read
 * @property {number} [processes] other compute processes
 * @property {number} [load] percent
 * @property {number} [usedMib] by others
 * @property {boolean} [display]
 * @property {number} [temperatureC]
 * @property {number} [powerW]
 * @property {number} [powerLimitW]
 * @property {number} [coreMhz]
 * @property {number} [memoryMhz]
 * @property {number} [eccCorrected]
 * @property {number} [eccUncorrected]
 * @property {number} [pcieGeneration]
 * @property {number} [pcieWidth]
 * @property {string} [serial]
 * @property {string} [board]
 * @property {string} [vbios]
 * @property {number} [index] NVIDIA
 * @property {number} [module] NVIDIA
 * @property {number} [desktopPrograms] NVIDIA: listed as both drawing and computing
 * @property {boolean} [exclusive] NVIDIA
 * @property {boolean} [mig] NVIDIA
 * @property {boolean} [listEmpty] NVIDIA: no process is ever listed, as in some sandboxes
 * @property {boolean} [listRefused] NVIDIA
 * @property {boolean} [nextCardHangs] NVIDIA: a worker that has read this card hangs when it asks for another
 * @property {number} [eccSinceReset] this and the rest are NVIDIA's too
 * @property {number} [energyJ]
 * @property {number} [remappedRows]
 * @property {boolean} [remapPending]
 * @property {boolean} [remapFailed]
 * @property {number} [retiredPages]
 * @property {number} [recoveryAction]
 * @property {number} [clockReasons] NVML's bits
 * @property {number} [slowdownC]
 * @property {number} [memoryC]
 * @property {number} [memoryLimitC]
 * @property {number} [pcieReplays]
 * @property {number} [cardGeneration]
 * @property {number} [cardWidth]
 * @property {number} [numaNode]
 * @property {number} [cores]
 * @property {number} [busBits]
 * @property {number} [topCoreMhz]
 * @property {number} [topMemoryMhz]
 *
 * @typedef {object} CardOptions
 * @property {'nvidia' | 'amd'} [vendor] NVIDIA's cards are read through NVML, and AMD's through sysfs
 * @property {import('./programs.js').Disguise[]} [devices] up to four; each is laid over a GPU with a UUID and a slot
 * @property {import('./programs.js').Plan['faults']} [faults]
 * @property {CardState} [state] of every card, at first
 * @property {string} [sysfs] a tree to add to, in place of a new one
 * @property {import('./programs.js').Environment} [base]
 *
 * @typedef {object} FakeCard
 * @property {import('./programs.js').Environment} env
 * @property {import('./programs.js').Disguise[]} devices
 * @property {string} sysfs the tree's root
 * @property {(state: CardState, device?: number) => void} set changes readings; of the first card by default
 * @property {(plan: import('./programs.js').Plan) => void} change as the layer's; `devices` may be left out
 * @property {() => string[]} notes the layer's
 */

/** @type {CardState} */
const IDLE = {
    processes: 0,
    load: 0,
    usedMib: 64,
    display: false,
    exclusive: false,
    temperatureC: 41,
    powerW: 70,
    powerLimitW: 300,
    coreMhz: 1800,
    memoryMhz: 1200,
    eccCorrected: 0,
    eccUncorrected: 0,
    pcieGeneration: 4,
    pcieWidth: 16,
};

/**
 * In one step, since a worker may be reading it.
 * @param {string} file
 * @param {string | number | undefined} content undefined, or a number that is NaN, removes the file
 */
function replace(file, content) {
    if (content === undefined || Number.isNaN(content)) return fs.rmSync(file, { force: true });
    const draft = path.join(path.dirname(file), '.draft');
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, `${content}\n`);
    fs.renameSync(draft, file);
}

/**
 * @param {string} file
 * @param {CardState} state
 */
function writeNvmlCard(file, state) {
    const known = Object.entries(state).filter(([, value]) => value !== undefined);
    replace(file, known.map(([key, value]) => `${key} ${typeof value === 'string' ? value : Number(value)}`).join('\n'));
}

/**
 * @param {string} sysfs
 * @param {string} pci
 * @param {number} number the card's place in the list
 * @param {CardState} state
 */
function writeAmdCard(sysfs, pci, number, state) {
    const { eccCorrected, eccUncorrected, pcieGeneration } = state;
    const files = {
        serial_number: state.serial,
        product_number: state.board,
        vbios_version: state.vbios,
        gpu_busy_percent: state.load,
        mem_info_vram_total: 2 ** 34,
        mem_info_vram_used: Number(state.usedMib) * 2 ** 20,
        current_link_speed: pcieGeneration && `${['2.5', '5.0', '8.0', '16.0', '32.0'][pcieGeneration - 1]} GT/s PCIe`,
        current_link_width: state.pcieWidth,
        [`drm/card${number}/card${number}-DP-1/status`]: state.display ? 'connected' : 'disconnected',
        'hwmon/hwmon3/temp1_input': Number(state.temperatureC) * 1e3,
        'hwmon/hwmon3/power1_average': Number(state.powerW) * 1e6,
        'hwmon/hwmon3/power1_cap': Number(state.powerLimitW) * 1e6,
        'hwmon/hwmon3/freq1_input': Number(state.coreMhz) * 1e6,
        'hwmon/hwmon3/freq2_input': Number(state.memoryMhz) * 1e6,
        'ras/umc_err_count': eccCorrected === undefined ? undefined : `ue: ${eccUncorrected}\nce: ${eccCorrected}`,
    };
    for (const [name, content] of Object.entries(files))
        replace(path.join(sysfs, 'bus/pci/devices', pci, name), content);

    const kfd = path.join(sysfs, 'class/kfd/kfd');
    const id = 5000 + number;
    const [domain, bus, slot, func] = pci.split(/[:.]/).map((part) => parseInt(part, 16));
    replace(`${kfd}/topology/nodes/${number + 1}/gpu_id`, id);
    const location = (bus << 8) | (slot << 3) | func;
    replace(`${kfd}/topology/nodes/${number + 1}/properties`, `location_id ${location}\ndomain ${domain}`);
    // A process that has only listed the cards is always there, and is no user.
    replace(`${kfd}/proc/1/vram_${id}`, 2 ** 20);
    for (const pid of fs.readdirSync(`${kfd}/proc`))
        if (pid.startsWith(String(id))) fs.rmSync(`${kfd}/proc/${pid}`, { recursive: true });
    for (let i = 0; i < (state.processes ?? 0); i++) replace(`${kfd}/proc/${id}${i}/queues/0/gpuid`, id);
}

/**
 * @param {string} name
 * @returns {string} its path
 */
function builtFake(name) {
    const library = path.join(buildDir, 'tests/fakes', name);
    if (!fs.existsSync(library)) throw new Error(`${library} is missing; run "make check" first`);
    return library;
}

/**
 * @param {CardOptions} [options]
 * @returns {FakeCard}
 */
export function fakeCard({ vendor = 'nvidia', devices = [{}], faults, state, sysfs = temporaryFolder(), base } = {}) {
    // Nothing here can list a worker as a process of ROCm's, so the AMD card has Mesa's driver, which is never listed.
    const platform = vendor === 'nvidia' ? 'NVIDIA CUDA' : 'Clover';
    /** @type {import('./programs.js').Disguise[]} */
    const disguises = devices.map((device, i) => ({
        type: 'gpu',
        platform,
        name: `Fake Card ${i}`,
        driver: '1.0',
        uuid: `${String(i + 1).repeat(8)}-0000-0000-0000-000000000000`,
        pci: `0000:0${i + 1}:00.0`,
        ...device,
    }));
    const layer = faultLayer({ devices: disguises, faults }, base);
    const nvml = temporaryFolder();
    const states = disguises.map(() => ({ ...IDLE }));
    /** @type {FakeCard['set']} */
    const set = (changes, device = 0) => {
        const pci = String(disguises[device].pci);
        Object.assign(states[device], changes);
        if (vendor === 'nvidia') writeNvmlCard(path.join(nvml, pci), states[device]);
        else writeAmdCard(sysfs, pci, device, states[device]);
    };
    disguises.forEach((_, device) => set(state ?? {}, device));
    const libraries = [path.dirname(builtFake('libnvidia-ml.so.1')), layer.env.LD_LIBRARY_PATH].filter(Boolean);
    return {
        env: { ...layer.env, LD_LIBRARY_PATH: libraries.join(':'), GPUVET_FAKE_NVML: nvml, GPUVET_SYSFS: sysfs },
        devices: disguises,
        sysfs,
        set,
        change: (plan) => layer.change({ devices: disguises, ...plan }),
        notes: layer.notes,
    };
}

/**
 * Makes workers outlive SIGKILL; the `hang` fault gives the runner a reason to try. It waits 10 s for one to die.
 * @param {import('./programs.js').Environment} [base]
 * @returns {{env: import('./programs.js').Environment, survivors: () => number[], release: () => void}}
 *     `release` kills the survivors, and lets later kills through
 */
export function unkillableWorkers(base = poclEnvironment()) {
    const file = path.join(temporaryFolder(), 'spared');
    fs.writeFileSync(file, '');
    /** @param {number} pid */
    const isOurs = (pid) => {
        try {
            return fs.readFileSync(`/proc/${pid}/environ`, 'latin1').includes(file);
        } catch {
            return false;
        }
    };
    const survivors = () => {
        const noted = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
        return [...new Set(noted.map(Number))].filter(isOurs);
    };
    const release = () => {
        const pids = survivors();
        fs.rmSync(file, { force: true });
        for (const pid of pids) process.kill(pid, 'SIGKILL');
    };
    const env = {
        ...base,
        LD_PRELOAD: builtFake('unkillable.so'),
        GPUVET_UNKILLABLE: file,
        ASAN_OPTIONS: `${base.ASAN_OPTIONS}:verify_asan_link_order=0`,
    };
    return { env, survivors, release };
}
