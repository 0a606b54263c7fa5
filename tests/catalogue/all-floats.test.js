/**
 * The all_floats checks compare on the device, where tests/unit/catalogue_test.c cannot damage them. Here a real
 * driver gets one input in 251 wrong, in the sweep alone, so that the host's own sample cannot catch it.
 */
import assert from 'node:assert/strict';
import os from 'node:os';
import { describe, test } from 'node:test';
import { execute, faultLayer, gpuvet, poclEnvironment } from '../scenarios/support/programs.js';
import { runChecks } from '../scenarios/support/runs.js';

/** What tests/layer gives in place of the right result. */
const PLANTED = 0x7e5a5a5an;

const listed = await execute(gpuvet, ['checks', '--json'], poclEnvironment());
/** @type {string[]} */
const names = JSON.parse(listed.stdout).checks.map((/** @type {{name: string}} */ check) => check.name);
const checks = names.filter((name) => name.startsWith('arithmetic.all_floats_'));
assert.ok(checks.length > 0);

describe('a rarely wrong built-in', { concurrency: Math.min(os.availableParallelism(), 4) }, () => {
    for (const check of checks) {
        test(`${check} catches it`, async () => {
            const layer = faultLayer({ faults: ['rare_float_wrong'] }, poclEnvironment());
            const result = (await runChecks(layer.env, [check], '--profile', 'deep', '--seed', '1')).result(check);
            assert.equal(result.outcome, 'fail', result.message);
            /** @type {{actual: string}[]} */
            const mismatches = result.evidence.mismatches;
            assert.ok(mismatches.some(({ actual }) => BigInt(actual) === PLANTED), result.message);
        });
    }
});
