/** `gpuvet run --json`, parsed. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { execute, gpuvet, temporaryFolder } from './programs.js';

/**
 * @typedef {object} Result
 * @property {string} check
 * @property {string | null} variant
 * @property {string} outcome
 * @property {string | null} phase
 * @property {string | null} signature
 * @property {number[] | null} units
 * @property {{id: string, note: string} | null} known
 * @property {string} message
 * @property {number} values_checked
 * @property {Record<string, {value: number, unit: string}>} metrics
 * @property {Record<string, any>} evidence
 *
 * @typedef {object} Report
 * @property {number | null} status
 * @property {string} stderr
 * @property {any[]} runs
 * @property {Result[]} results of the first run
 * @property {(check: string) => Result} result
 */

/**
 * @param {import('./programs.js').Environment} env
 * @param {string[]} checks names or globs; none for the whole profile
 * @param {...string} flags
 * @returns {Promise<Report>}
 */
export async function runChecks(env, checks, ...flags) {
    const args = ['run', '--json', '--devices', 'all', ...checks.flatMap((check) => ['--check', check]), ...flags];
    const { status, stdout, stderr } = await execute(gpuvet, args, env);
    const runs = stdout ? JSON.parse(stdout).runs : [];
    /** @type {Result[]} */
    const results = runs[0]?.results ?? [];
    /** @param {string} check */
    const result = (check) =>
        results.find((each) => each.check === check) ?? assert.fail(`no result for ${check}: ${stderr}`);
    return { status, stderr, runs, results, result };
}

/**
 * @param {Result} result
 * @returns {boolean}
 */
export function isNewFault(result) {
    return ['fail', 'crash', 'timeout', 'error'].includes(result.outcome) && !result.known;
}

/**
 * @param {Report} report
 * @returns {string[]} one line for each fault that is no known defect
 */
export function newFaults(report) {
    return report.results.filter(isNewFault).map((result) => `${result.check} ${result.variant}: ${result.message}`);
}

/**
 * @param {Result} result
 * @param {string} outcome
 * @param {string | null} signature
 * @param {RegExp} [message]
 */
export function assertVerdict(result, outcome, signature, message = /./) {
    assert.deepEqual([result.outcome, result.signature], [outcome, signature], `${result.check}: ${result.message}`);
    assert.match(result.message, message);
}

/**
 * @param {string | Buffer} text
 * @returns {string[]} the flags that make a run read this as its drop-in file of known defects
 */
export function withDefects(text) {
    const folder = temporaryFolder();
    fs.writeFileSync(path.join(folder, 'local.ini'), text);
    return ['--known-defects', folder];
}
