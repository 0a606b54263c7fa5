/** The same seed gives the same inputs. */
import assert from 'node:assert/strict';
import test from 'node:test';
import { CHEAP_CHECK, faultLayer } from './support/programs.js';
import { runChecks } from './support/runs.js';

/**
 * @param {string[]} checks
 * @param {string} seed
 * @returns {Promise<{writes: string[], digest: string}>} what reached the driver, and what CHEAP_CHECK says did
 */
async function inputsOf(checks, seed) {
    const layer = faultLayer({ faults: ['trace_writes'] });
    const report = await runChecks(layer.env, checks, '--seed', seed);
    assert.equal(report.status, 0);
    const writes = layer.notes().filter((note) => note.startsWith('wrote'));
    assert.ok(writes.length > 0);
    return { writes, digest: report.result(CHEAP_CHECK).evidence.inputs };
}

test('the same seed writes the same bytes, alone or after other checks; another seed does not', async () => {
    const alone = await inputsOf([CHEAP_CHECK], '0xfedcba9876543210');
    const after = await inputsOf(['arithmetic.carry_64', 'collective.local_scan', CHEAP_CHECK], '18364758544493064720');
    const other = await inputsOf([CHEAP_CHECK], '0xfedcba9876543211');
    assert.deepEqual(after.writes.slice(-alone.writes.length), alone.writes);
    assert.equal(after.digest, alone.digest);
    assert.notDeepEqual(other.writes, alone.writes);
    assert.notEqual(other.digest, alone.digest);
});
