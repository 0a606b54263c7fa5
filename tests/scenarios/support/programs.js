/** The built programs, and the OpenCL environments that scenarios run them in. */
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const sourceDir = path.resolve(fileURLToPath(import.meta.url), '../../../..');
export const buildDir = path.resolve(process.env.GPUVET_BUILD_DIR ?? path.join(sourceDir, 'build/test'));
export const gpuvet = path.join(buildDir, 'gpuvet');
export const gpuvetd = path.join(buildDir, 'gpuvetd');

/** The check that costs least: one small kernel, `local_exchange`, on seeded inputs. */
export const CHEAP_CHECK = 'barrier.local_exchange';
/** Another, with the kernel `print_products` and fixed inputs. It runs before CHEAP_CHECK. */
export const OTHER_CHEAP_CHECK = 'arithmetic.printf_64';

/** @typedef {Record<string, string | undefined>} Environment */

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'gpuvet-test-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

/** @returns {string} a new folder, removed when the test file ends */
export function temporaryFolder() {
    return fs.mkdtempSync(path.join(scratch, 'd'));
}

/**
 * An environment in which just these drivers are installed.
 * @param {...string} libraries
 * @returns {Environment}
 */
export function driversEnvironment(...libraries) {
    const vendors = temporaryFolder();
    libraries.forEach((library, i) => fs.writeFileSync(path.join(vendors, `${i}.icd`), `${library}\n`));
    return {
        ...process.env,
        OCL_ICD_VENDORS: vendors,
        OCL_ICD_FILENAMES: undefined,
        OPENCL_LAYERS: undefined,
        // The machine's own GPUs must not change a result.
        GPUVET_SYSFS: temporaryFolder(),
        GPUVET_SYSROOT: temporaryFolder(),
        GPUVET_KERNEL_LOG: '/dev/null',
        // Shrinking a fault's case costs builds, and only the tests of evidence look at it.
        GPUVET_SHRINK: '0',
        // Kernels are compiled once for all scenarios and builds.
        XDG_CACHE_HOME: process.env.GPUVET_TEST_CACHE ?? path.join(sourceDir, 'build', 'driver-cache'),
        // A driver must be able to crash a worker in the ordinary way, and LLVM swaps the signal stack.
        // gpuvet frees far less than the usual quarantine, which only makes the driver's compiler fault pages in.
        ASAN_OPTIONS: 'handle_segv=0:use_sigaltstack=0:quarantine_size_mb=16',
    };
}

export const POCL = 'libpocl.so.2';

/** @returns {Environment} the distribution's PoCL alone: one CPU device, `pocl-cpu-0` */
export function poclEnvironment() {
    return driversEnvironment(POCL);
}

/** @returns {Environment} Oclgrind, which builds a small kernel in a tenth of PoCL's time */
export function oclgrindEnvironment() {
    return driversEnvironment(process.env.GPUVET_OCLGRIND_ICD ?? '/usr/lib/oclgrind/liboclgrind-rt-icd.so');
}

/** Why tests of the collective built-ins cannot run here, or false. CI must have them. */
export const withoutPocl7 =
    !process.env.GPUVET_POCL7_VENDORS && !process.env.CI && 'set GPUVET_POCL7_VENDORS to the vendors folder of PoCL 7';

/** @returns {Environment} */
export function pocl7Environment() {
    return { ...driversEnvironment(), OCL_ICD_VENDORS: process.env.GPUVET_POCL7_VENDORS ?? '/nonexistent' };
}

/**
 * @typedef {object} Disguise what a device claims to be; a Buffer may hold invalid UTF-8
 * @property {'gpu' | 'cpu'} [type]
 * @property {string | Buffer} [name]
 * @property {string | Buffer} [driver] the driver's version
 * @property {string} [platform] the platform's name; the first device's counts
 * @property {string} [uuid]
 * @property {string} [pci] such as 0000:01:00.0
 * @property {number} [capability] NVIDIA's major compute capability
 * @property {number} [addressBits]
 * @property {number} [computeUnits]
 * @property {boolean} [ownMemory] it does not share the host's
 * @property {number} [groupLimit]
 * @property {number} [allocationLimit]
 * @property {number} [memory]
 *
 * @typedef {object} Fault
 * @property {string} name from tests/layer: flipped_bit, hang, crash, garble, hang_listing, no_devices, …
 * @property {number} [device] strikes only this one, by its place in the driver's list
 * @property {string} [only] strikes only kernels, or programs, that contain this
 * @property {number} [after] lets so many chances go by first
 * @property {number} [afterHere] the same, in each process
 * @property {number} [every] with `afterHere`: it then takes only one chance in so many
 * @property {boolean} [once]
 * @property {number} [count] this and the next four are for the faults of tests/layer/unit_faults.c
 * @property {number} [unit]
 * @property {number} [rarity]
 * @property {number} [bit]
 * @property {number} [operation]
 * @property {number} [factor] for `slow`: how many times as long launches take; `steady` makes that exact
 *
 * @typedef {{devices?: Disguise[], faults?: (Fault | string)[]}} Plan up to four devices
 *
 * @typedef {object} Layer
 * @property {Environment} env
 * @property {(plan: Plan) => void} change for workers that start from now on
 * @property {() => string[]} notes "loaded", "built", and the name of a fault each time that it fired
 */

/**
 * @param {string} kind
 * @param {Disguise | Fault} settings
 * @returns {string}
 */
function planLine(kind, settings) {
    const pairs = Object.entries(settings)
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([key, value]) => {
            const bytes = Buffer.isBuffer(value) ? value : Buffer.from(String(value));
            return `${key}=${bytes.toString('hex').replace(/../g, '%$&')}`;
        });
    return `${[kind, ...pairs].join(' ')}\n`;
}

/**
 * Puts the fault layer over a driver.
 * @param {Plan} plan
 * @param {Environment} [base]
 * @returns {Layer}
 */
export function faultLayer(plan, base = poclEnvironment()) {
    const library = path.join(buildDir, 'tests/layer/faults.so');
    if (!fs.existsSync(library)) throw new Error(`${library} is missing; run "make check" first`);
    const file = path.join(temporaryFolder(), 'plan');
    /** @param {Plan} next */
    const change = ({ devices = [], faults = [] }) => {
        const lines = [
            ...devices.map((device) => planLine('device', device)),
            ...faults.map((fault) => planLine('fault', typeof fault === 'string' ? { name: fault } : fault)),
        ];
        fs.writeFileSync(`${file}.new`, lines.join(''));
        fs.renameSync(`${file}.new`, file);
    };
    change(plan);
    fs.writeFileSync(`${file}.log`, '');
    const env = { ...base, OPENCL_LAYERS: library, GPUVET_LAYER_PLAN: file };
    // PoCL lists a device for each word; the layer hides those that the plan lacks. Releases before 4
    // call their CPU driver "pthread", and later ones still take that name.
    if (plan.devices) Object.assign(env, { POCL_DEVICES: 'pthread pthread pthread pthread' });
    return { env, change, notes: () => fs.readFileSync(`${file}.log`, 'utf8').split('\n').filter(Boolean) };
}

/**
 * @typedef {{status: number | null, signal: string | null, stdout: string, stderr: string}} Finished
 * @param {string} program
 * @param {string[]} args
 * @param {Environment} [env]
 * @returns {Promise<Finished>}
 */
export function execute(program, args, env = poclEnvironment()) {
    return new Promise((resolve, reject) => {
        const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
        const output = { stdout: '', stderr: '' };
        child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
        child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
        child.on('error', reject).on('close', (status, signal) => resolve({ status, signal, ...output }));
    });
}
