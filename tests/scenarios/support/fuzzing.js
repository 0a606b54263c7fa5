/** Runs of generated kernels under Oclgrind, with faults planted. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { eventually } from './daemon.js';
import { execute, faultLayer, oclgrindEnvironment, temporaryFolder } from './programs.js';
import { runChecks } from './runs.js';

export const ONE_JOB = ['--profile', 'fuzz', '--seed', '1', '--jobs', '1', '--duration', '2m'];

/**
 * @param {import('./programs.js').Plan} plan
 * @returns {import('./programs.js').Layer & {cache: string}}
 */
export function planted(plan) {
    const cache = temporaryFolder();
    // Oclgrind interprets each item, and larger groups give the poisoning kernels more items.
    const env = { ...oclgrindEnvironment(), OCLGRIND_BUILD_OPTIONS: '-cl-opt-disable', OCLGRIND_MAX_WGSIZE: '16', XDG_CACHE_HOME: cache };
    return { ...faultLayer(plan, env), cache };
}

/**
 * @param {import('./programs.js').Plan} plan
 * @param {...string} flags
 * @returns {Promise<{status: number | null, right: number, faults: any[], notes: string[]}>}
 */
export async function fuzz(plan, ...flags) {
    const layer = planted(plan);
    const { status, results } = await runChecks(layer.env, [], ...ONE_JOB, ...flags);
    await eventually(() => fs.readdirSync(layer.cache).length === 0);
    const summary = results.find((result) => result.variant === 'programs');
    assert.doesNotMatch(summary?.message ?? '', /died/);
    const faults = results.filter((result) => result !== summary);
    return { status, right: summary?.metrics.programs.value, faults, notes: layer.notes() };
}

/**
 * @param {string} folder of a report with one fault
 * @returns {Promise<string>} the program's path, beside its source
 */
export async function buildReproducer(folder) {
    const program = path.join(folder, fs.readdirSync(folder)[0], 'fuzz.generated/reproducer');
    assert.equal((await execute('cc', [`${program}.c`, '-o', program, '-lOpenCL', '-lm'])).status, 0);
    return program;
}
