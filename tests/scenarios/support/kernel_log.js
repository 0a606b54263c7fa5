/** A file that stands in for /dev/kmsg. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { temporaryFolder } from './programs.js';

/** @returns {{env: {GPUVET_KERNEL_LOG: string}, add: (...messages: string[]) => void}} */
export function fakeKernelLog() {
    const file = path.join(temporaryFolder(), 'kmsg');
    fs.writeFileSync(file, '');
    let sequence = 0;
    /** @param {string} message */
    const record = (message) => `4,${sequence++},${Math.round(os.uptime() * 1e6)},-;${message}\n SUBSYSTEM=pci\n`;
    return { env: { GPUVET_KERNEL_LOG: file }, add: (...messages) => fs.appendFileSync(file, messages.map(record).join('')) };
}

/**
 * @param {number} number @param {string} [rest] @param {number} [card] its bus
 * @returns {string}
 */
export function xid(number, rest = "pid='<unknown>', name=<unknown>, details", card = 1) {
    return `NVRM: Xid (PCI:0000:0${card}:00): ${number}, ${rest}`;
}
