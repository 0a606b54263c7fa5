/** Gets the checks' programs for a device that is not here, and names the clang that compiles them. */
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { buildDir } from '../scenarios/support/programs.js';

/** Release 15 is the first that knows the matrix instructions of CDNA 3 and RDNA 3. */
const found = ['clang-15', 'clang'].find((name) => /version (1[5-9]|[2-9]\d)/.test(spawnSync(name, ['--version']).stdout));
export const clang = found ?? 'clang';
export const skip = !found && !process.env.CI && 'needs clang 15 or later';

/**
 * @param {string} platform its key
 * @param {object} limits those that differ from a GPU with OpenCL C 1.2 and every floating-point type
 * @param {string} profile
 * @param {string[]} checks
 * @returns {{check: string, variant: string, source: string, options: string}[]}
 */
export function programsFor(platform, limits, profile, checks) {
    const device = {
        id: platform,
        platform_key: platform,
        keys: { ordinal: '0' },
        type: 'gpu',
        limits: { c_version: 120, local_memory: 49152, features: ['int64', 'fp16', 'fp64', 'fp32_hardware_fma'], ...limits },
    };
    const program = path.join(buildDir, 'tests/catalogue/print-programs');
    return JSON.parse(execFileSync(program, [profile, ...checks], { input: JSON.stringify(device), encoding: 'utf8', maxBuffer: 2 ** 28 }));
}
