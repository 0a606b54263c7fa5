/** A PCI bus in a fake sysfs, with the device nodes that go with it under a fake root. */
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from './programs.js';

export const NVIDIA = 0x10de;
export const AMD = 0x1002;
export const INTEL = 0x8086;

/** @type {Record<number, string>} */
const USUAL_DRIVERS = { [NVIDIA]: 'nvidia', [AMD]: 'amdgpu', [INTEL]: 'i915' };

/**
 * @typedef {object} PciFunction by default, an H100 in good order
 * @property {string} pci such as 0000:01:00.0
 * @property {number | string} [vendor] a number, or hexadecimal text
 * @property {number | string} [device]
 * @property {number | string} [class]
 * @property {string | null} [driver] the kernel's; the vendor's usual one by default, and null for none
 * @property {string[]} [links] further links in its folder, such as physfn
 * @property {string[]} [bridges] the addresses of those above it, from the root down
 * @property {boolean} [nodes] false leaves its nodes out of /dev
 *
 * @typedef {object} Bus
 * @property {import('./programs.js').Environment} env two variables, to spread over an environment
 * @property {(card: PciFunction) => void} add replaces what is at that address
 * @property {(pci: string) => void} remove
 * @property {(file: string, text?: string) => string} write makes a file such as /sys/module/nvidia/version or
 *     /.dockerenv, and gives its real path
 */

/**
 * @param {number | string} id
 * @returns {number}
 */
function numberOf(id) {
    return typeof id === 'string' ? parseInt(id, 16) : id;
}

/**
 * @param {...PciFunction} cards
 * @returns {Bus}
 */
export function fakeBus(...cards) {
    const root = temporaryFolder();
    let nextMinor = 0;

    /** @type {Bus['write']} */
    const write = (file, text = '') => {
        const real = path.join(root, file);
        fs.mkdirSync(path.dirname(real), { recursive: true });
        fs.writeFileSync(real, text);
        return real;
    };

    /** @type {Bus['remove']} */
    const remove = (pci) => fs.rmSync(path.join(root, 'sys/bus/pci/devices', pci), { force: true });

    /** @type {Bus['add']} */
    const add = ({ pci, vendor = NVIDIA, device = 0x2331, class: kind = 0x030200, links = [], nodes = true, ...rest }) => {
        const { driver = USUAL_DRIVERS[numberOf(vendor)], bridges = [] } = rest;
        const minor = nextMinor++;
        const folder = path.join(`sys/devices/${minor}`, ...bridges, pci);
        for (const [name, id] of Object.entries({ vendor, device, class: kind })) {
            write(`${folder}/${name}`, `0x${numberOf(id).toString(16).padStart(name === 'class' ? 6 : 4, '0')}\n`);
        }
        for (const link of links) fs.symlinkSync('..', path.join(root, folder, link));
        if (driver) {
            fs.symlinkSync(`../../../bus/pci/drivers/${driver}`, path.join(root, folder, 'driver'));
            write(`sys/bus/pci/drivers/${driver}/${pci}`);
            const render = `renderD${128 + minor}`;
            write(`${folder}/drm/${render}/dev`, `226:${128 + minor}\n`);
            const names = driver === 'nvidia' ? ['nvidiactl', 'nvidia-uvm', `nvidia${minor}`] : [`dri/${render}`];
            if (driver === 'amdgpu') names.push('kfd');
            if (nodes) names.forEach((name) => write(`dev/${name}`));
        }
        // Linked in one step, as a running daemon may look at any moment.
        const devices = path.join(root, 'sys/bus/pci/devices');
        fs.mkdirSync(devices, { recursive: true });
        fs.symlinkSync(path.join(root, folder), path.join(devices, '.new'));
        fs.renameSync(path.join(devices, '.new'), path.join(devices, pci));
        bridges.forEach((bridge, depth) => {
            const above = path.join(root, `sys/devices/${minor}`, ...bridges.slice(0, depth + 1));
            if (!fs.existsSync(path.join(devices, bridge))) fs.symlinkSync(above, path.join(devices, bridge));
        });
    };

    cards.forEach(add);
    return { env: { GPUVET_SYSFS: path.join(root, 'sys'), GPUVET_SYSROOT: root }, add, remove, write };
}
